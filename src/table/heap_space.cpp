#include "table/heap_space.h"

#include <array>

namespace throngdb {
namespace {

constexpr int kCollisionsBeforeParting = 4;
constexpr uint32_t kLargestExtentPages = 32;
constexpr size_t kWorthwhileBytes = kPageBytes / 8;
constexpr int kOldPagesPerSurvey = 8;

}  // namespace

HeapSpace::HeapSpace(uint32_t page_count, int worker_count)
    : old_page_count_(page_count), worker_count_(worker_count) {
  shared_.target = page_count - 1;
}

void HeapSpace::NoteCollision() {
  if (cursors_.load() != nullptr || ++collisions_ != kCollisionsBeforeParting) return;
  auto cursors = std::make_unique<Cursor[]>(worker_count_);
  cursors[CurrentWorkerIndex()].target = shared_.target.load();
  cursors_ = cursors.release();
}

void HeapSpace::NoteFreed(PageNo number, HeapPage page) {
  if (page.header().dead_bytes + page.gap_bytes() >= kWorthwhileBytes) Offer(number);
}

void HeapSpace::Offer(PageNo page) {
  const ExclusiveGuard guard(offered_latch_, LockClass::kFreeSpace);
  offered_.insert(page);
  has_offers_ = true;
}

PageNo HeapSpace::TakeOffered() {
  if (!has_offers_) return PageNo{0};
  const ExclusiveGuard guard(offered_latch_, LockClass::kFreeSpace);
  if (offered_.empty()) return PageNo{0};
  has_offers_ = offered_.size() > 1;
  return offered_.extract(offered_.begin()).value();
}

PageNo HeapSpace::SurveyOldPages(BufferPool& pool, PageFile& file, const CompactionRules& rules) {
  std::array<char, kPageBytes> copy;
  for (int looked = 0; looked < kOldPagesPerSurvey && next_old_page_ < old_page_count_; ++looked) {
    const PageNo page{next_old_page_++};
    if (Raw(page) >= old_page_count_) break;
    pool.CopyPage(file, page, copy.data());
    if (ReclaimableBytes(HeapPage(copy.data()), rules) >= kWorthwhileBytes) return page;
  }
  return PageNo{0};
}

PageNo HeapSpace::Extend(Cursor& cursor, PageFile& file) {
  if (&cursor == &shared_) return file.Claim(1);
  if (cursor.extent_next == cursor.extent_end) {
    const uint32_t pages = std::clamp(2 * cursor.extent_pages, 1U, kLargestExtentPages);
    const uint32_t first = Raw(file.Claim(pages));
    // Another fiber of this worker may have claimed an extent meanwhile.
    while (cursor.extent_next != cursor.extent_end) {
      const PageNo spare{cursor.extent_next++};
      Offer(spare);
    }
    cursor.extent_pages = pages;
    cursor.extent_next = first;
    cursor.extent_end = first + pages;
  }
  return PageNo{cursor.extent_next++};
}

void HeapSpace::Advance(BufferPool& pool, PageFile& file, PageNo full,
                        const CompactionRules& rules) {
  Cursor& cursor = CurrentCursor();
  uint32_t expected = Raw(full);
  if (cursor.target != expected) return;
  PageNo page = TakeOffered();
  if (page == PageNo{0}) page = SurveyOldPages(pool, file, rules);
  if (page == PageNo{0}) {
    page = Extend(cursor, file);
    pool.Load(file, page, PageContents::kFresh);
  }
  if (!cursor.target.compare_exchange_strong(expected, Raw(page))) Offer(page);
}

}  // namespace throngdb
