#include "executor/operators/search_finder.h"

#include <optional>
#include <utility>
#include <vector>

#include "executor/expression/evaluate.h"
#include "runtime/fibers/fiber.h"
#include "table/cursor.h"

namespace throngdb::inline executor_layer {
namespace {

class SearchFinder final : public RowFinder {
 public:
  SearchFinder(const FinderSetup& setup, const IndexProbe& probe, ServingIndex index)
      : setup_(setup),
        probe_(probe),
        scan_(setup.frame.transaction, setup.frame.snapshot, setup.table, index.file,
              setup.landing.target(), setup.arena) {}

  void Start(Arena& arena) override {
    search_ = MakeSearch(arena);
    std::optional<Ranges> chosen = Choose(search_);
    reads_all_ = !chosen;
    ranges_ = std::move(chosen).value_or(Ranges());
    next_range_ = 0;
    in_range_ = false;
    if (!reads_all_) return;
    if (heap_ == nullptr) heap_ = NewHeapFinder(setup_);
    heap_->Start(arena);
  }

  bool Next(Arena& scratch) override {
    while (reads_all_ ? heap_->Next(scratch) : NextEntry()) {
      // The entry may be that of another version, or of an earlier row.
      if (probe_.index.predicate == nullptr) return true;
      scratch.Reset();
      if (Holds(setup_.frame, probe_.index.predicate, scratch)) return true;
    }
    return false;
  }

  RowId row() const override { return reads_all_ ? heap_->row() : scan_.row(); }
  bool repeats() const override {
    return ranges_.size() > 1 || (ranges_.size() == 1 && ranges_[0]->high);
  }

 private:
  using Ranges = std::vector<const KeyRange*>;

  KeySearch MakeSearch(Arena& arena) const {
    const std::span<KeyCondition> conditions = arena.NewArray<KeyCondition>(probe_.searches.size());
    for (size_t i = 0; i < conditions.size(); ++i) {
      const IndexProbe::Search& search = probe_.searches[i];
      conditions[i] = {search.key, search.test, Evaluate(setup_.frame, *search.operand, arena)};
      if (conditions[i].operand.is_null()) return KeySearch::NoRow();
    }
    const Index& index = *probe_.index.index;
    return index.method->scheme->search_for(index.parts, conditions);
  }

  // Ranges that together have every row of the search. Nothing if only the table does.
  std::optional<Ranges> Choose(const KeySearch& search) {
    CheckStack();
    YieldPoint();
    return search.needs_all ? ChooseOne(search) : ChooseEach(search);
  }

  std::optional<Ranges> ChooseEach(const KeySearch& search) {
    Ranges all;
    for (const KeyRange& range : search.ranges) all.push_back(&range);
    for (const KeySearch& part : search.parts) {
      const std::optional<Ranges> own = Choose(part);
      if (!own) return std::nullopt;
      all.insert(all.end(), own->begin(), own->end());
    }
    return all;
  }

  std::optional<Ranges> ChooseOne(const KeySearch& search) {
    constexpr size_t kMostCompared = 16;
    std::vector<Ranges> candidates;
    for (const KeyRange& range : search.ranges) {
      if (candidates.size() == kMostCompared) break;
      candidates.push_back({&range});
    }
    for (const KeySearch& part : search.parts) {
      if (candidates.size() == kMostCompared) break;
      if (std::optional<Ranges> own = Choose(part)) candidates.push_back(std::move(*own));
    }
    if (candidates.empty()) return std::nullopt;
    if (candidates.size() == 1) return std::move(candidates[0]);
    // The limit grows until some candidate stays under it, so this costs a multiple of the rarest.
    for (uint64_t limit = 16;; limit *= 4) {
      for (Ranges& candidate : candidates) {
        if (TakesFewerSteps(candidate, limit)) return std::move(candidate);
      }
    }
  }

  // A step is a seek or a row.
  bool TakesFewerSteps(const Ranges& ranges, uint64_t limit) {
    uint64_t steps = ranges.size();
    for (const KeyRange* range : ranges) {
      if (steps >= limit) break;
      Seek(*range);
      while (steps < limit && scan_.Next()) ++steps;
    }
    return steps < limit;
  }

  bool NextEntry() {
    while (!in_range_ || !scan_.Next()) {
      in_range_ = next_range_ < ranges_.size();
      if (!in_range_) return false;
      Seek(*ranges_[next_range_++]);
    }
    setup_.landing.Land();
    return true;
  }

  void Seek(const KeyRange& range) {
    YieldPoint();
    scan_.Seek({range.low}, {range.high ? *range.high : range.low});
  }

  FinderSetup setup_;
  const IndexProbe& probe_;
  IndexScan scan_;
  RowFinder* heap_ = nullptr;
  KeySearch search_;
  Ranges ranges_;  // Of `search_`.
  size_t next_range_ = 0;
  bool in_range_ = false;
  bool reads_all_ = false;
};

}  // namespace

RowFinder* NewSearchFinder(const FinderSetup& setup, const IndexProbe& probe, ServingIndex index) {
  return setup.arena.New<SearchFinder>(setup, probe, index);
}

}  // namespace throngdb::inline executor_layer
