// A log record is a header and a list of operations, which recovery applies all or not at all.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/bytes.h"
#include "base/crc32c.h"
#include "base/ids.h"

namespace throngdb::inline storage_layer {

struct LogRecordHeader {
  uint32_t size;  // With this header.
  uint32_t checksum;
};

inline constexpr size_t kMaxLogRecordBytes = size_t{40} << 10;

// Covers the record's place and the epoch, so that neither what a recycled segment held nor what an
// earlier run left beyond a torn record can pass.
inline uint32_t LogRecordChecksum(uint32_t operations_crc, Lsn start, uint64_t epoch_seed) {
  const struct {
    Lsn start;
    uint64_t epoch_seed;
  } place{start, epoch_seed};
  return Crc32c(BytesOf(place), operations_crc);
}

}  // namespace throngdb::inline storage_layer
