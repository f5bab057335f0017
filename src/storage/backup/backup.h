#pragma once

#include "runtime/io/disk.h"
#include "storage/backup/archived_epoch.h"
#include "storage/log/log_files.h"
#include "storage/recovery/control_file.h"

namespace throngdb::inline storage_layer {

// Makes a data folder of its own from another, which may be in use, and perhaps from archived log.
// Its first start recovers it. All calls block, and throw at any damage.
//
// The server's last checkpoint names the files, and where replay starts. Pages are copied as they
// are, each read again until its checksum holds. The log is read last, so it covers every one.
class FolderCopy {
 public:
  // Told the bytes done and the bytes in all, of the named step.
  using Progress = std::function<void(std::string_view step, uint64_t done, uint64_t total)>;
  // When the transaction that a log record commits did so, if it is such a record.
  using CommitTime = std::optional<int64_t> (*)(std::string_view operations);

  // `log_directory` may be empty. Both targets must exist.
  FolderCopy(Disk& disk, std::string source, std::string target, std::string log_directory,
             Progress progress);

  // Copies the pages and the source's own log.
  void CopyFiles();
  // Goes on through the archive, to just before the first commit after `until`, or to its end.
  // Returns the time of the last commit, or 0 if there was none. If it cannot get that far, the
  // error says how far it can.
  int64_t FollowArchive(const std::string& archive, std::optional<int64_t> until,
                        std::optional<uint64_t> branch, CommitTime time_of);
  // Reads all of it back. Only then does the target become a data folder.
  void VerifyAndFinish();

 private:
  void CopyPages(const FileDescription& file, const std::string& path);
  void CopyOwnLog();
  // Appends the run's records as far as `end`, or until `wants` refuses one. Returns what stopped
  // it short of both, if anything.
  std::string CopyArchivedLog(const std::string& archive, const ArchivedEpoch& run, Lsn end,
                              FunctionRef<bool(std::string_view operations)> wants);
  void AppendRecord(std::string_view operations);
  void FlushRecords();
  void Advance(std::string_view step, uint64_t bytes);

  // Calls `visit` for each record from the checkpoint on.
  void ReadBackLog(FunctionRef<void(std::string_view operations)> visit);

  Disk& disk_;
  const std::string source_;
  const std::string target_;
  const Progress progress_;
  std::unique_ptr<DirectoryLock> retention_;
  Control original_;
  Control copy_;
  std::optional<LogFiles> log_;
  Lsn newest_page_ = Lsn::kNone;
  std::string records_;  // They end at `copy_.copy_end`, and have yet to be written.
  uint64_t total_bytes_ = 0;
  uint64_t done_bytes_ = 0;
};

}  // namespace throngdb::inline storage_layer
