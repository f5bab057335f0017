#include "table/heap/heap_space.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "runtime/fibers/fiber.h"

namespace throngdb::inline table_layer {
namespace {

constexpr int kCollisionsBeforeParting = 4;
constexpr uint32_t kLargestExtentPages = 32;
constexpr size_t kWorthwhileBytes = kPageBytes / 8;
constexpr size_t kEmptyPageBytes = kPageBytes - HeapPage::kSlotsOffset;
constexpr uint64_t kRunPages = 8;  // A survey reads so many neighbours at a time.
constexpr int kRunsEarnedByFind = 12;
constexpr int kMostSurveyCredit = 64;

// Visits each run once. Steps of the golden ratio spread any number of turns evenly over the heap,
// and each start of the server begins elsewhere.
uint64_t ScatteredRun(uint64_t turn, uint64_t run_count, uint64_t seed) {
  uint64_t step = run_count * 618 / 1000;
  while (std::gcd(step, run_count) != 1) ++step;
  return (seed % run_count + turn) * step % run_count;
}

}  // namespace

HeapSpace::HeapSpace(uint32_t page_count, int worker_count)
    : old_page_count_(page_count), worker_count_(worker_count), survey_credit_(kMostSurveyCredit) {
  shared_.target = page_count - 1;
}

void HeapSpace::NoteCollision() {
  if (cursors_.load() != nullptr || ++collisions_ != kCollisionsBeforeParting) return;
  auto cursors = std::make_unique<Cursor[]>(worker_count_);
  cursors[CurrentWorkerIndex()].target = shared_.target.load();
  cursors_ = cursors.release();
}

void HeapSpace::NoteFreed(PageNo number, HeapPage page) {
  Offer(number, page.header().dead_bytes + page.gap_bytes());
}

void HeapSpace::Offer(PageNo page, size_t room_bytes) {
  if (room_bytes < kWorthwhileBytes) return;
  const ExclusiveGuard guard(offered_latch_, LockClass::kFreeSpace);
  if (offered_bytes_.size() <= Raw(page)) offered_bytes_.resize(size_t{Raw(page)} + 1);
  uint16_t& known = offered_bytes_[Raw(page)];
  if (room_bytes <= known) return;
  auto node = offered_.extract({known, page});
  known = static_cast<uint16_t>(room_bytes);
  if (node.empty()) {
    offered_.emplace(known, page);
  } else {
    node.value().first = known;
    offered_.insert(std::move(node));
  }
  largest_offer_bytes_ = offered_.rbegin()->first;
}

// The tightest fit, so that a small row does not take what a large one could use.
PageNo HeapSpace::TakeOffered(size_t needed_bytes) {
  if (largest_offer_bytes_ < needed_bytes) return PageNo{0};
  const ExclusiveGuard guard(offered_latch_, LockClass::kFreeSpace);
  const auto found = offered_.lower_bound({static_cast<uint16_t>(needed_bytes), PageNo{0}});
  if (found == offered_.end()) return PageNo{0};
  const PageNo page = offered_.extract(found).value().second;
  offered_bytes_[Raw(page)] = 0;
  largest_offer_bytes_ = offered_.empty() ? 0 : offered_.rbegin()->first;
  return page;
}

// Reading a whole heap before it may grow would stall the first insert. So the survey samples it,
// and each find pays for more reading: it goes on while about one page in a hundred has room.
PageNo HeapSpace::SurveyOldPages(BufferPool& pool, PageFile& file, size_t needed_bytes,
                                 const CompactionRules& rules) {
  const uint64_t run_count = (uint64_t{old_page_count_} - 1 + kRunPages - 1) / kRunPages;
  std::array<char, kPageBytes> copy;
  for (int read = 0; surveyed_runs_ < run_count; ++read) {
    if (read > 0) {
      if (survey_credit_ <= 0) break;
      --survey_credit_;
    }
    const uint64_t turn = surveyed_runs_++;
    if (turn >= run_count) break;
    const uint64_t first = 1 + kRunPages * ScatteredRun(turn, run_count, Raw(rules.started_at));
    for (uint64_t at = first; at < std::min<uint64_t>(first + kRunPages, old_page_count_); ++at) {
      MaybeYield();
      const PageNo page{static_cast<uint32_t>(at)};
      pool.CopyPage(file, page, copy.data());
      Offer(page, ReclaimableBytes(HeapPage(copy.data()), rules));
    }
    if (const PageNo page = TakeOffered(needed_bytes); page != PageNo{0}) {
      survey_credit_ = std::min(survey_credit_ + kRunsEarnedByFind, kMostSurveyCredit);
      return page;
    }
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
      Offer(spare, kEmptyPageBytes);
    }
    cursor.extent_pages = pages;
    cursor.extent_next = first;
    cursor.extent_end = first + pages;
  }
  return PageNo{cursor.extent_next++};
}

void HeapSpace::Advance(BufferPool& pool, PageFile& file, PageNo full, size_t needed_bytes,
                        const CompactionRules& rules) {
  Cursor& cursor = CurrentCursor();
  uint32_t expected = Raw(full);
  if (cursor.target != expected) return;
  PageNo page = TakeOffered(needed_bytes);
  if (page == PageNo{0}) page = SurveyOldPages(pool, file, needed_bytes, rules);
  size_t room_bytes = std::max(needed_bytes, kWorthwhileBytes);
  if (page == PageNo{0}) {
    room_bytes = kEmptyPageBytes;
    page = Extend(cursor, file);
    pool.Load(file, page, PageContents::kFresh);
  }
  if (!cursor.target.compare_exchange_strong(expected, Raw(page))) Offer(page, room_bytes);
}

}  // namespace throngdb::inline table_layer
