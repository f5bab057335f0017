#include "storage/file_description.h"

namespace throngdb::inline storage_layer {

void FileDescription::AppendTo(std::string& out) const {
  out.append(BytesOf(id)).append(BytesOf(kind)).append(BytesOf(persistence));
  AppendSized(out.append(BytesOf(page_count)), tablespace);
}

FileDescription FileDescription::ReadFrom(ByteReader& reader) {
  FileDescription file{reader.Read<FileId>(), reader.Read<FileKind>(), reader.Read<Persistence>(),
                       reader.Read<uint32_t>(), std::string(reader.Sized())};
  if (file.id == FileId::kNone || file.kind < FileKind::kHeap || file.kind > FileKind::kUndo ||
      file.persistence < Persistence::kLogged || file.persistence > Persistence::kTemporary ||
      file.page_count == 0)
    throw Error(sqlstate::kDataCorrupted, "the stored description of a file is invalid");
  return file;
}

}  // namespace throngdb::inline storage_layer
