// Operators that hand on their input's rows in order.

#include <string>

#include "executor/expression/key_encoder.h"
#include "executor/operators/builders.h"
#include "executor/spill/row_store.h"

namespace throngdb::inline executor_layer {
namespace {

class Project final : public Operator {
 public:
  Project(PlanFrame& frame, const ProjectNode& node)
      : Operator(frame, node), assignments_(node.assignments), input_(BuildInput()) {}

  void WillRead(uint64_t rows) override {
    if (node().filter == nullptr) input_.WillRead(rows);
  }

 private:
  void Restart() override { input_.Start(); }

  bool Produce() override {
    if (!input_.Next()) return false;
    Assign(frame(), assignments_, scratch());
    return true;
  }

  std::span<const Assignment> assignments_;
  Operator& input_;
};

class Limit final : public Operator {
 public:
  Limit(PlanFrame& frame, const LimitNode& node)
      : Operator(frame, node), limit_(node), input_(BuildInput()), tie_key_(frame, node.ties) {}

 private:
  void Restart() override {
    to_skip_ = Count(limit_.offset, 0, sqlstate::kInvalidRowCountInResultOffsetClause, "OFFSET");
    left_ = Count(limit_.count, INT64_MAX, sqlstate::kInvalidRowCountInLimitClause, "LIMIT");
    takes_ties_ = !limit_.ties.empty() && left_ > 0;
    if (left_ == 0) return;
    if (!takes_ties_) input_.WillRead(to_skip_ + left_);
    input_.Start();
  }

  uint64_t Count(const Expr* expr, uint64_t otherwise, SqlState negative, const char* clause) {
    const Value value = expr != nullptr ? Evaluate(frame(), *expr, scratch()) : Value::Null();
    if (value.is_null()) return otherwise;
    if (value.AsInt() < 0) throw Error(negative, "{} must not be negative", clause);
    return value.AsInt();
  }

  bool Produce() override {
    if (left_ == 0) return takes_ties_ && input_.Next() && tie_key_.Encode(scratch()) == last_key_;
    for (; to_skip_ > 0; --to_skip_) {
      if (!input_.Next()) return false;
    }
    if (!input_.Next()) return false;
    if (--left_ == 0 && takes_ties_) last_key_ = tie_key_.Encode(scratch());
    return true;
  }

  const LimitNode& limit_;
  Operator& input_;
  KeyEncoder tie_key_;
  std::string last_key_;
  uint64_t to_skip_ = 0;
  uint64_t left_ = 0;
  bool takes_ties_ = false;
};

// Reads its input only as far as it is read itself.
class Materialize final : public Operator {
 public:
  Materialize(PlanFrame& frame, const PlanNode& node)
      : Operator(frame, node),
        input_(BuildInput()),
        outputs_(input_.node().outputs),
        last_row_(frame.arena.NewArray<Value>(outputs_.size())),
        rows_(frame.session.spill_space()),
        reader_(rows_) {}

 private:
  void Restart() override {
    next_ = 0;
    if (std::exchange(started_, true) && !input_.node().correlated) return;
    rows_.Clear();
    input_.Start();
    SetRowAside();
  }

  bool Produce() override {
    if (next_ == rows_.size()) return Pull();
    YieldPoint();
    frame().Restore(outputs_, reader_.ReadPacked(next_++));
    return true;
  }

  bool Pull() {
    for (size_t i = 0; i < outputs_.size(); ++i) frame().slots[outputs_[i]] = last_row_[i];
    if (!input_.Next()) return false;
    SetRowAside();
    rows_.AppendPacked(frame().Save(outputs_, packing_));
    ++next_;
    return true;
  }

  // The input must find its slots as it left them.
  void SetRowAside() {
    for (size_t i = 0; i < outputs_.size(); ++i) last_row_[i] = frame().slots[outputs_[i]];
  }

  Operator& input_;
  std::span<const Slot> outputs_;
  std::span<Value> last_row_;
  RowStore rows_;
  RowStore::Reader reader_;
  std::string packing_;
  uint64_t next_ = 0;
  bool started_ = false;
};

}  // namespace

Operator* BuildProject(PlanFrame& frame, const ProjectNode& node) {
  return frame.arena.New<Project>(frame, node);
}

Operator* BuildLimit(PlanFrame& frame, const LimitNode& node) {
  return frame.arena.New<Limit>(frame, node);
}

Operator* BuildMaterialize(PlanFrame& frame, const PlanNode& node) {
  return frame.arena.New<Materialize>(frame, node);
}

}  // namespace throngdb::inline executor_layer
