#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <set>

#include "runtime/latch.h"
#include "storage/buffer_pool.h"
#include "table/heap_page.h"

namespace throngdb {

// Chooses the pages of one heap that new rows go to. Any worker may call.
//
// Inserters share one page until they have collided a few times. From then on each worker has a
// page and an extent of its own. Nothing here is stored: after a restart, pages with room are found
// again a few at a time, whenever the heap would otherwise grow.
class HeapSpace {
 public:
  HeapSpace(uint32_t page_count, int worker_count);
  HeapSpace(const HeapSpace&) = delete;
  HeapSpace& operator=(const HeapSpace&) = delete;
  ~HeapSpace() { delete[] cursors_.load(); }

  // Page 0 if there is none yet.
  PageNo target() { return PageNo{CurrentCursor().target.load()}; }
  // Finds a new target, unless `full` has been replaced already. May yield and throw.
  void Advance(BufferPool& pool, PageFile& file, PageNo full, const CompactionRules& rules);
  void NoteCollision();
  // Call after freeing slots, with the page still latched.
  void NoteFreed(PageNo number, HeapPage page);

 private:
  struct alignas(64) Cursor {
    std::atomic<uint32_t> target = 0;
    uint32_t extent_next = 0;
    uint32_t extent_end = 0;
    uint32_t extent_pages = 0;
  };

  Cursor& CurrentCursor() {
    Cursor* cursors = cursors_.load();
    return cursors == nullptr ? shared_ : cursors[CurrentWorkerIndex()];
  }
  void Offer(PageNo page);
  PageNo TakeOffered();
  PageNo SurveyOldPages(BufferPool& pool, PageFile& file, const CompactionRules& rules);
  PageNo Extend(Cursor& cursor, PageFile& file);

  const uint32_t old_page_count_;
  const int worker_count_;
  std::atomic<Cursor*> cursors_ = nullptr;  // One for each worker.
  Cursor shared_;                           // It takes no extents.

  Latch offered_latch_;
  std::set<PageNo> offered_;
  std::atomic<bool> has_offers_ = false;
  std::atomic<uint32_t> next_old_page_ = 1;
  std::atomic<int> collisions_ = 0;
};

}  // namespace throngdb
