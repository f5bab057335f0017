#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "runtime/io/disk.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline storage_layer {

// The log's segment files, seen as one sequence of bytes. Every call blocks on the disk.
//
// One thread reads or writes; Extend and Recycle may run beside it, on background threads.
class LogFiles {
 public:
  LogFiles(Disk& disk, std::string directory, uint64_t segment_bytes, uint64_t folder_id);

  static bool HoldsSegments(Disk& disk, const std::string& directory);

  // Syncs the segments from the one that holds `from`, so that what is replayed stays, and sets
  // limit(). False if that first segment is missing.
  bool Open(Lsn from);

  // Instead of Open, for the log of another thread or process. It may be called again to see more.
  void OpenToRead(Lsn from);
  // As OpenToRead, but what a short segment lacks reads as zeros, so the records before it count.
  void OpenToSalvage(Lsn from);
  // Reads bytes below limit().
  void Read(Lsn from, char* to, size_t size);
  // Writes bytes below limit().
  void Write(Lsn at, std::string_view bytes);
  // As Write, at the log's very end. The segments that it completes leave the kernel's cache.
  void WriteEnd(Lsn at, std::string_view bytes);
  // As Write, adding segments as they are needed.
  void Append(Lsn at, std::string_view bytes);
  void Sync();

  Lsn start() const { return Lsn{first_.load() * segment_bytes_}; }
  // Every byte below this has its space on disk.
  Lsn limit() const { return Lsn{next_.load() * segment_bytes_}; }
  // Adds a segment. Writing zeros to it first makes later syncs cheaper.
  void Extend(bool write_zeros);
  // Reuses or removes the segments before `needed`. They are reused as far as `keep_until`.
  void Recycle(Lsn needed, Lsn keep_until);

  uint64_t segment_bytes() const { return segment_bytes_; }
  uint64_t total_bytes() const { return (next_.load() - first_.load()) * segment_bytes_; }
  std::string PathOf(Lsn lsn) const { return SegmentPath(Raw(lsn) / segment_bytes_); }

 private:
  std::string SegmentPath(uint64_t number) const;
  File& Select(Lsn lsn);

  Disk& disk_;
  const std::string directory_;
  const uint64_t segment_bytes_;
  const uint64_t folder_id_;

  FiberMutex naming_;  // Held while segments are added or removed.
  std::atomic<uint64_t> first_ = 0;
  std::atomic<uint64_t> next_ = 0;

  std::unique_ptr<File> current_;
  uint64_t current_number_ = 0;
  bool current_unsynced_ = false;
  bool read_only_ = false;
  bool salvaging_ = false;
};

}  // namespace throngdb::inline storage_layer
