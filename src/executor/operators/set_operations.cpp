// UNION, INTERSECT, EXCEPT and recursion.

#include <algorithm>
#include <array>
#include <string>

#include "executor/expression/key_encoder.h"
#include "executor/operators/builders.h"
#include "executor/spill/key_table.h"
#include "executor/spill/row_store.h"
#include "executor/spill/sorter.h"

namespace throngdb::inline executor_layer {
namespace {

class SetOperator : public Operator {
 public:
  SetOperator(PlanFrame& frame, const SetNode& node)
      : Operator(frame, node),
        set_(node),
        inputs_(frame.arena.NewArray<Operator*>(node.inputs.size())) {
    for (size_t i = 0; i < inputs_.size(); ++i) inputs_[i] = &BuildInput(i);
  }

 protected:
  const SetNode& set() const { return set_; }
  void StartInput(size_t input) { inputs_[input]->Start(); }

  // Copies the input's next row to the node's columns.
  bool NextOf(size_t input) {
    if (!inputs_[input]->Next()) return false;
    const std::span<Value> slots = frame().slots;
    const std::vector<Slot>& from = set_.input_columns[input];
    for (size_t i = 0; i < from.size(); ++i) slots[set_.columns[i]] = slots[from[i]];
    return true;
  }

 private:
  const SetNode& set_;
  std::span<Operator*> inputs_;
};

class Append final : public SetOperator {
 public:
  using SetOperator::SetOperator;

 private:
  void Restart() override {
    current_ = 0;
    StartInput(0);
  }

  bool Produce() override {
    while (!NextOf(current_)) {
      if (++current_ == set().inputs.size()) return false;
      StartInput(current_);
    }
    return true;
  }

  size_t current_ = 0;
};

// Sorts both inputs together, and counts each run of equal rows. A record's payload is the packed
// row, then the number of its input.
class IntersectOrExcept final : public SetOperator {
 public:
  IntersectOrExcept(PlanFrame& frame, const SetNode& node)
      : SetOperator(frame, node), key_(frame, node.columns), sorter_(frame.session.spill_space()) {}

 private:
  void Restart() override {
    sorter_.Clear();
    std::string packing;
    for (size_t input = 0; input < 2; ++input) {
      for (StartInput(input); NextOf(input);) {
        row_ = frame().Save(set().columns, packing);
        row_.push_back(static_cast<char>(input));
        sorter_.Add(key_.Encode(scratch()), row_);
      }
    }
    sorter_.Finish();
    has_record_ = sorter_.Next();
    copies_ = 0;
  }

  bool Produce() override {
    while (copies_ == 0) {
      if (!has_record_) return false;
      copies_ = CountNextRun();
    }
    YieldPoint();
    --copies_;
    frame().Restore(set().columns, row_.data());
    return true;
  }

  uint64_t CountNextRun() {
    run_key_ = sorter_.key();
    row_ = sorter_.payload();
    uint64_t left = 0;
    uint64_t right = 0;
    for (; has_record_ && sorter_.key() == run_key_; has_record_ = sorter_.Next()) {
      ++(sorter_.payload().back() == 0 ? left : right);
    }
    if (!set().all) left = std::min<uint64_t>(left, 1);
    const uint64_t common = std::min(left, right);
    return set().except ? left - common : common;
  }

  KeyEncoder key_;
  Sorter sorter_;
  std::string run_key_;
  std::string row_;
  uint64_t copies_ = 0;
  bool has_record_ = false;
};

class RecursiveUnion final : public SetOperator {
 public:
  RecursiveUnion(PlanFrame& frame, const SetNode& node)
      : SetOperator(frame, node),
        key_(frame, node.all ? std::span<const Slot>() : node.columns),
        rounds_{RowStore(frame.session.spill_space()), RowStore(frame.session.spill_space())} {
    if (frame.work_tables.empty()) {
      frame.work_tables = frame.arena.NewArray<const RowStore*>(frame.plan.node_count);
    }
  }

 private:
  void Restart() override {
    seen_.Clear();
    rounds_[filling_].Clear();
    input_ = 0;
    StartInput(input_);
  }

  bool Produce() override {
    while (true) {
      while (NextOf(input_)) {
        if (!set().all && !seen_.Insert(key_.Encode(scratch()))) continue;
        RequireMemory(seen_.memory_bytes(), "the distinct rows of a recursive query");
        rounds_[filling_].AppendPacked(frame().Save(set().columns, packing_));
        return true;
      }
      if (rounds_[filling_].size() == 0) return false;
      frame().work_tables[set().id] = &rounds_[filling_];
      filling_ = 1 - filling_;
      rounds_[filling_].Clear();
      input_ = 1;
      StartInput(input_);
    }
  }

  KeyEncoder key_;
  KeyTable seen_;
  std::array<RowStore, 2> rounds_;
  std::string packing_;
  size_t filling_ = 0;
  size_t input_ = 0;
};

class WorkTableScan final : public Operator {
 public:
  WorkTableScan(PlanFrame& frame, const CteScanNode& node) : Operator(frame, node), scan_(node) {}

 private:
  void Restart() override {
    rows_ = frame().work_tables[scan_.recursion->id];
    reader_ = RowStore::Reader(*rows_);
    next_ = 0;
  }

  bool Produce() override {
    if (next_ == rows_->size()) return false;
    YieldPoint();
    frame().Restore(scan_.columns, reader_.ReadPacked(next_++));
    return true;
  }

  const CteScanNode& scan_;
  const RowStore* rows_ = nullptr;
  RowStore::Reader reader_;
  uint64_t next_ = 0;
};

}  // namespace

Operator* BuildAppend(PlanFrame& frame, const SetNode& node) {
  return frame.arena.New<Append>(frame, node);
}

Operator* BuildSetOperation(PlanFrame& frame, const SetNode& node) {
  return frame.arena.New<IntersectOrExcept>(frame, node);
}

Operator* BuildRecursiveUnion(PlanFrame& frame, const SetNode& node) {
  return frame.arena.New<RecursiveUnion>(frame, node);
}

Operator* BuildWorkTableScan(PlanFrame& frame, const CteScanNode& node) {
  return frame.arena.New<WorkTableScan>(frame, node);
}

}  // namespace throngdb::inline executor_layer
