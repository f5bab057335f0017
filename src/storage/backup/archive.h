#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

#include "runtime/io/disk.h"
#include "runtime/runtime.h"
#include "storage/backup/archived_epoch.h"
#include "storage/log/log_files.h"
#include "storage/recovery/control_file.h"

namespace throngdb::inline storage_layer {

class WriteAheadLog;

// Copies the log to the archive, about once a second, and keeps track of what it has yet to copy.
//
// That backlog is saved with each checkpoint, so it outlasts restarts while the archive cannot be
// written. It also outlasts runs that have no archive, for as long as it is small.
class Archiver {
 public:
  // `found` is the control as the server found it. Its log is there from `oldest` to `replayed`,
  // where `epoch` goes on.
  Archiver(Disk& disk, const StorageOptions& options, const Control& found, Lsn oldest,
           Lsn replayed, uint64_t epoch);
  ~Archiver() { Stop(); }

  // The control file must name the epoch by now.
  void Start(Runtime& runtime, WriteAheadLog& log);
  // The log has stopped at `end`, for good. Blocks.
  void Finish(Lsn end);
  void Stop();

  // Any thread may call the rest.
  ArchiveBacklog backlog() const;
  // The log before this may be recycled.
  Lsn needed_from() const;
  // In a run without an archive, gives the backlog up once it is too large or the disk is full.
  void LimitBacklog(const WriteAheadLog& log);

 private:
  ArchivedEpoch EmptyStatusOf(const ArchiveBacklog::Run& run) const;
  void CopyEarlierRuns();
  void CopyEarlierRun(const ArchiveBacklog::Run& run, const ArchiveBacklog::Run& next);
  void Extend(ArchivedEpoch& status, Lsn end, int64_t complete_until);
  void TryCopy(Lsn end, int64_t complete_until);

  Disk& disk_;
  const std::string archive_;  // Empty if this run has none.
  const uint64_t most_kept_bytes_;
  const uint64_t folder_id_;
  LogFiles source_;
  ArchivedEpoch status_;  // Of this run.
  std::unique_ptr<LogFiles> target_;
  bool failing_ = false;

  mutable std::mutex mutex_;
  ArchiveBacklog backlog_;  // While it is kept, this run is its last.

  std::atomic<bool> stopping_ = false;
  Event wake_;
  std::unique_ptr<Thread> thread_;
};

}  // namespace throngdb::inline storage_layer
