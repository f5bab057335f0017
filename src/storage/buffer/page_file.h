#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "base/ids.h"
#include "runtime/io/disk.h"
#include "runtime/sync/latch.h"
#include "runtime/sync/waiter.h"
#include "storage/buffer/sparse_array.h"
#include "storage/file_description.h"

namespace throngdb::inline storage_layer {

// What the layer above keeps in memory for a file.
class FileAttachment {
 public:
  virtual ~FileAttachment() = default;
};

// An open file of pages. Any thread may call.
class PageFile {
  // With the attachment and the directory's first chunk, it is all that a read of a small file
  // needs, in one cache line.
  const FileDescription description_;

 public:
  PageFile(FileDescription description, std::unique_ptr<File> handle);

  FileId id() const { return description_.id; }
  FileKind kind() const { return description_.kind; }
  Persistence persistence() const { return description_.persistence; }
  bool logged() const { return persistence() == Persistence::kLogged; }
  File& handle() const { return *handle_; }
  FileDescription Describe() const;
  LockClass lock_class() const { return lock_class_; }

  // Counts page 0. A page below this that was never written reads as zeros.
  uint32_t page_count() const { return page_count_.load(); }

  // Takes `count` new pages, and returns the first. Their disk space is reserved first, so writing
  // them cannot find the disk full. May yield; throws 53100.
  PageNo Claim(uint32_t count);
  // During recovery: the log mentions this page.
  void Cover(PageNo page);
  // Blocks until every page has its disk space.
  void AllocateAll() { Allocate(page_count()); }

  Error DamagedPage(PageNo page, std::string_view fault) const;

  // Starts to fetch what the first read will need. With many files, it is seldom in the cache.
  void Prefetch() const {
    __builtin_prefetch(attachment.get());
    directory.PrefetchStart();
  }

  std::unique_ptr<FileAttachment> attachment;
  // For each page in the buffer pool, its frame's number plus one.
  SparseArray<uint32_t> directory;
  std::atomic<bool> needs_sync = true;
  std::atomic<bool> dropped = false;

 private:
  void Grow(uint64_t pages);
  void Allocate(uint64_t pages);

  const LockClass lock_class_;
  const std::unique_ptr<File> handle_;

  alignas(64) std::atomic<uint32_t> page_count_;
  std::atomic<uint64_t> allocated_pages_;
  FiberMutex growing_;
};

}  // namespace throngdb::inline storage_layer
