#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/ids.h"

namespace throngdb::inline storage_layer {

struct StorageOptions {
  std::string data_directory;
  std::string log_directory;  // Empty: where it was last time, at first inside the data directory.
  std::string archive_directory;                    // Empty: the log is not archived.
  uint64_t memory_bytes = uint64_t{2} << 30;        // Of the buffer pool.
  uint64_t log_buffer_bytes = uint64_t{16} << 20;   // A power of two.
  uint64_t log_segment_bytes = uint64_t{16} << 20;  // Fixed when the folder is created.
  uint64_t open_files = 256;  // Descriptors for all files, temporary ones included.
  // A checkpoint starts after this much log or this much time, whichever comes first.
  uint64_t checkpoint_log_bytes = uint64_t{1} << 30;
  std::chrono::milliseconds checkpoint_interval{std::chrono::minutes(5)};
  // The longest that a commit stays unflushed when nobody waits for it.
  std::chrono::milliseconds log_flush_interval{10};
  // Replaces stopping the process after a failed write or sync. If it returns, all later writing
  // throws.
  std::function<void(std::string_view cause)> on_disk_failure;
};

enum class FileKind : uint8_t { kHeap = 1, kIndex = 2, kUndo = 3 };

enum class Persistence : uint8_t {
  kLogged = 1,
  kUnlogged = 2,   // Emptied after a crash.
  kTemporary = 3,  // Removed at every start.
};

struct StorageStatistics {
  Lsn log_end = Lsn::kNone;
  Lsn log_flushed = Lsn::kNone;
  uint64_t log_flushes = 0;
  uint64_t log_file_bytes = 0;
  uint64_t unarchived_bytes = 0;
  uint64_t checkpoints = 0;
  uint64_t frames = 0;
  uint64_t used_frames = 0;
  uint64_t dirty_frames = 0;
  uint64_t pages_read = 0;
  uint64_t pages_written = 0;
  uint64_t evictions = 0;
};

}  // namespace throngdb::inline storage_layer
