#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/ids.h"
#include "runtime/io/disk.h"

namespace throngdb::inline storage_layer {

// What the archive holds of the log of one run of a server. Each has a directory of its own, and
// this is the file `status` there.
struct ArchivedEpoch {
  static constexpr int64_t kStoppedCleanly = INT64_MAX;

  // Nothing if the archive has no status for the epoch. Throws if it is damaged.
  static std::optional<ArchivedEpoch> Read(Disk& disk, const std::string& archive, uint64_t epoch);
  // Replaces the status atomically and durably.
  void Write(Disk& disk, const std::string& archive) const;

  std::string DirectoryIn(const std::string& archive) const;

  uint64_t folder_id = 0;
  uint64_t epoch = 0;
  uint64_t parent = 0;  // The epoch whose log this one continues, at `start`.
  uint64_t segment_bytes = 0;
  Lsn start = Lsn::kNone;
  Lsn end = Lsn::kNone;
  // Every commit before this time, in microseconds from 1970, is in it; or kStoppedCleanly.
  int64_t complete_until = 0;
};

}  // namespace throngdb::inline storage_layer
