#pragma once

#include "runtime/disk.h"
#include "runtime/runtime.h"
#include "storage/control_file.h"
#include "storage/log_files.h"

namespace throngdb {

class WriteAheadLog;

// What the archive holds of the log of one run of a server. Each has a directory of its own.
struct ArchivedEpoch {
  // All those in the archive, oldest first.
  static std::vector<ArchivedEpoch> List(Disk& disk, const std::string& archive);

  std::string DirectoryIn(const std::string& archive) const;

  uint64_t folder_id = 0;
  uint64_t epoch = 0;
  uint64_t parent = 0;  // The epoch whose log this one continues, at `start`.
  uint64_t segment_bytes = 0;
  Lsn start = Lsn::kNone;
  Lsn end = Lsn::kNone;
  // Every commit before this time, in microseconds from 1970, is in it. INT64_MAX after a clean
  // stop.
  int64_t complete_until = 0;
};

// Copies the log to the archive, about once a second.
class Archiver {
 public:
  // `found` is the control as the server found it, and `replayed` where its log ended. What that
  // run left unarchived is copied first. Blocks, and throws if the archive cannot be written.
  Archiver(Disk& disk, const StorageOptions& options, const Control& found, Lsn replayed,
           uint64_t epoch);
  ~Archiver() { Stop(); }

  void Start(Runtime& runtime, WriteAheadLog& log);
  // The log has stopped at `end`, for good. Blocks.
  void Finish(Lsn end);
  void Stop();

  // The log before this may be recycled. Any thread may call.
  Lsn archived() const { return archived_; }

 private:
  void Extend(ArchivedEpoch& status, Lsn end, int64_t complete_until);
  void TryExtend(Lsn end, int64_t complete_until);

  Disk& disk_;
  const std::string archive_;
  LogFiles source_;
  ArchivedEpoch status_;
  std::unique_ptr<LogFiles> target_;
  std::atomic<Lsn> archived_;
  bool failing_ = false;
  std::atomic<bool> stopping_ = false;
  Event wake_;
  std::unique_ptr<Thread> thread_;
};

}  // namespace throngdb
