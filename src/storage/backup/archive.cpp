#include "storage/backup/archive.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/log.h"
#include "storage/format.h"
#include "storage/log/write_ahead_log.h"

namespace throngdb::inline storage_layer {

Archiver::Archiver(Disk& disk, const StorageOptions& options, const Control& found, Lsn oldest,
                   Lsn replayed, uint64_t epoch)
    : disk_(disk),
      archive_(options.archive_directory),
      most_kept_bytes_(options.checkpoint_log_bytes),
      folder_id_(found.folder_id),
      source_(disk, found.LogDirectory(options.data_directory), found.log_segment_bytes,
              found.folder_id),
      backlog_(found.backlog) {
  std::vector<ArchiveBacklog::Run>& runs = backlog_.runs;
  if (!archive_.empty() && !backlog_.is_kept()) {
    backlog_.kept_from = oldest;
    // Format 1 has no backlog, so the archive may have the last run, without its end.
    if (runs.empty()) runs.push_back({.epoch = found.epoch});
  }
  if (!runs.empty() && runs.back().epoch == found.epoch) runs.back().end = replayed;
  const ArchiveBacklog::Run own{epoch, found.epoch, replayed, replayed};
  if (backlog_.is_kept()) runs.push_back(own);
  status_ = EmptyStatusOf(own);
}

ArchivedEpoch Archiver::EmptyStatusOf(const ArchiveBacklog::Run& run) const {
  return {folder_id_, run.epoch, run.parent, source_.segment_bytes(), run.start, run.start};
}

ArchiveBacklog Archiver::backlog() const {
  const std::lock_guard lock(mutex_);
  return backlog_;
}

Lsn Archiver::needed_from() const {
  const std::lock_guard lock(mutex_);
  return backlog_.kept_from;
}

void Archiver::LimitBacklog(const WriteAheadLog& log) {
  if (!archive_.empty()) return;
  {
    const std::lock_guard lock(mutex_);
    if (!backlog_.is_kept()) return;
    if (log.end() <= backlog_.kept_from + most_kept_bytes_ && !log.out_of_space()) return;
    backlog_.kept_from = Lsn::kMax;
    // The first ties this folder to what the archive has, so that a restore can see the gap.
    backlog_.runs.resize(1);
  }
  Log(LogLevel::kWarning,
      "the log is no longer kept for the archive, so no restore can go past this run; "
      "if archiving is turned on again, take a new backup");
}

void Archiver::CopyEarlierRuns() {
  const ArchiveBacklog found = backlog();
  for (size_t index = 0; index + 1 < found.runs.size(); ++index) {
    const ArchiveBacklog::Run& next = found.runs[index + 1];
    try {
      CopyEarlierRun(found.runs[index], next);
    } catch (const Error& error) {
      // Trying again would not mend it, and would keep all later log out of the archive.
      if (!error.Is(sqlstate::kDataCorrupted)) throw;
      Log(LogLevel::kWarning, "the archive has a gap, so take a new backup: {}", error.what());
    }
    target_.reset();
    const std::lock_guard lock(mutex_);
    backlog_.runs.erase(backlog_.runs.begin());
    backlog_.kept_from = std::max(backlog_.kept_from, next.start);
  }
}

void Archiver::CopyEarlierRun(const ArchiveBacklog::Run& run, const ArchiveBacklog::Run& next) {
  const std::optional<ArchivedEpoch> found = ArchivedEpoch::Read(disk_, archive_, run.epoch);
  // A copy's last epoch is its original's, which has another folder id.
  if (found ? found->folder_id != folder_id_ : run.start == Lsn::kNone) return;
  ArchivedEpoch status = found.value_or(EmptyStatusOf(run));
  source_.OpenToRead(status.end);
  const bool is_kept = status.end >= needed_from() && source_.limit() >= run.end;
  const Lsn end = is_kept ? std::max(status.end, run.end) : status.end;
  const bool reaches_next = end >= next.start;
  if (!found || end > status.end) {
    Extend(status, end, reaches_next ? static_cast<int64_t>(next.epoch) : status.complete_until);
  }
  if (!reaches_next) {
    Log(LogLevel::kWarning,
        "the archive has a gap, so take a new backup: the log from position {} to {} was not kept",
        Raw(end), Raw(next.start));
  }
}

void Archiver::Extend(ArchivedEpoch& status, Lsn end, int64_t complete_until) {
  constexpr uint64_t kPieceBytes = uint64_t{1} << 20;
  if (target_ == nullptr) {
    const std::string directory = status.DirectoryIn(archive_);
    if (status.end == status.start) disk_.MakeDirectory(directory);
    target_ = std::make_unique<LogFiles>(disk_, directory, status.segment_bytes, status.folder_id);
    target_->Open(status.end);
  }
  source_.OpenToRead(status.end);
  std::string piece;
  for (Lsn at = status.end; at < end; at = at + piece.size()) {
    piece.resize(std::min(kPieceBytes, end - at));
    source_.Read(at, piece.data(), piece.size());
    target_->Append(at, piece);
  }
  target_->Sync();
  ArchivedEpoch extended = status;
  extended.end = end;
  extended.complete_until = complete_until;
  extended.Write(disk_, archive_);
  status = extended;
}

// A failed sync may have dropped the data, so it is all written again.
void Archiver::TryCopy(Lsn end, int64_t complete_until) {
  try {
    CopyEarlierRuns();
    Extend(status_, end, complete_until);
  } catch (const Error& error) {
    target_.reset();
    if (!std::exchange(failing_, true))
      Log(LogLevel::kWarning, "archiving fails, so the log will grow: {}", error.what());
    return;
  }
  if (std::exchange(failing_, false)) Log(LogLevel::kInfo, "archiving has resumed");
  const std::lock_guard lock(mutex_);
  backlog_.kept_from = end;
}

void Archiver::Start(Runtime& runtime, WriteAheadLog& log) {
  if (archive_.empty()) return;
  thread_ = runtime.StartThread("archiver", [this, &log] {
    for (; !stopping_; wake_.WaitFor(std::chrono::seconds(1))) {
      const int64_t now = UnixMicrosNow();
      const Lsn end = log.end();
      try {
        log.WaitDurable(end);
      } catch (const Error&) {
        return;  // The log has failed, and the server is stopping.
      }
      TryCopy(end, now);
    }
  });
}

void Archiver::Stop() {
  stopping_ = true;
  wake_.Notify();
  thread_.reset();
}

void Archiver::Finish(Lsn end) {
  if (!archive_.empty()) TryCopy(end, ArchivedEpoch::kStoppedCleanly);
}

}  // namespace throngdb::inline storage_layer
