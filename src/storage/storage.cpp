#include "storage/storage.h"

#include <algorithm>

#include "base/log.h"
#include "runtime/io/pooled_disk.h"

namespace throngdb::inline storage_layer {

Storage::Storage(Runtime& runtime, Disk& disk, StorageOptions options)
    : runtime_(runtime),
      disk_(MakePooledDisk(disk, options.open_files)),
      options_(std::move(options)),
      control_(LockFolder()),
      failure_(options_.on_disk_failure),
      log_files_(*disk_, control_.LogDirectory(options_.data_directory), control_.log_segment_bytes,
                 control_.folder_id),
      log_(runtime, log_files_, failure_, options_),
      files_(*disk_, log_, options_.data_directory, control_.folder_id),
      writer_(files_, log_, failure_, BufferPool::FrameCountFor(options_.memory_bytes)),
      pool_(runtime, BufferPool::FrameCountFor(options_.memory_bytes), writer_) {}

Storage::~Storage() {
  if (checkpointer_ != nullptr) checkpointer_->Stop();
  if (archiver_ != nullptr) archiver_->Stop();
  log_.Stop();
}

Control Storage::LockFolder() {
  std::optional<Control> control;
  const auto folder_id = static_cast<uint64_t>(UnixMicrosNow());
  RunBlocking([&] {
    const std::string& folder = options_.data_directory;
    const std::string& log_directory = options_.log_directory;
    disk_->MakeDirectory(folder);
    folder_lock_ = disk_->LockDirectory(folder);
    control = ReadControl(*disk_, folder);
    if (control) {
      if (!log_directory.empty()) control->log_directory = log_directory;
      return;
    }
    if (!log_directory.empty() && disk_->Exists(log_directory) &&
        LogFiles::HoldsSegments(*disk_, log_directory)) {
      throw Error(sqlstate::kObjectNotInPrerequisiteState,
                  "\"{}\" holds the log of another data folder", log_directory);
    }
    control = Control{.folder_id = folder_id,
                      .redo = Lsn{options_.log_segment_bytes},
                      .log_segment_bytes = options_.log_segment_bytes,
                      .stopped_cleanly = true,
                      .log_directory = log_directory};
    WriteControl(*disk_, folder, *control);
  });
  return *std::move(control);
}

FileFaults Storage::OpenFiles() {
  const std::string log_directory = control_.LogDirectory(options_.data_directory);
  const bool first_start = control_.epoch == 0;
  if (first_start) disk_->MakeDirectory(log_directory);
  const bool log_exists = disk_->Exists(log_directory);
  if (log_exists && log_directory != options_.data_directory) {
    log_lock_ = disk_->LockDirectory(log_directory);
  }
  if (!(log_exists && log_files_.Open(control_.redo)) && !first_start) {
    throw DamagedFile(log_files_.PathOf(control_.redo), "it is missing")
        .Hint("If the write-ahead log has been moved, name its directory with --wal-dir.");
  }

  files_.PrepareDirectories();
  files_.RaiseNextId(control_.next_file_id);
  FileFaults faults;
  for (const FileDescription& file : control_.files) {
    try {
      if (file.persistence == Persistence::kUnlogged && !control_.stopped_cleanly) {
        files_.Recreate(file);
      } else {
        files_.Open(file);
      }
    } catch (const Error& error) {
      if (!error.Is(sqlstate::kDataCorrupted)) throw;
      faults.emplace(file.id, error);
    }
  }
  writer_.Recover(*disk_, options_.data_directory + "/double-write", control_.folder_id,
                  control_.redo);
  disk_->SyncDirectory(options_.data_directory);
  return faults;
}

void Storage::Recover(StorageClient& client) {
  if (!control_.stopped_cleanly) Log(LogLevel::kInfo, "the last run was interrupted; recovering");
  FileFaults faults;
  RunBlocking([&] { faults = OpenFiles(); });
  log_.SetReplayed(control_.redo);
  client.RestoreState(control_.client_state);
  pool_.SetInspector(client);
  Redo(control_, log_files_, log_, files_, pool_, client, std::move(faults));
  pool_.InspectAll();
  RunBlocking([&] {
    for (const auto& file : files_.All()) file->AllocateAll();
    files_.RemoveUnlisted();
    log_.PrepareSegments();
  });

  // Records that survived beyond a torn one must never be replayed, so nothing is appended until
  // the control file names a new epoch.
  const uint64_t epoch = std::max<uint64_t>(control_.epoch + 1, UnixMicrosNow());
  archiver_ =
      std::make_unique<Archiver>(*disk_, options_, control_, log_files_.start(), log_.end(), epoch);
  control_.epoch = epoch;
  control_.epoch_seed = control_.folder_id + epoch;
  checkpointer_ = std::make_unique<Checkpointer>(*this, client, control_);
  checkpointer_->Run(Checkpointer::Kind::kImmediate);
  log_.Start(control_.epoch_seed);
  checkpointer_->Start();
  archiver_->Start(runtime_, log_);
}

void Storage::Close() {
  checkpointer_->Stop();
  archiver_->Stop();
  checkpointer_->Run(Checkpointer::Kind::kFinal);
  log_.Stop();
  RunBlocking([&] { archiver_->Finish(log_.flushed()); });
}

StorageStatistics Storage::Statistics() const {
  const Lsn flushed = log_.flushed();
  StorageStatistics statistics{
      .log_end = log_.end(),
      .log_flushed = flushed,
      .log_flushes = log_.flush_count(),
      .log_file_bytes = log_files_.total_bytes(),
      .unarchived_bytes = flushed - std::min(flushed, archiver_->needed_from()),
      .checkpoints = checkpointer_->count(),
      .pages_written = writer_.pages_written()};
  pool_.Report(statistics);
  return statistics;
}

}  // namespace throngdb::inline storage_layer
