#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "runtime/sync/latch.h"
#include "storage/buffer/buffer_pool.h"
#include "table/heap/heap_page.h"

namespace throngdb::inline table_layer {

// Chooses the pages of one heap that new rows go to. Any worker may call.
//
// Inserters share one page until they have collided a few times. From then on each worker has a
// page and an extent of its own. Nothing here is stored: after a restart, a survey finds the pages
// with room again, whenever the heap would otherwise grow.
class HeapSpace {
 public:
  HeapSpace(uint32_t page_count, int worker_count);
  HeapSpace(const HeapSpace&) = delete;
  HeapSpace& operator=(const HeapSpace&) = delete;
  ~HeapSpace() { delete[] cursors_.load(); }

  // Page 0 if there is none yet.
  PageNo target() { return PageNo{CurrentCursor().target.load()}; }
  // Finds a new target that is likely to have `needed_bytes`, unless `full` has been replaced
  // already. May yield and throw.
  void Advance(BufferPool& pool, PageFile& file, PageNo full, size_t needed_bytes,
               const CompactionRules& rules);
  void NoteCollision();
  // Call after freeing slots, with the page still latched.
  void NoteFreed(PageNo number, HeapPage page);
  // The page has at least so much room, once it is compacted.
  void Offer(PageNo page, size_t room_bytes);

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
  PageNo TakeOffered(size_t needed_bytes);
  PageNo SurveyOldPages(BufferPool& pool, PageFile& file, size_t needed_bytes,
                        const CompactionRules& rules);
  PageNo Extend(Cursor& cursor, PageFile& file);

  const uint32_t old_page_count_;
  const int worker_count_;
  std::atomic<Cursor*> cursors_ = nullptr;  // One for each worker.
  Cursor shared_;                           // It takes no extents.

  Latch offered_latch_;                            // Guards the next two.
  std::set<std::pair<uint16_t, PageNo>> offered_;  // By room.
  std::vector<uint16_t> offered_bytes_;            // By page; zero if it is not on offer.
  std::atomic<uint16_t> largest_offer_bytes_ = 0;

  std::atomic<uint64_t> surveyed_runs_ = 0;
  std::atomic<int> survey_credit_;  // Runs that may be read beyond the usual few.
  std::atomic<int> collisions_ = 0;
};

}  // namespace throngdb::inline table_layer
