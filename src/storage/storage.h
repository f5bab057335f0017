#pragma once

#include <memory>
#include <string>

#include "runtime/io/disk.h"
#include "runtime/runtime.h"
#include "storage/backup/archive.h"
#include "storage/buffer/buffer_pool.h"
#include "storage/buffer/file_set.h"
#include "storage/buffer/page_edit.h"
#include "storage/buffer/page_writer.h"
#include "storage/client.h"
#include "storage/failure.h"
#include "storage/log/log_files.h"
#include "storage/log/write_ahead_log.h"
#include "storage/options.h"
#include "storage/recovery/checkpointer.h"
#include "storage/recovery/redo.h"

namespace throngdb::inline storage_layer {

// The pages and the log of one data folder. Use it on fibers only.
class Storage {
 public:
  // Creates or locks the folder. Nothing else may be called before Recover.
  Storage(Runtime& runtime, Disk& disk, StorageOptions options);
  // Without Close first, it leaves the folder to be recovered.
  ~Storage();

  // Brings every page up to the end of the log, and starts a new epoch.
  void Recover(StorageClient& client);
  // All writing must have ended.
  void Close();

  PageEdit Edit(LogPriority priority) { return {pool_, log_, priority}; }
  StorageStatistics Statistics() const;
  // Whether this is the first start of a backup.
  bool is_copy() const { return control_.copy_end != Lsn::kNone; }

  Runtime& runtime() const { return runtime_; }
  // Its files share the descriptors that the options allow.
  Disk& disk() const { return *disk_; }
  const StorageOptions& options() const { return options_; }
  FailureSwitch& failure() { return failure_; }
  LogFiles& log_files() { return log_files_; }
  WriteAheadLog& log() { return log_; }
  FileSet& files() { return files_; }
  PageWriter& writer() { return writer_; }
  BufferPool& pool() { return pool_; }
  Archiver& archiver() { return *archiver_; }
  Checkpointer& checkpointer() { return *checkpointer_; }

 private:
  Control LockFolder();

  FileFaults OpenFiles();

  Runtime& runtime_;
  const std::unique_ptr<Disk> disk_;
  const StorageOptions options_;
  std::unique_ptr<DirectoryLock> folder_lock_;
  std::unique_ptr<DirectoryLock> log_lock_;
  Control control_;  // As it was found.
  FailureSwitch failure_;
  LogFiles log_files_;
  WriteAheadLog log_;
  FileSet files_;
  PageWriter writer_;
  BufferPool pool_;
  std::unique_ptr<Archiver> archiver_;
  std::unique_ptr<Checkpointer> checkpointer_;
};

}  // namespace throngdb::inline storage_layer
