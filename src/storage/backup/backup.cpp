#include "storage/backup/backup.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/crc32c.h"
#include "base/log.h"
#include "storage/backup/archive_history.h"
#include "storage/buffer/file_set.h"
#include "storage/format.h"
#include "storage/log/log_operation.h"
#include "storage/log/log_reader.h"
#include "storage/log/log_record.h"

namespace throngdb::inline storage_layer {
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
  std::set<std::string> directories;
  for (size_t index = 0; index < original_.files.size(); ++index) {
    const FileDescription& file = original_.files[index];
    // It is gone only if the log drops it, which verification checks.
    if (file.persistence != Persistence::kLogged ||
        !disk_.Exists(PageFilePath(source_, original_.folder_id, file)))
      continue;
    const std::string path = PageFilePath(target_, copy_.folder_id, copy_.files[index]);
    const auto [directory, is_new] = directories.insert(std::filesystem::path(path).parent_path());
    if (is_new) disk_.MakeDirectory(*directory);
    CopyPages(file, path);
  }
  for (const std::string& directory : directories) disk_.SyncDirectory(directory);
  CopyOwnLog();
  if (PeekControl(disk_, source_).epoch != original_.epoch)
    throw Unrestorable("the server restarted during the backup");
  retention_.reset();
}

void FolderCopy::CopyPages(const FileDescription& file, const std::string& path) {
  const auto from =
      disk_.Open(PageFilePath(source_, original_.folder_id, file), OpenMode::kReadOnly);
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

std::string FolderCopy::CopyArchivedLog(const std::string& archive, const ArchivedEpoch& run,
                                        Lsn end, FunctionRef<bool(std::string_view)> wants) {
  LogFiles files(disk_, run.DirectoryIn(archive), run.segment_bytes, run.folder_id);
  files.OpenToSalvage(copy_.copy_end);
  for (LogReader reader(files, copy_.copy_end, run.folder_id + run.epoch);
       reader.position() < end;) {
    const std::optional<std::string_view> operations = reader.NextIfWhole();
    if (!operations) {
      const Lsn at = reader.position();
      if (files.limit() < std::min(at + kMaxLogRecordBytes, end))
        return fmt::format("file \"{}\" is missing", files.PathOf(files.limit()));
      return fmt::format("file \"{}\" is damaged or cut short at log position {}", files.PathOf(at),
                         Raw(at));
    }
    if (!wants(*operations)) break;
    AppendRecord(*operations);
  }
  return "";
}

int64_t FolderCopy::FollowArchive(const std::string& archive, std::optional<int64_t> until,
                                  std::optional<uint64_t> branch, CommitTime time_of) {
  const int64_t target = until.value_or(INT64_MAX);
  int64_t last_commit = 0;
  ReadBackLog([&](std::string_view operations) {
    last_commit = time_of(operations).value_or(last_commit);
  });
  // Every commit up to this time has been copied. A backup's id is the time when it began.
  int64_t reached = std::max(last_commit, static_cast<int64_t>(original_.folder_id));
  if (target < reached) throw Unrestorable("that time is before the end of this backup");

  const Lsn first = copy_.backlog.kept_from = copy_.copy_end;
  const std::vector<ArchiveHistory::Step> steps =
      ArchiveHistory(disk_, archive, original_, first).Choose(branch, target);
  bool passed_target = false;
  const auto wants = [&](std::string_view operations) {
    const int64_t committed = time_of(operations).value_or(last_commit);
    passed_target = committed > target;
    if (passed_target) return false;
    last_commit = committed;
    reached = std::max(reached, committed);
    if (records_.empty()) {
      progress_("reading the archive", copy_.copy_end - first,
                std::max(steps.back().run.end, copy_.copy_end) - first);
    }
    return true;
  };

  std::string gap;
  for (size_t index = 0; index < steps.size() && gap.empty(); ++index) {
    const ArchivedEpoch& run = steps[index].run;
    const ArchiveHistory::Step* next = index + 1 < steps.size() ? &steps[index + 1] : nullptr;
    const bool is_followed = next != nullptr && next->fault.empty();
    copy_.epoch = run.epoch;  // Whoever serves the copy continues this one.
    gap = CopyArchivedLog(archive, run, is_followed ? std::min(run.end, next->run.start) : run.end,
                          wants);
    if (passed_target) return last_commit;
    if (copy_.copy_end >= run.end && run.complete_until != ArchivedEpoch::kStoppedCleanly)
      reached = std::max(reached, run.complete_until);
    if (next == nullptr || !gap.empty()) break;
    if (!is_followed) {
      gap = next->fault;
    } else if (next->run.start != copy_.copy_end) {
      gap = fmt::format("its log ends at position {}, and run {} starts at {}", Raw(copy_.copy_end),
                        next->run.epoch, Raw(next->run.start));
    } else {
      reached = std::max(reached, static_cast<int64_t>(next->run.epoch));
    }
  }
  if (until && *until <= reached) return last_commit;
  if (gap.empty() && (!until || *until <= steps.back().run.complete_until)) return last_commit;
  throw Unrestorable(gap.empty() ? "the archive ends before that time"
                                 : "the archive has a gap: " + gap)
      .Hint(fmt::format("A restore from this backup can go as far as --time '{}'.",
                        UtcTimeText(reached)));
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
    const logged::Operation first = logged::Decode(record);
    if (const auto* drop = std::get_if<logged::DropFile>(&first)) missing.erase(drop->file);
  });
  if (!missing.empty()) throw DamagedFile(missing.begin()->second, "it is missing");
  Advance("verifying", total_bytes_ - done_bytes_);
  // The copy has yet to write any log of its own. If it is served without the original's archive
  // at first, it must keep that log.
  copy_.backlog = {.kept_from = copy_.backlog.is_kept() ? copy_.copy_end : Lsn::kMax};
  WriteControl(disk_, target_, copy_);
}

}  // namespace throngdb::inline storage_layer
