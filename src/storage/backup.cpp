#include "storage/backup.h"

#include <algorithm>
#include <filesystem>

#include "base/crc32c.h"
#include "base/log.h"
#include "storage/archive.h"
#include "storage/file_set.h"
#include "storage/format.h"
#include "storage/log_reader.h"
#include "storage/log_record.h"

namespace throngdb {
namespace {

constexpr uint32_t kPagesPerRead = 128;

Error Unrestorable(std::string_view reason) {
  return {sqlstate::kObjectNotInPrerequisiteState, "{}", reason};
}

// Calls `visit` for each run of pages but the header. A page that is being written may read torn,
// so a bad one is read again for as long as `patience`.
void ReadIntactPages(File& file, const FileDescription& description, Duration patience,
                     FunctionRef<void(uint64_t offset, std::string_view pages)> visit) {
  std::string pages;
  for (uint64_t first = 1; first < description.page_count; first += kPagesPerRead) {
    pages.resize(std::min<uint64_t>(kPagesPerRead, description.page_count - first) * kPageBytes);
    if (file.Read(first * kPageBytes, pages.data(), pages.size()) != pages.size())
      throw DamagedFile(file.path(), "it has been cut short");
    for (size_t at = 0; at < pages.size(); at += kPageBytes) {
      const PageNo page{static_cast<uint32_t>(first + at / kPageBytes)};
      for (Duration waited{}; !IsIntactPage(&pages[at], description.id, page);
           waited += std::chrono::milliseconds(1)) {
        if (waited >= patience)
          throw DamagedFile(file.path(), fmt::format("page {} has a bad checksum", Raw(page)));
        SleepFor(std::chrono::milliseconds(1));
        file.Read(uint64_t{Raw(page)} * kPageBytes, &pages[at], kPageBytes);
      }
    }
    visit(first * kPageBytes, pages);
  }
}

// The epochs from `first` to the latest that descends from it after `position`, and began by
// `until`.
std::vector<ArchivedEpoch> ChooseHistory(const std::vector<ArchivedEpoch>& epochs, uint64_t first,
                                         Lsn position, int64_t until) {
  std::map<uint64_t, std::vector<ArchivedEpoch>> histories;
  for (const ArchivedEpoch& epoch : epochs) {
    const auto parent = histories.find(epoch.parent);
    if (epoch.epoch == first) {
      histories[first] = {epoch};
    } else if (parent != histories.end() && epoch.start >= position &&
               std::cmp_less_equal(epoch.epoch, until)) {
      (histories[epoch.epoch] = parent->second).push_back(epoch);
    }
  }
  if (histories.empty())
    throw Unrestorable("the archive does not hold the log that follows this backup");
  return histories.rbegin()->second;
}

}  // namespace

FolderCopy::FolderCopy(Disk& disk, std::string source, std::string target,
                       std::string log_directory, Progress progress)
    : disk_(disk),
      source_(std::move(source)),
      target_(std::move(target)),
      progress_(std::move(progress)) {
  PeekControl(disk_, source_);
  for (int attempts = 0;
       (retention_ = TryLockDirectory(disk_, RetentionLockOf(source_))) == nullptr; ++attempts) {
    if (attempts == 100) Log(LogLevel::kInfo, "waiting for another backup of this folder to end");
    SleepFor(std::chrono::milliseconds(20));
  }
  copy_ = original_ = PeekControl(disk_, source_);
  // With an id of its own, it can never take the original's log or tablespaces for its own.
  copy_.folder_id = UnixMicrosNow();
  copy_.stopped_cleanly = false;
  copy_.copy_end = copy_.redo;
  copy_.log_directory = std::move(log_directory);
  for (FileDescription& file : copy_.files) {
    file.tablespace = TablespaceInCopy(file.tablespace);
    if (file.persistence == Persistence::kLogged)
      total_bytes_ += (file.page_count - 1) * kPageBytes;
  }
}

void FolderCopy::Advance(std::string_view step, uint64_t bytes) {
  progress_(step, done_bytes_ += bytes, total_bytes_);
}

void FolderCopy::CopyFiles() {
  disk_.MakeDirectory(RetentionLockOf(target_));
  for (const FileDescription& file : original_.files) {
    if (file.persistence != Persistence::kLogged) continue;
    // It is gone only if the log drops it, which verification checks.
    if (disk_.Exists(PageFilePath(source_, original_.folder_id, file))) CopyPages(file);
  }
  CopyOwnLog();
  if (PeekControl(disk_, source_).epoch != original_.epoch)
    throw Unrestorable("the server restarted during the backup");
  retention_.reset();
}

void FolderCopy::CopyPages(const FileDescription& file) {
  const auto from =
      disk_.Open(PageFilePath(source_, original_.folder_id, file), OpenMode::kReadOnly);
  const std::string path = PageFilePath(
      target_, copy_.folder_id, *std::ranges::find(copy_.files, file.id, &FileDescription::id));
  const std::string directory = std::filesystem::path(path).parent_path();
  disk_.MakeDirectory(directory);
  const auto to = disk_.Open(path, OpenMode::kReplace);
  to->Allocate(0, file.page_count * kPageBytes);
  const std::string header = MakeFileHeader(FileRole::kPages, copy_.folder_id);
  to->Write(0, header.data(), header.size());
  ReadIntactPages(
      *from, file, std::chrono::seconds(2), [&](uint64_t offset, std::string_view pages) {
        for (size_t at = 0; at < pages.size(); at += kPageBytes)
          newest_page_ = std::max(newest_page_, Load<PageHeader>(&pages[at]).written_at);
        to->Write(offset, pages.data(), pages.size());
        Advance("copying", pages.size());
      });
  to->Sync();
  disk_.SyncDirectory(directory);
}

void FolderCopy::CopyOwnLog() {
  const std::string directory = copy_.LogDirectory(target_);
  disk_.MakeDirectory(directory);
  log_.emplace(disk_, directory, copy_.log_segment_bytes, copy_.folder_id).Open(copy_.redo);

  LogFiles source(disk_, original_.LogDirectory(source_), original_.log_segment_bytes,
                  original_.folder_id);
  source.OpenToRead(original_.redo);
  if (source.limit() <= original_.redo)
    throw DamagedFile(source.PathOf(original_.redo), "it is missing");
  LogReader reader(source, original_.redo, original_.epoch_seed);
  while (const std::optional<std::string_view> operations = reader.NextIfWhole())
    AppendRecord(*operations);
  if (reader.position() < std::max(newest_page_, original_.copy_end)) {
    throw DamagedFile(
        source.PathOf(reader.position()),
        fmt::format("the record at log position {} is invalid", Raw(reader.position())));
  }
}

// It keeps its position, and gets a checksum for the copy.
void FolderCopy::AppendRecord(std::string_view operations) {
  const auto size = static_cast<uint32_t>(sizeof(LogRecordHeader) + operations.size());
  records_
      .append(BytesOf(LogRecordHeader{
          size, LogRecordChecksum(Crc32c(operations), copy_.copy_end, copy_.epoch_seed)}))
      .append(operations);
  copy_.copy_end = copy_.copy_end + size;
  if (records_.size() >= kPagesPerRead * kPageBytes) FlushRecords();
}

void FolderCopy::FlushRecords() {
  log_->Append(Lsn{Raw(copy_.copy_end) - records_.size()}, records_);
  records_.clear();
}

void FolderCopy::ReadBackLog(FunctionRef<void(std::string_view)> visit) {
  FlushRecords();
  log_->Sync();
  LogReader reader(*log_, copy_.redo, copy_.epoch_seed);
  while (const std::optional<std::string_view> operations = reader.NextIfWhole())
    visit(*operations);
  if (reader.position() != copy_.copy_end)
    throw DamagedFile(log_->PathOf(reader.position()), "it does not read back");
}

int64_t FolderCopy::FollowArchive(const std::string& archive, std::optional<int64_t> until,
                                  CommitTime time_of) {
  const int64_t target = until.value_or(INT64_MAX);
  int64_t last_commit = 0;
  ReadBackLog([&](std::string_view operations) {
    last_commit = time_of(operations).value_or(last_commit);
  });
  // A backup's id is the time when it began.
  if (last_commit > target || std::cmp_less(target, original_.folder_id))
    throw Unrestorable("that time is before the end of this backup");

  const std::vector<ArchivedEpoch> history =
      ChooseHistory(ArchivedEpoch::List(disk_, archive), original_.epoch, copy_.copy_end, target);
  const Lsn first = copy_.copy_end;
  for (size_t i = 0; i < history.size(); ++i) {
    const ArchivedEpoch& epoch = history[i];
    const Lsn end = i + 1 < history.size() ? history[i + 1].start : epoch.end;
    copy_.epoch = epoch.epoch;  // Whoever serves the copy continues this one.
    LogFiles files(disk_, epoch.DirectoryIn(archive), epoch.segment_bytes, epoch.folder_id);
    files.OpenToRead(copy_.copy_end);
    for (LogReader reader(files, copy_.copy_end, epoch.folder_id + epoch.epoch);
         reader.position() < end;) {
      const std::optional<std::string_view> operations = reader.NextIfWhole();
      if (!operations)
        throw DamagedFile(
            files.PathOf(reader.position()),
            fmt::format("log position {} is missing or invalid", Raw(reader.position())));
      const int64_t committed = time_of(*operations).value_or(last_commit);
      if (committed > target) return last_commit;
      last_commit = committed;
      AppendRecord(*operations);
      if (records_.empty())
        progress_("reading the archive", copy_.copy_end - first, history.back().end - first);
    }
  }
  if (until && history.back().complete_until < *until)
    throw Unrestorable("the archive ends before that time");
  return last_commit;
}

void FolderCopy::VerifyAndFinish() {
  done_bytes_ = 0;
  std::map<FileId, std::string> missing;
  for (const FileDescription& file : copy_.files) {
    const std::string path = PageFilePath(target_, copy_.folder_id, file);
    if (!disk_.Exists(path)) {
      if (file.persistence == Persistence::kLogged)
        missing[file.id] = PageFilePath(source_, original_.folder_id, file);
      continue;
    }
    ReadIntactPages(*disk_.Open(path, OpenMode::kReadOnly), file, {},
                    [&](uint64_t, std::string_view pages) { Advance("verifying", pages.size()); });
  }
  ReadBackLog([&](std::string_view operations) {
    ByteReader record(operations);
    if (record.Read<LogOperation>() == LogOperation::kDropFile)
      missing.erase(record.Read<FileId>());
  });
  if (!missing.empty()) throw DamagedFile(missing.begin()->second, "it is missing");
  Advance("verifying", total_bytes_ - done_bytes_);
  WriteControl(disk_, target_, copy_);
}

}  // namespace throngdb
