#include "storage/recovery/checkpointer.h"

#include <algorithm>
#include <mutex>

#include "base/log.h"
#include "storage/storage.h"

namespace throngdb::inline storage_layer {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kLookInterval{200};
constexpr milliseconds kLongestPause{20};

}  // namespace

Checkpointer::Checkpointer(Storage& storage, StorageClient& client, Control control)
    : storage_(storage),
      client_(client),
      control_(std::move(control)),
      last_redo_(control_.redo),
      last_finished_(MonotonicNow()) {}

void Checkpointer::Start() {
  thread_ = storage_.runtime().StartThread("checkpointer", [this] { Loop(); });
}

void Checkpointer::Stop() {
  stopping_ = true;
  wake_.Notify();
  thread_.reset();
}

bool Checkpointer::IsDue() {
  const StorageOptions& options = storage_.options();
  const uint64_t segment_bytes = storage_.log_files().segment_bytes();
  const Lsn redo = last_redo_;
  const Lsn end = storage_.log().end();
  const bool frees_a_segment = Raw(end) / segment_bytes > Raw(redo) / segment_bytes;
  // A backup or the archive held the last checkpoint back from freeing it.
  const bool keeps_old_log = storage_.log_files().start() + segment_bytes <=
                             std::min(redo, storage_.archiver().needed_from());
  return end - redo >= options.checkpoint_log_bytes ||
         (end > redo && MonotonicNow() - last_finished_.load() >= options.checkpoint_interval) ||
         ((frees_a_segment || keeps_old_log) && storage_.log().out_of_space());
}

void Checkpointer::Loop() {
  while (!stopping_ && !storage_.failure().tripped()) {
    try {
      RemoveDroppedFiles();
      storage_.archiver().LimitBacklog(storage_.log());
      if (IsDue()) Run(Kind::kPaced);
    } catch (const Error& error) {
      Log(LogLevel::kWarning, "checkpoint failed: {}", error.what());
      SleepFor(kLookInterval);
    }
    wake_.WaitFor(kLookInterval);
  }
}

void Checkpointer::ForgetCopy() {
  const std::lock_guard lock(running_);
  control_.copy_end = Lsn::kNone;
}

std::unique_ptr<DirectoryLock> Checkpointer::TryExcludeBackups() {
  return TryLockDirectory(storage_.disk(), RetentionLockOf(storage_.options().data_directory));
}

void Checkpointer::RemoveDroppedFiles() {
  if (!storage_.files().has_dropped()) return;
  const auto no_backup = TryExcludeBackups();
  if (no_backup == nullptr) return;
  auto unused = storage_.files().TakeUnused();
  if (unused.empty()) return;
  for (const auto& file : unused) storage_.pool().Discard(*file);
  storage_.log().WaitDurable(storage_.log().end());
  for (auto& file : unused) storage_.files().Unlink(std::move(file));
}

void Checkpointer::Run(Kind kind) {
  ++impatient_callers_;
  const std::lock_guard lock(running_);
  --impatient_callers_;
  WriteAheadLog& log = storage_.log();
  if (kind == Kind::kFinal) RemoveDroppedFiles();

  // A page is marked dirty before its change is logged, so all changes before here will be found.
  const Lsn redo = log.end();
  WriteDirtyPages(kind, redo);

  Control next = control_;
  ++next.sequence;
  next.redo = redo;
  next.stopped_cleanly = kind == Kind::kFinal;
  next.client_state = client_.SaveState();
  next.backlog = storage_.archiver().backlog();
  next.files.clear();
  for (const auto& file : storage_.files().All()) {
    if (file->persistence() != Persistence::kTemporary) next.files.push_back(file->Describe());
  }
  next.next_file_id = storage_.files().next_id();
  // This also flushes the log past all that was just listed.
  storage_.writer().SyncForCheckpoint(redo);
  try {
    RunBlocking([&] {
      storage_.files().SyncDirectories(next.files);
      WriteControl(storage_.disk(), storage_.options().data_directory, next);
    });
  } catch (const Error& error) {
    if (error.Is(sqlstate::kIoError)) storage_.failure().Trip(error);
    throw;
  }
  control_ = std::move(next);
  last_redo_ = redo;
  last_finished_ = MonotonicNow();
  count_.Add(1);

  const uint64_t budget = storage_.options().checkpoint_log_bytes;
  log.SetAlarm(wake_, redo + budget);
  const Lsn keep_until = kind == Kind::kFinal ? redo : log.end() + budget;
  RunBlocking([&] {
    if (const auto no_backup = TryExcludeBackups()) {
      storage_.log_files().Recycle(std::min(redo, storage_.archiver().needed_from()), keep_until);
    }
  });
  log.SpaceChanged();
}

void Checkpointer::WriteDirtyPages(Kind kind, Lsn redo) {
  const std::vector<PageView> dirty = storage_.pool().DirtyPages(kind == Kind::kFinal);
  const Instant started = MonotonicNow();
  for (size_t done = 0; done < dirty.size();) {
    const size_t count = std::min(storage_.writer().batch_pages(), dirty.size() - done);
    storage_.writer().Write(std::span(dirty).subspan(done, count));
    done += count;
    if (kind == Kind::kPaced) Pace(static_cast<double>(done) / dirty.size(), redo, started);
  }
}

// Spreads the writes over half of the time or of the log that is allowed between checkpoints.
void Checkpointer::Pace(double progress, Lsn redo, Instant started) {
  const StorageOptions& options = storage_.options();
  const double share = progress / 2;
  const bool ahead =
      static_cast<double>(storage_.log().end() - redo) < share * options.checkpoint_log_bytes &&
      MonotonicNow() - started < share * options.checkpoint_interval;
  if (ahead && !stopping_ && impatient_callers_ == 0 && !storage_.log().out_of_space()) {
    SleepFor(kLongestPause);
  }
}

}  // namespace throngdb::inline storage_layer
