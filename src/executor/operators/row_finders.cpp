#include "executor/operators/row_finders.h"

#include <algorithm>
#include <utility>

#include "base/bytes.h"
#include "executor/expression/element_set.h"
#include "executor/expression/evaluate.h"
#include "executor/index_keys.h"
#include "executor/operators/search_finder.h"
#include "executor/spill/key_table.h"
#include "executor/spill/spill_file.h"
#include "table/cursor.h"

namespace throngdb::inline executor_layer {
namespace {

class HeapFinder final : public RowFinder {
 public:
  explicit HeapFinder(const FinderSetup& setup)
      : landing_(setup.landing),
        scan_(setup.frame.transaction, setup.frame.snapshot, setup.table, landing_.target(),
              setup.arena, PageOrderFor(setup.frame.plan, setup.definition)) {}

  void Start(Arena& /*arena*/) override { scan_.Rewind(); }
  bool Next(Arena& /*scratch*/) override {
    if (!scan_.Next()) return false;
    landing_.Land();
    return true;
  }
  RowId row() const override { return scan_.row(); }

 private:
  const RowLanding& landing_;
  HeapScan scan_;
};

// Visits, in the index's order, the ranges of keys that one probe stands for.
class Prober final : public RowFinder {
 public:
  Prober(const FinderSetup& setup, const IndexProbe& probe, ServingIndex index)
      : frame_(setup.frame),
        landing_(setup.landing),
        probe_(probe),
        index_(*probe.index.index),
        is_always_unique_(index.is_always_unique),
        is_computed_(IsComputed(probe.index)),
        columns_(setup.arena.NewArray<Column>(probe.prefix.size())),
        scan_(frame_.transaction, frame_.snapshot, setup.table, index.file, landing_.target(),
              setup.arena) {}

  void Start(Arena& arena) override {
    if (strays_ != nullptr) strays_->Clear();
    // A snapshot older than its statement can see both a deleted row and its own replacement.
    one_row_per_range_ =
        is_always_unique_ && columns_.size() == index_.keys.size() && frame_.rechecks();
    state_ = EvaluatePrefix(arena) && EvaluateBound(probe_.lower, lower_, arena) &&
                     EvaluateBound(probe_.upper, upper_, arena)
                 ? State::kBeforeRange
                 : State::kEnded;
  }

  bool Next(Arena& scratch) override {
    while (state_ != State::kEnded) {
      if (state_ == State::kBeforeRange) Seek();
      const bool found = NextInRange(scratch);
      state_ = found && !one_row_per_range_ ? State::kInRange : NextRange();
      if (found) return true;
    }
    return false;
  }

  RowId row() const override { return scan_.row(); }

 private:
  enum class State : uint8_t { kBeforeRange, kInRange, kEnded };

  struct Column {
    Value value;
    std::span<const Value> choices;  // For kAnyOf, in the order of the scan.
    size_t chosen = 0;
  };

  // These return false if nothing can match.
  bool EvaluatePrefix(Arena& arena) {
    for (size_t i = 0; i < columns_.size(); ++i) {
      const KeyMatch& match = probe_.prefix[i];
      Column& column = columns_[i] = {};
      if (match.kind == KeyMatch::Kind::kIsNull) {
        one_row_per_range_ = false;
        continue;
      }
      column.value = Evaluate(frame_, *match.value, arena);
      if (column.value.is_null()) return false;
      if (match.kind == KeyMatch::Kind::kEqual) continue;
      column.choices = SortedElements(column.value, index_.keys[i], arena);
      if (column.choices.empty()) return false;
      column.value = column.choices.front();
    }
    return true;
  }

  bool EvaluateBound(const ProbeBound& bound, Value& value, Arena& arena) {
    if (bound.value == nullptr) return true;
    value = Evaluate(frame_, *bound.value, arena);
    return !value.is_null();
  }

  std::span<const Value> SortedElements(Value array, const KeyColumn& key, Arena& arena) const {
    const std::span<Value> elements = DistinctElements(array, key.order, arena);
    if (key.descending != probe_.backward) std::ranges::reverse(elements);
    return elements;
  }

  void AppendPrefix(std::string& key) const {
    for (size_t i = 0; i < columns_.size(); ++i) index_.keys[i].AppendTo(key, columns_[i].value);
  }

  void AppendBound(std::string& key, const ProbeBound& bound, Value value) const {
    if (bound.value == nullptr) {
      key.push_back(KeyColumn::kNotNullMarker);
    } else {
      index_.keys[columns_.size()].AppendTo(key, value);
    }
  }

  // The ends lie in the session's key buffer.
  std::pair<KeyBound, KeyBound> CurrentRange() const {
    std::string& keys = frame_.session.EmptyKeyBuffer();
    AppendPrefix(keys);
    if (probe_.lower.value == nullptr && probe_.upper.value == nullptr) return {{keys}, {keys}};
    AppendBound(keys, probe_.lower, lower_);
    const size_t split = keys.size();
    AppendPrefix(keys);
    AppendBound(keys, probe_.upper, upper_);
    const std::string_view both = keys;
    KeyBound low{both.substr(0, split), probe_.lower.value == nullptr || probe_.lower.inclusive};
    KeyBound high{both.substr(split), probe_.upper.value == nullptr || probe_.upper.inclusive};
    if (index_.keys[columns_.size()].descending) std::swap(low, high);
    return {low, high};
  }

  void Seek() {
    const auto [low, high] = CurrentRange();
    scan_.Seek(low, high, probe_.backward);
  }

  bool NextInRange(Arena& scratch) {
    while (scan_.Next()) {
      landing_.Land();
      if (!is_computed_ && !scan_.needs_key_check()) return true;
      scratch.Reset();
      const IndexedValues entry(frame_, probe_.index, scratch);
      if (!entry.exists()) continue;
      const std::string_view key = entry.Key();
      if (key == scan_.key() || (is_computed_ && IsStray(scratch.Copy(key)))) return true;
    }
    return false;
  }

  // A function that gives another key than when the row was written has left the row with no entry
  // for this one. It counts all the same, once, if it belongs in the range.
  bool IsStray(std::string_view key) {
    const auto [low, high] = CurrentRange();
    const bool is_above = key.starts_with(low.prefix) ? low.inclusive : key > low.prefix;
    const bool is_below = key.starts_with(high.prefix) ? high.inclusive : key < high.prefix;
    if (!is_above || !is_below || scan_.HasEntry(key)) return false;
    if (strays_ == nullptr) strays_ = frame_.arena.New<KeyTable>();
    RequireMemory(strays_->memory_bytes(), "a scan of an index that needs REINDEX");
    return strays_->Insert(BytesOf(scan_.row()));
  }

  // Counts through the columns' choices, the last column's fastest.
  State NextRange() {
    for (size_t i = columns_.size(); i-- > 0;) {
      Column& column = columns_[i];
      if (column.choices.empty()) continue;
      column.chosen = (column.chosen + 1) % column.choices.size();
      column.value = column.choices[column.chosen];
      if (column.chosen != 0) return State::kBeforeRange;
    }
    return State::kEnded;
  }

  PlanFrame& frame_;
  const RowLanding& landing_;
  const IndexProbe& probe_;
  const Index& index_;
  bool is_always_unique_;
  bool is_computed_;
  std::span<Column> columns_;
  Value lower_;
  Value upper_;
  IndexScan scan_;
  State state_ = State::kEnded;
  bool one_row_per_range_ = false;
  KeyTable* strays_ = nullptr;
};

}  // namespace

RowFinder* NewHeapFinder(const FinderSetup& setup) { return setup.arena.New<HeapFinder>(setup); }

RowFinder* NewIndexFinder(const FinderSetup& setup, const IndexProbe& probe, ServingIndex index) {
  if (!probe.searches.empty()) return NewSearchFinder(setup, probe, index);
  return setup.arena.New<Prober>(setup, probe, index);
}

}  // namespace throngdb::inline executor_layer
