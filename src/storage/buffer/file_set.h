#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runtime/io/disk.h"
#include "runtime/sync/latch.h"
#include "storage/buffer/page_file.h"
#include "storage/buffer/sparse_array.h"
#include "storage/log/write_ahead_log.h"

namespace throngdb::inline storage_layer {

// Where a copy of a data folder keeps what the original has in this directory: under its own
// folder.
std::string TablespaceInCopy(const std::string& directory);
// A relative tablespace is inside the data folder.
std::string PageFilePath(const std::string& data_directory, uint64_t folder_id,
                         const FileDescription& file);
// A backup holds this directory's lock, and meanwhile the server removes neither files nor log.
std::string RetentionLockOf(const std::string& data_directory);

// The page files of one data folder. Any thread may call.
//
// A file joins or leaves the set in one step with its log record, so a checkpoint that lists the
// set and then flushes the log agrees with the log.
class FileSet {
 public:
  using AttachmentMaker = std::function<std::unique_ptr<FileAttachment>(const PageFile&)>;

  FileSet(Disk& disk, WriteAheadLog& log, const std::string& data_directory, uint64_t folder_id);

  // For callers whose table locks keep the file from being dropped. Null if there is none.
  PageFile* Find(FileId id) const { return by_id_.Get(Raw(id)); }
  // For deferred work, which holds no locks. Null if there is none.
  std::shared_ptr<PageFile> Acquire(FileId id) const;
  std::vector<std::shared_ptr<PageFile>> All() const;

  FileId NewId();
  uint32_t next_id() const { return next_id_.load(); }
  void Create(FileDescription description);
  // Does nothing if the file is gone already.
  void Drop(FileId id);
  // Dropped files that nobody uses any more, to be passed to Unlink once the log is flushed.
  std::vector<std::shared_ptr<PageFile>> TakeUnused();
  bool has_dropped() const;
  void Unlink(std::shared_ptr<PageFile> file);

  const std::string& temporary_directory() const { return temporary_directory_; }

  // The rest is for recovery, and blocks.
  void PrepareDirectories();
  void RaiseNextId(uint32_t id);
  // Throws if it is missing or damaged.
  void Open(const FileDescription& description);
  void Recreate(FileDescription description);
  // The log drops it. Removes it at once, so that a long replay does not pile files up.
  void Forget(FileId id);
  void RemoveUnlisted();
  // Gives every file, and each later one, its attachment.
  void Attach(AttachmentMaker maker);

  // Makes the names of all files durable. Blocks.
  void SyncDirectories(const std::vector<FileDescription>& files);

 private:
  std::shared_ptr<PageFile> MakeEmpty(FileDescription description);
  std::string PathOf(const FileDescription& description) const;

  void Enter(std::shared_ptr<PageFile> file);
  void Leave(FileId id);

  Disk& disk_;
  WriteAheadLog& log_;
  const std::string data_directory_;
  const std::string directory_;
  const std::string temporary_directory_;
  const uint64_t folder_id_;
  AttachmentMaker make_attachment_;
  SparseArray<PageFile*> by_id_;
  FiberMutex naming_;  // Orders the removal of a name and its reuse, by a reserved id.

  alignas(64) mutable Latch latch_;
  std::map<FileId, std::shared_ptr<PageFile>> files_;
  std::vector<std::shared_ptr<PageFile>> dropped_;
  std::atomic<uint32_t> next_id_ = 1;
};

}  // namespace throngdb::inline storage_layer
