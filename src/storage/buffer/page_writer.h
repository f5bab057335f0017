#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/io/disk.h"
#include "runtime/sync/waiter.h"
#include "storage/buffer/file_set.h"
#include "storage/buffer/frame.h"
#include "storage/failure.h"
#include "storage/log/write_ahead_log.h"

namespace throngdb::inline storage_layer {

// Writes dirty pages to their files, through the double-write area. Any fiber or background thread
// may call; they take turns.
//
// A page goes to its file only after the log is durable past it, and after a copy is durable in the
// area. A slot of the area is reused only after the files have been synced.
class PageWriter {
 public:
  static constexpr size_t kMaxBatchPages = 128;

  PageWriter(FileSet& files, WriteAheadLog& log, FailureSwitch& failure, uint64_t frame_count);

  // Opens the area, repairs the pages that a crash tore, and syncs every file. Blocks.
  void Recover(Disk& disk, const std::string& path, uint64_t folder_id, Lsn redo);

  size_t batch_pages() const { return batch_pages_; }
  // Writes those of at most batch_pages() pages that are still dirty.
  void Write(std::span<const PageView> pages);

  // Makes every write so far durable, those in flight included. From then on, recovery may start
  // as late as `redo`.
  void SyncForCheckpoint(Lsn redo);

  // Whoever holds this knows that no write is in flight.
  FiberMutex& mutex() { return mutex_; }
  uint64_t pages_written() const { return pages_written_.Read(); }

 private:
  struct Copy {
    Frame* frame;
    PageFile* file;
    PageNo page;
    const char* bytes;
    bool needs_double_write;
  };

  std::vector<Copy> TakeCopies(std::span<const PageView> pages, Lsn now);
  void WriteToArea(const std::vector<Copy>& copies);
  static void WriteInPlace(const std::vector<Copy>& copies);
  void SyncFiles();
  void RepairTornPages(Lsn redo);

  FileSet& files_;
  WriteAheadLog& log_;
  FailureSwitch& failure_;
  const size_t batch_pages_;
  const uint64_t slot_count_;

  FiberMutex mutex_;
  std::unique_ptr<File> area_;
  std::unique_ptr<char[]> staging_;
  uint64_t next_slot_ = 0;
  Lsn latest_redo_ = Lsn::kMax;
  Counter pages_written_;
};

}  // namespace throngdb::inline storage_layer
