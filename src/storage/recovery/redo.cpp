#include "storage/recovery/redo.h"

#include <algorithm>
#include <vector>

#include "base/log.h"
#include "storage/log/log_reader.h"

namespace throngdb {
namespace {

// Pages are claimed without logging, so the log may skip some, but never this many.
constexpr uint64_t kMostSkippedPages = uint64_t{1} << 20;

struct PageChange {
  uint64_t frame_key;
  LogOperation operation;
  uint16_t offset = 0;
  uint16_t source = 0;
  uint16_t size = 0;
  const char* bytes = nullptr;
};

class Replayer {
 public:
  Replayer(FileSet& files, BufferPool& pool, StorageClient& client, FileFaults faults, bool is_copy)
      : files_(files),
        pool_(pool),
        client_(client),
        faults_(std::move(faults)),
        is_copy_(is_copy) {}

  void Replay(std::string_view operations, Lsn end) {
    Parse(operations, end);
    // Each page takes all of its changes at once, since it may be written out between two.
    for (size_t first = 0; first < changes_.size(); ++first) {
      if (changes_[first].frame_key != 0) ApplyToPage(std::span(changes_).subspan(first), end);
    }
  }

  void Finish() const {
    if (!faults_.empty()) throw Error(faults_.begin()->second);
  }

 private:
  void Parse(std::string_view operations, Lsn end) {
    changes_.clear();
    uint64_t selected = 0;
    for (ByteReader reader(operations); !reader.empty();) {
      PageChange change{selected, reader.Read<LogOperation>()};
      switch (change.operation) {
        case LogOperation::kSelectPage: {
          const auto file = reader.Read<FileId>();
          selected = FrameKey(file, reader.Read<PageNo>());
          continue;
        }
        case LogOperation::kClear:
          break;
        case LogOperation::kWrite:
          change.offset = reader.Read<uint16_t>();
          change.size = reader.Read<uint16_t>();
          change.bytes = reader.Bytes(change.size).data();
          break;
        case LogOperation::kMove:
          change.offset = reader.Read<uint16_t>();
          change.source = reader.Read<uint16_t>();
          change.size = reader.Read<uint16_t>();
          break;
        case LogOperation::kNote:
          client_.ReplayNote(reader.Bytes(reader.Read<uint16_t>()), end);
          continue;
        case LogOperation::kCreateFile:
          CreateFile(FileDescription::ReadFrom(reader));
          continue;
        case LogOperation::kDropFile:
          DropFile(reader.Read<FileId>());
          continue;
        case LogOperation::kWitness:
          reader.Bytes(kWitnessMagic.size() + sizeof(Lsn));
          continue;
        default:
          throw Invalid(end);
      }
      if (selected == 0 ||
          size_t{std::max(change.offset, change.source)} + change.size > kPageBytes)
        throw Invalid(end);
      changes_.push_back(change);
    }
  }

  static Error Invalid(Lsn end) {
    return {sqlstate::kDataCorrupted, "the log record before position {} is invalid", Raw(end)};
  }

  void CreateFile(FileDescription file) {
    files_.RaiseNextId(Raw(file.id) + 1);
    if (file.persistence == Persistence::kTemporary || files_.Find(file.id) != nullptr) return;
    faults_.erase(file.id);
    if (is_copy_) file.tablespace = TablespaceInCopy(file.tablespace);
    RunBlocking([&] { files_.Recreate(std::move(file)); });
  }

  void DropFile(FileId id) {
    faults_.erase(id);
    if (PageFile* file = files_.Find(id)) pool_.Discard(*file);
    files_.Forget(id);
  }

  // False if the page's file is gone or at fault.
  bool View(uint64_t key, PageContents contents, PageView& view) {
    const PageNo page{static_cast<uint32_t>(key)};
    PageFile* file = files_.Find(FileId{static_cast<uint32_t>(key >> 32)});
    if (file == nullptr || faults_.contains(file->id())) return false;
    try {
      if (Raw(page) > file->page_count() + kMostSkippedPages || Raw(page) == UINT32_MAX)
        throw file->DamagedPage(page, "is in the log, but far beyond the end of the file");
      file->Cover(page);
      while (!pool_.TryView(*file, page, view)) pool_.Load(*file, page, contents);
    } catch (const Error& error) {
      if (!error.Is(sqlstate::kDataCorrupted)) throw;
      faults_.emplace(file->id(), error);
      return false;
    }
    return true;
  }

  // Applies the changes that are for the same page as the first, and strikes them out.
  void ApplyToPage(std::span<PageChange> changes, Lsn end) {
    const uint64_t key = changes.front().frame_key;
    const bool clear = changes.front().operation == LogOperation::kClear;
    PageView view;
    const bool needed = View(key, clear ? PageContents::kUnwanted : PageContents::kStored, view) &&
                        (clear || PageLsn(view.data) < end);
    for (PageChange& change : changes) {
      if (change.frame_key != key) continue;
      change.frame_key = 0;
      if (needed) Apply(change, view.data);
    }
    if (!needed) return;
    SetPageLsn(view.data, end);
    view.frame->dirty = true;
    if (clear) view.frame->born = end;
  }

  static void Apply(const PageChange& change, char* data) {
    if (change.operation == LogOperation::kClear) {
      std::memset(data, 0, kPageBytes);
    } else {
      const bool moved = change.operation == LogOperation::kMove;
      std::memmove(data + change.offset, moved ? data + change.source : change.bytes, change.size);
    }
  }

  FileSet& files_;
  BufferPool& pool_;
  StorageClient& client_;
  FileFaults faults_;
  bool is_copy_;
  std::vector<PageChange> changes_;
};

}  // namespace

void Redo(const Control& control, LogFiles& log_files, WriteAheadLog& log, FileSet& files,
          BufferPool& pool, StorageClient& client, FileFaults faults) {
  Replayer replayer(files, pool, client, std::move(faults), control.copy_end != Lsn::kNone);
  LogReader reader(log_files, control.redo, control.epoch_seed);
  constexpr uint64_t kBytesBetweenClockChecks = uint64_t{1} << 20;
  const Instant started = MonotonicNow();
  Instant reported = started;
  Lsn checked = control.redo;
  const auto megabytes_until = [&](Lsn lsn) {
    return static_cast<double>(lsn - control.redo) / (1 << 20);
  };
  while (const std::optional<std::string_view> operations = reader.Next()) {
    replayer.Replay(*operations, reader.position());
    // Not earlier: a page that is written out meanwhile may still lack this record.
    log.SetReplayed(reader.position());
    if (reader.position() - checked < kBytesBetweenClockChecks) continue;
    checked = reader.position();
    if (MonotonicNow() - reported < std::chrono::seconds(1)) continue;
    reported = MonotonicNow();
    Log(LogLevel::kInfo, "recovery has replayed {:.0f} MB of at most {:.0f} MB of log",
        megabytes_until(checked), megabytes_until(log_files.limit()));
  }
  if (reader.position() < control.copy_end)
    throw DamagedFile(log_files.PathOf(reader.position()), "the log ends before the backup does");
  replayer.Finish();
  if (!control.stopped_cleanly) {
    Log(LogLevel::kInfo, "recovery replayed {:.1f} MB of log in {:.1f} s",
        megabytes_until(reader.position()),
        std::chrono::duration<double>(MonotonicNow() - started).count());
  }
}

}  // namespace throngdb
