#include "storage/log/log_operation.h"

#include <algorithm>

#include "base/error.h"
#include "storage/format.h"

namespace throngdb::logged {
namespace {

static_assert(kWitnessStart.front() == static_cast<char>(Code::kWitness));

[[noreturn]] void ThrowMalformed() {
  throw Error(sqlstate::kDataCorrupted, "an operation in the log is invalid");
}

void RequireWithinPage(size_t offset, size_t size) {
  if (offset + size > kPageBytes) ThrowMalformed();
}

}  // namespace

Operation Decode(ByteReader& reader) {
  switch (reader.Read<Code>()) {
    case Code::kSelectPage:
      return SelectPage{reader.Read<FileId>(), reader.Read<PageNo>()};
    case Code::kClearPage:
      return ClearPage{};
    case Code::kWriteBytes: {
      const WriteBytes write{reader.Read<uint16_t>(), reader.Bytes(reader.Read<uint16_t>())};
      RequireWithinPage(write.offset, write.bytes.size());
      return write;
    }
    case Code::kMoveBytes: {
      const MoveBytes move{reader.Read<uint16_t>(), reader.Read<uint16_t>(),
                           reader.Read<uint16_t>()};
      RequireWithinPage(std::max(move.to, move.from), move.size);
      return move;
    }
    case Code::kNote:
      return Note{reader.Bytes(reader.Read<uint16_t>())};
    case Code::kCreateFile:
      return CreateFile{FileDescription::ReadFrom(reader)};
    case Code::kDropFile:
      return DropFile{reader.Read<FileId>()};
    case Code::kWitness:
      reader.Bytes(kWitnessStart.size() - 1);
      return Witness{reader.Read<Lsn>()};
  }
  ThrowMalformed();
}

std::string Encode(const CreateFile& operation) {
  std::string bytes(1, static_cast<char>(Code::kCreateFile));
  operation.file.AppendTo(bytes);
  return bytes;
}

std::string Encode(DropFile operation) {
  return std::string(1, static_cast<char>(Code::kDropFile)).append(BytesOf(operation.file));
}

std::string Encode(Witness operation) {
  return std::string(kWitnessStart).append(BytesOf(operation.durable));
}

}  // namespace throngdb::logged
