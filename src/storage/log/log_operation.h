// The operations that a log record is made of, and their bytes. Nothing else knows those bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "base/byte_reader.h"
#include "base/bytes.h"
#include "base/check.h"
#include "base/ids.h"
#include "storage/file_description.h"

namespace throngdb::logged {

// The page of the ClearPage, WriteBytes and MoveBytes that follow.
struct SelectPage {
  FileId file;
  PageNo page;
};
// The page is new: all zeros, whatever its file holds.
struct ClearPage {};
struct WriteBytes {
  uint16_t offset;
  std::string_view bytes;
};
struct MoveBytes {
  uint16_t to;
  uint16_t from;
  uint16_t size;
};
// For the layer above.
struct Note {
  std::string_view bytes;
};
struct CreateFile {
  FileDescription file;
};
struct DropFile {
  FileId file;
};
// Lets recovery tell damage from a torn tail. It is alone in its record.
struct Witness {
  Lsn durable;  // Before this record was written.
};

using Operation =
    std::variant<SelectPage, ClearPage, WriteBytes, MoveBytes, Note, CreateFile, DropFile, Witness>;

// Takes the next operation, which refers to the reader's bytes. Throws XX001 if it is malformed.
Operation Decode(ByteReader& reader);

// A witness starts with these bytes, so that it can be found beyond a bad record.
inline constexpr std::string_view kWitnessStart = "\x08\xF7witness";
inline constexpr size_t kWitnessBytes = kWitnessStart.size() + sizeof(Lsn);

std::string Encode(const CreateFile& operation);
std::string Encode(DropFile operation);
std::string Encode(Witness operation);

// The first byte of an operation.
enum class Code : uint8_t {
  kSelectPage = 1,
  kClearPage = 2,
  kWriteBytes = 3,
  kMoveBytes = 4,
  kNote = 5,
  kCreateFile = 6,
  kDropFile = 7,
  kWitness = 8,
};

template <typename... Fields>
size_t Pack(std::span<char> room, Code code, std::string_view tail, Fields... fields) {
  const size_t size = 1 + (sizeof(Fields) + ... + 0) + tail.size();
  THRONG_CHECK(size <= room.size());
  char* out = room.data();
  *out++ = static_cast<char>(code);
  ((Put(out, fields), out += sizeof fields), ...);
  if (!tail.empty()) std::memcpy(out, tail.data(), tail.size());
  return size;
}

// Every write passes through these, so they allocate nothing. Each returns the bytes that it took.
inline size_t Encode(SelectPage operation, std::span<char> room) {
  return Pack(room, Code::kSelectPage, {}, operation.file, operation.page);
}
inline size_t Encode(ClearPage /*operation*/, std::span<char> room) {
  return Pack(room, Code::kClearPage, {});
}
inline size_t Encode(WriteBytes operation, std::span<char> room) {
  return Pack(room, Code::kWriteBytes, operation.bytes, operation.offset,
              static_cast<uint16_t>(operation.bytes.size()));
}
inline size_t Encode(MoveBytes operation, std::span<char> room) {
  return Pack(room, Code::kMoveBytes, {}, operation.to, operation.from, operation.size);
}
inline size_t Encode(Note operation, std::span<char> room) {
  return Pack(room, Code::kNote, operation.bytes, static_cast<uint16_t>(operation.bytes.size()));
}

}  // namespace throngdb::logged
