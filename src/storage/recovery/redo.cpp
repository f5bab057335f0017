#include "storage/recovery/redo.h"

#include <algorithm>
#include <cstring>
#include <variant>
#include <vector>

#include "base/log.h"
#include "storage/log/log_operation.h"
#include "storage/log/log_reader.h"

namespace throngdb::inline storage_layer {
namespace {

// Pages are claimed without logging, so the log may skip some, but never this many.
constexpr uint64_t kMostSkippedPages = uint64_t{1} << 20;

struct PageChange {
  uint64_t frame_key;
  std::variant<logged::ClearPage, logged::WriteBytes, logged::MoveBytes> operation;
};

void Apply(logged::ClearPage /*clear*/, char* page) { std::memset(page, 0, kPageBytes); }

void Apply(logged::WriteBytes write, char* page) {
  std::ranges::copy(write.bytes, page + write.offset);
}

void Apply(logged::MoveBytes move, char* page) {
  std::memmove(page + move.to, page + move.from, move.size);
}

class Replayer {
 public:
  Replayer(FileSet& files, BufferPool& pool, StorageClient& client, FileFaults faults, bool is_copy)
      : files_(files),
        pool_(pool),
        client_(client),
        faults_(std::move(faults)),
        is_copy_(is_copy) {}

  void Replay(std::string_view operations, Lsn end) {
    changes_.clear();
    selected_ = 0;
    end_ = end;
    for (ByteReader reader(operations); !reader.empty();)
      std::visit([this](const auto& operation) { Take(operation); }, Decode(reader));
    // Each page takes all of its changes at once, since it may be written out between two.
    for (size_t first = 0; first < changes_.size(); ++first) {
      if (changes_[first].frame_key != 0) ApplyToPage(std::span(changes_).subspan(first));
    }
  }

  void Finish() const {
    if (!faults_.empty()) throw Error(faults_.begin()->second);
  }

 private:
  logged::Operation Decode(ByteReader& reader) const {
    try {
      return logged::Decode(reader);
    } catch (const Error&) {
      throw Invalid();
    }
  }

  Error Invalid() const {
    return {sqlstate::kDataCorrupted, "the log record before position {} is invalid", Raw(end_)};
  }

  void Take(logged::SelectPage select) { selected_ = FrameKey(select.file, select.page); }
  void Take(logged::Note note) { client_.ReplayNote(note.bytes, end_); }
  void Take(logged::Witness /*witness*/) {}

  template <typename ChangeOfPage>
  void Take(ChangeOfPage change) {
    if (selected_ == 0) throw Invalid();
    changes_.push_back({selected_, change});
  }

  void Take(const logged::CreateFile& create) {
    FileDescription file = create.file;
    files_.RaiseNextId(Raw(file.id) + 1);
    if (file.persistence == Persistence::kTemporary || files_.Find(file.id) != nullptr) return;
    faults_.erase(file.id);
    if (is_copy_) file.tablespace = TablespaceInCopy(file.tablespace);
    RunBlocking([&] { files_.Recreate(std::move(file)); });
  }

  void Take(logged::DropFile drop) {
    const FileId id = drop.file;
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
  void ApplyToPage(std::span<PageChange> changes) {
    const uint64_t key = changes.front().frame_key;
    const bool clear = std::holds_alternative<logged::ClearPage>(changes.front().operation);
    PageView view;
    const bool needed = View(key, clear ? PageContents::kUnwanted : PageContents::kStored, view) &&
                        (clear || PageLsn(view.data) < end_);
    for (PageChange& change : changes) {
      if (change.frame_key != key) continue;
      change.frame_key = 0;
      if (needed)
        std::visit([&](auto operation) { Apply(operation, view.data); }, change.operation);
    }
    if (!needed) return;
    SetPageLsn(view.data, end_);
    view.frame->dirty = true;
    if (clear) view.frame->born = end_;
  }

  FileSet& files_;
  BufferPool& pool_;
  StorageClient& client_;
  FileFaults faults_;
  bool is_copy_;
  // Of the record being replayed.
  std::vector<PageChange> changes_;
  uint64_t selected_ = 0;
  Lsn end_ = Lsn::kNone;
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

}  // namespace throngdb::inline storage_layer
