// A log record is a header and a list of operations, which recovery applies all or not at all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "base/crc32c.h"
#include "base/ids.h"

namespace throngdb {

struct LogRecordHeader {
  uint32_t size;  // With this header.
  uint32_t checksum;
};

inline constexpr size_t kMaxLogRecordBytes = size_t{40} << 10;

// One byte, followed by the fields named here.
enum class LogOperation : uint8_t {
  kSelectPage = 1,  // FileId, PageNo: the page of the next three kinds.
  kClear = 2,       // The page is new: all zeros, whatever its file holds.
  kWrite = 3,       // Offset and size (16 bits each), bytes.
  kMove = 4,        // Target, source and size (16 bits each).
  kNote = 5,        // Size (16 bits), bytes for the layer above.
  kCreateFile = 6,  // A FileDescription.
  kDropFile = 7,    // FileId.
  kWitness = 8,     // kWitnessMagic, and an Lsn that was durable before this record was written.
};

// Lets recovery find witnesses beyond a bad record, and so tell damage from a torn tail.
inline constexpr std::string_view kWitnessMagic = "\xF7witness";
inline constexpr size_t kWitnessRecordBytes =
    sizeof(LogRecordHeader) + 1 + kWitnessMagic.size() + sizeof(Lsn);

// Covers the record's place and the epoch, so that neither what a recycled segment held nor what an
// earlier run left beyond a torn record can pass.
inline uint32_t LogRecordChecksum(uint32_t operations_crc, Lsn start, uint64_t epoch_seed) {
  const struct {
    Lsn start;
    uint64_t epoch_seed;
  } place{start, epoch_seed};
  return Crc32c(BytesOf(place), operations_crc);
}

}  // namespace throngdb
