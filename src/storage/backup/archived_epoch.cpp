#include "storage/backup/archived_epoch.h"

#include <type_traits>

#include "base/byte_reader.h"
#include "base/crc32c.h"
#include "storage/format.h"

namespace throngdb::inline storage_layer {

static_assert(std::has_unique_object_representations_v<ArchivedEpoch>);

std::optional<ArchivedEpoch> ArchivedEpoch::Read(Disk& disk, const std::string& archive,
                                                 uint64_t epoch) {
  const std::string path = ArchivedEpoch{.epoch = epoch}.DirectoryIn(archive) + "/status";
  if (!disk.Exists(path)) return std::nullopt;
  const std::string bytes = ReadWholeFile(disk, path);
  ReadFileHeader(bytes, FileRole::kArchive, path);
  if (bytes.size() != kFileHeaderBytes + sizeof(uint32_t) + sizeof(ArchivedEpoch))
    throw DamagedFile(path, "it has the wrong size");
  ByteReader reader(std::string_view(bytes).substr(kFileHeaderBytes));
  const auto checksum = reader.Read<uint32_t>();
  if (checksum != Crc32c(reader.rest())) throw DamagedFile(path, "its checksum is wrong");
  const auto status = reader.Read<ArchivedEpoch>();
  if (status.epoch != epoch || status.segment_bytes == 0)
    throw DamagedFile(path, "it does not describe its folder");
  return status;
}

void ArchivedEpoch::Write(Disk& disk, const std::string& archive) const {
  const std::string directory = DirectoryIn(archive);
  std::string bytes = MakeFileHeader(FileRole::kArchive, folder_id);
  WriteWholeFile(disk, directory + "/status.new",
                 bytes.append(BytesOf(Crc32c(BytesOf(*this)))).append(BytesOf(*this)));
  disk.Rename(directory + "/status.new", directory + "/status");
  disk.SyncDirectory(directory);
}

std::string ArchivedEpoch::DirectoryIn(const std::string& archive) const {
  return fmt::format("{}/{}", archive, epoch);
}

}  // namespace throngdb::inline storage_layer
