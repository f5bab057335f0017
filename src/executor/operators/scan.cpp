// Reads stored tables, whole or through indexes.

#include <algorithm>

#include "base/bytes.h"
#include "executor/expression/element_set.h"
#include "executor/index_keys.h"
#include "executor/operators/builders.h"
#include "executor/row_evaluator.h"
#include "executor/spill/key_table.h"
#include "table/cursor.h"

namespace throngdb {
namespace {

RowTarget TargetOf(PlanFrame& frame, const ScanNode& node) {
  if (node.columns.empty()) return {};
  const size_t count = node.columns.back() + 1;
  RowTarget target{.values = frame.slots.subspan(node.row.first, count)};
  if (node.columns.size() < count) {
    const std::span<uint8_t> wanted = frame.arena.NewArray<uint8_t>(count);
    for (const int column : node.columns) wanted[column] = 1;
    target.wanted = wanted;
  }
  return target;
}

class SequentialScan final : public Operator {
 public:
  SequentialScan(PlanFrame& frame, const ScanNode& node)
      : Operator(frame, node),
        row_(node.row),
        table_(TableRefOf(*node.row.table, frame.arena)),
        scan_(frame.transaction, frame.snapshot, table_, TargetOf(frame, node), frame.arena) {}

 private:
  void Restart() override { scan_.Rewind(); }

  bool Produce() override {
    if (!scan_.Next()) return false;
    frame().SetId(row_, scan_.row());
    return true;
  }

  const TableRow& row_;
  TableRef table_;
  HeapScan scan_;
};

class RowIdScan final : public Operator {
 public:
  RowIdScan(PlanFrame& frame, const ScanNode& node)
      : Operator(frame, node),
        scan_(node),
        table_(TableRefOf(*node.row.table, frame.arena)),
        target_(TargetOf(frame, node)) {}

 private:
  void Restart() override { fetched_ = false; }
  bool Produce() override {
    if (std::exchange(fetched_, true)) return false;
    const Value id = Evaluate(frame(), *scan_.row_id, scratch());
    const auto row = static_cast<RowId>(id.AsInt());
    frame().SetId(scan_.row, row);
    return !id.is_null() &&
           FetchRow(frame().transaction, frame().snapshot, table_, row, target_, scratch());
  }

  const ScanNode& scan_;
  TableRef table_;
  RowTarget target_;
  bool fetched_ = false;
};

// Visits, in the index's order, the ranges of keys that one probe stands for.
class Prober {
 public:
  Prober(PlanFrame& frame, const IndexProbe& probe, const TableRef& table, RowTarget target)
      : frame_(frame),
        probe_(probe),
        index_(*probe.index.index),
        columns_(frame.arena.NewArray<Column>(probe.prefix.size())),
        scan_(frame.transaction, frame.snapshot, table, index_.file, target, frame.arena) {}

  // `arena` must last until the next start.
  void Start(Arena& arena) {
    // A snapshot older than its statement can see both a deleted row and its own replacement.
    one_row_per_range_ = index_.unique && !index_.deferrable &&
                         columns_.size() == index_.keys.size() && frame_.rechecks();
    state_ = EvaluatePrefix(arena) && EvaluateBound(probe_.lower, lower_, arena) &&
                     EvaluateBound(probe_.upper, upper_, arena)
                 ? State::kBeforeRange
                 : State::kEnded;
  }

  bool Next(Arena& scratch) {
    while (state_ != State::kEnded) {
      if (state_ == State::kBeforeRange) Seek();
      const bool found = NextInRange(scratch);
      state_ = found && !one_row_per_range_ ? State::kInRange : NextRange();
      if (found) return true;
    }
    return false;
  }

  RowId row() const { return scan_.row(); }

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
    const std::span<Value> elements = DistinctElements(array, *key.ordering, arena);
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

  void Seek() {
    std::string& keys = frame_.session.EmptyKeyBuffer();
    AppendPrefix(keys);
    if (probe_.lower.value == nullptr && probe_.upper.value == nullptr) {
      scan_.Seek({keys}, {keys}, probe_.backward);
      return;
    }
    AppendBound(keys, probe_.lower, lower_);
    const size_t split = keys.size();
    AppendPrefix(keys);
    AppendBound(keys, probe_.upper, upper_);
    const std::string_view both = keys;
    KeyBound low{both.substr(0, split), probe_.lower.value == nullptr || probe_.lower.inclusive};
    KeyBound high{both.substr(split), probe_.upper.value == nullptr || probe_.upper.inclusive};
    if (index_.keys[columns_.size()].descending) std::swap(low, high);
    scan_.Seek(low, high, probe_.backward);
  }

  bool NextInRange(Arena& scratch) {
    while (scan_.Next()) {
      if (!scan_.needs_key_check()) return true;
      scratch.Reset();
      const IndexEntry entry(frame_, probe_.index, scratch);
      if (entry.exists() && entry.Key() == scan_.key()) return true;
    }
    return false;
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
  const IndexProbe& probe_;
  const Index& index_;
  std::span<Column> columns_;
  Value lower_;
  Value upper_;
  IndexScan scan_;
  State state_ = State::kEnded;
  bool one_row_per_range_ = false;
};

class ProbingScan final : public Operator {
 public:
  ProbingScan(PlanFrame& frame, const ScanNode& node)
      : Operator(frame, node),
        row_(node.row),
        table_(TableRefOf(*node.row.table, frame.arena)),
        probe_values_(frame.arena),
        probers_(frame.arena.NewArray<Prober*>(node.probes.size())),
        seen_(node.probes.size() > 1 ? frame.arena.New<KeyTable>() : nullptr) {
    const RowTarget target = TargetOf(frame, node);
    for (size_t i = 0; i < probers_.size(); ++i) {
      probers_[i] = frame.arena.New<Prober>(frame, node.probes[i], table_, target);
    }
  }

 private:
  void Restart() override {
    probe_values_.Reset();
    for (Prober* prober : probers_) prober->Start(probe_values_);
    current_ = 0;
    if (seen_ != nullptr) seen_->Clear();
  }

  bool Produce() override {
    for (; current_ < probers_.size(); ++current_) {
      Prober& prober = *probers_[current_];
      while (prober.Next(scratch())) {
        const RowId id = prober.row();
        if (seen_ != nullptr && !IsFirstSight(id)) continue;
        frame().SetId(row_, id);
        return true;
      }
    }
    return false;
  }

  bool IsFirstSight(RowId id) {
    if (current_ + 1 == probers_.size()) return seen_->Find(BytesOf(id)) == nullptr;
    RequireMemory(seen_->memory_bytes(), "a scan of several indexes");
    return seen_->Insert(BytesOf(id));
  }

  const TableRow& row_;
  TableRef table_;
  RowArena probe_values_;
  std::span<Prober*> probers_;
  KeyTable* seen_;
  size_t current_ = 0;
};

}  // namespace

Operator* BuildScan(PlanFrame& frame, const ScanNode& node) {
  if (node.row_id != nullptr) return frame.arena.New<RowIdScan>(frame, node);
  if (node.probes.empty()) return frame.arena.New<SequentialScan>(frame, node);
  return frame.arena.New<ProbingScan>(frame, node);
}

}  // namespace throngdb
