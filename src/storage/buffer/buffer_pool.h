#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/forward.h"
#include "runtime/sync/latch.h"
#include "runtime/sync/waiter.h"
#include "storage/buffer/frame.h"
#include "storage/buffer/page_file.h"
#include "storage/format.h"

namespace throngdb::inline storage_layer {

class PageWriter;
class Prefaulter;
class StorageClient;

enum class PageContents : uint8_t {
  kStored,
  kUnwanted,  // The caller will overwrite what matters, so the page need not be read.
  kFresh,     // The caller has just claimed the page.
};

// Keeps pages in memory. Any worker may call.
//
// There are no pins: a page that is not latched may leave at any time. Code that needs several
// pages latches them without waiting for the disk, and on a miss releases, loads and starts over.
class BufferPool {
 public:
  static uint64_t FrameCountFor(uint64_t memory_bytes);

  BufferPool(Runtime& runtime, uint64_t frame_count, PageWriter& writer);
  BufferPool(const BufferPool&) = delete;
  BufferPool& operator=(const BufferPool&) = delete;
  ~BufferPool();

  // False if the page is not in memory. Writes no shared memory in the steady state.
  bool TryView(PageFile& file, PageNo page, PageView& view) {
    for (;;) {
      const uint32_t entry = file.directory.Get(Raw(page));
      if (entry == 0) return false;
      view = At(entry - 1);
      __builtin_prefetch(view.data);
      if (view.frame->latch.TryReadVersion(view.version)) [[likely]] {
        return IsUseOf(*view.frame, file, page);
      }
      AwaitWriter(*view.frame, file, page);
    }
  }

  // May yield.
  PageView View(PageFile& file, PageNo page) {
    PageView view;
    while (!TryView(file, page, view)) Load(file, page);
    return view;
  }

  // Makes a consistent copy, and returns the view that it was taken through. May yield.
  PageView CopyPage(PageFile& file, PageNo page, char* copy);

  // The frame that held the page a moment ago, if any. Latch it, and then ask IsUseOf.
  PageView Find(const PageFile& file, PageNo page) {
    const uint32_t entry = file.directory.Get(Raw(page));
    return entry == 0 ? PageView() : At(entry - 1);
  }

  static bool IsUseOf(Frame& frame, const PageFile& file, PageNo page) {
    // Relaxed: the latch orders the key, and the flag is only a hint.
    if (frame.key.load(std::memory_order_relaxed) != FrameKey(file.id(), page)) return false;
    if (!frame.referenced.load(std::memory_order_relaxed)) {
      frame.referenced.store(true, std::memory_order_relaxed);
    }
    return true;
  }

  // Brings the page into memory. May yield, and throws if it is damaged.
  void Load(PageFile& file, PageNo page, PageContents contents = PageContents::kStored);

  // Has the client inspect every page that is read from now on.
  void SetInspector(const StorageClient& client) { inspector_ = &client; }
  // Inspects all pages in memory, which nobody may be changing. Throws if one is damaged.
  void InspectAll();

  // Forgets the pages of a dropped file that nobody uses.
  void Discard(PageFile& file);

  // In file order. Each page was dirty at some time during the call.
  std::vector<PageView> DirtyPages(bool with_unlogged);

  void Report(StorageStatistics& statistics) const;

 private:
  struct alignas(64) Slot {
    std::vector<uint32_t> free_frames;
    Counter pages_read;
    Counter evictions;
  };
  struct alignas(64) LoadStripe {
    FiberMutex mutex;
  };

  PageView At(uint32_t number) { return {&frames_[number], pages_ + number * kPageBytes}; }
  static void AwaitWriter(const Frame& frame, const PageFile& file, PageNo page);
  uint32_t TakeFrame();
  void ShareSurplus(Slot& slot);
  bool TakeSpareFrames(Slot& slot);
  void RunClock(Slot& slot);
  void TryEvict(Slot& slot, Frame& frame);
  void Read(PageFile& file, PageNo page, char* data);
  void Inspect(const PageFile& file, PageNo page, const char* data) const;

  const uint64_t frame_count_;
  const size_t most_kept_frames_;  // In one free list. Together they must not starve a worker.
  PageWriter& writer_;
  const StorageClient* inspector_ = nullptr;
  size_t mapping_bytes_;
  void* mapping_;
  char* pages_;
  Frame* frames_;
  std::unique_ptr<Prefaulter> prefaulter_;  // Null for a small pool.
  std::vector<Slot> slots_;
  std::vector<LoadStripe> load_stripes_;

  alignas(64) std::atomic<uint64_t> clock_hand_ = 0;
  Latch spare_latch_;
  std::vector<uint32_t> spare_frames_;
  std::atomic<uint64_t> touched_frames_ = 0;  // Those beyond have never been used.
};

}  // namespace throngdb::inline storage_layer
