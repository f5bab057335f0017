#include "executor/expression/subquery.h"

#include <optional>
#include <string>
#include <vector>

#include "executor/expression/containers.h"
#include "executor/expression/evaluate.h"
#include "executor/expression/key_encoder.h"
#include "executor/operators/operator.h"
#include "executor/spill/key_table.h"
#include "executor/spill/row_store.h"
#include "types/arrays/array.h"
#include "types/records/record.h"

namespace throngdb::inline executor_layer {

class SubqueryRunner {
 public:
  SubqueryRunner(PlanFrame& frame, const Subquery& subquery)
      : frame_(frame),
        subquery_(subquery),
        root_(BuildOperator(frame, *frame.plan.subqueries[subquery.id])) {}
  virtual ~SubqueryRunner() = default;

  // New bytes of the result go to `arena`.
  virtual Value Run(const Expr& expr, Arena& arena) = 0;

 protected:
  PlanFrame& frame() const { return frame_; }
  const Subquery& subquery() const { return subquery_; }
  Operator& root() const { return root_; }

 private:
  PlanFrame& frame_;
  const Subquery& subquery_;
  Operator& root_;
};

namespace {

// EXISTS, ARRAY, and subqueries that give one value or row.
class ValueSubquery final : public SubqueryRunner {
 public:
  using SubqueryRunner::SubqueryRunner;

  Value Run(const Expr& expr, Arena& arena) override {
    if (frame().plan.subqueries[subquery().id]->correlated) return Compute(expr, arena);
    if (!result_.has_value()) result_ = Compute(expr, frame().arena);
    return *result_;
  }

 private:
  Value Compute(const Expr& expr, Arena& arena) {
    root().Start();
    if (subquery().kind == SubqueryKind::kExists) return Value::Bool(root().Next());
    if (subquery().kind == SubqueryKind::kArray) return CollectArray(expr, arena);
    if (!root().Next()) return Value::Null();
    const Value value = subquery().kind == SubqueryKind::kRow ? CopyRow(arena) : CopyColumn(arena);
    if (root().Next()) {
      throw Error(sqlstate::kCardinalityViolation,
                  "more than one row returned by a subquery used as an expression");
    }
    return value;
  }

  Value CopyColumn(Arena& arena) const { return arena.Copy(frame().slots[subquery().columns[0]]); }

  Value CopyRow(Arena& arena) const {
    std::vector<Field> fields;
    std::vector<Value> values;
    for (const Slot slot : subquery().columns) {
      const SlotType& type = frame().plan.slots[slot];
      fields.push_back(
          {fmt::format("f{}", fields.size() + 1), type.type, type.typmod, type.collation});
      values.push_back(frame().slots[slot]);
    }
    frame().context.arena = &arena;
    return MakeRecord(oid::kRecord, fields, values, frame().context);
  }

  Value CollectArray(const Expr& expr, Arena& arena) {
    constexpr size_t kFewElements = 16;
    RowArena bytes(arena);
    std::vector<Value> elements;
    elements.reserve(kFewElements);
    while (root().Next()) {
      elements.push_back(CopyColumn(bytes));
      RequireMemory(bytes.reserved_bytes() + elements.size() * sizeof(Value), "an array");
    }
    const Type& element = ElementTypeOf(frame().context, expr.type);
    const bool nested = frame().plan.slots[subquery().columns[0]].type == expr.type;
    if (!nested) return MakeArray(element, elements, arena);
    for (const Value array : elements) {
      if (array.is_null()) {
        throw Error(sqlstate::kNullValueNotAllowed, "cannot accumulate null arrays");
      }
      if (ArrayView(array).size() == 0) {
        throw Error(sqlstate::kArraySubscriptError, "cannot accumulate empty arrays");
      }
    }
    return StackArrays(element, elements, arena);
  }

  std::optional<Value> result_;
};

// ANY and ALL over rows that differ from one evaluation to the next.
class CorrelatedTest final : public SubqueryRunner {
 public:
  CorrelatedTest(PlanFrame& frame, const Subquery& subquery)
      : SubqueryRunner(frame, subquery), scratch_(frame.arena) {}

  Value Run(const Expr& expr, Arena& /*arena*/) override {
    Quantifier quantifier(subquery().kind == SubqueryKind::kAny);
    for (root().Start(); root().Next();) {
      scratch_.Reset();
      if (quantifier.Add(Evaluate(frame(), *expr.args[0], scratch_))) break;
    }
    return quantifier.result();
  }

 private:
  RowArena scratch_;
};

// ANY and ALL over rows that are read once, only as far as some test needs, and kept.
class KeptTest : public SubqueryRunner {
 public:
  KeptTest(PlanFrame& frame, const Subquery& subquery)
      : SubqueryRunner(frame, subquery),
        scratch_(frame.arena),
        rows_(frame.session.spill_space()),
        reader_(rows_) {}

  Value Run(const Expr& expr, Arena& /*arena*/) override {
    return TestEachRow([&] { return Evaluate(frame(), *expr.args[0], FreshScratch()); });
  }

 protected:
  bool NextOfSubquery() {
    if (!std::exchange(started_, true)) root().Start();
    return root().Next();
  }

  void KeepRow() { rows_.AppendPacked(frame().Save(subquery().columns, packing_)); }

  // The kept rows come first, so the subquery goes on with its last row back in the slots.
  template <typename RowTest>
  Value TestEachRow(RowTest test) {
    Quantifier quantifier(subquery().kind == SubqueryKind::kAny);
    for (uint64_t i = 0; i < rows_.size(); ++i) {
      YieldPoint();
      frame().Restore(subquery().columns, reader_.ReadPacked(i));
      if (quantifier.Add(test())) return quantifier.result();
    }
    while (NextOfSubquery()) {
      KeepRow();
      if (quantifier.Add(test())) break;
    }
    return quantifier.result();
  }

  Arena& FreshScratch() {
    scratch_.Reset();
    return scratch_;
  }

 private:
  RowArena scratch_;
  RowStore rows_;
  RowStore::Reader reader_;
  std::string packing_;
  bool started_ = false;
};

// IN. Where nulls meet several columns, only the rows themselves tell false from unknown.
class HashedTest final : public KeptTest {
 public:
  HashedTest(PlanFrame& frame, const Subquery& subquery)
      : KeptTest(frame, subquery),
        row_key_(frame, subquery.columns),
        probe_key_(frame, subquery.hash_probe),
        probe_(frame.arena.NewArray<Value>(subquery.hash_probe.size())) {}

 private:
  bool has_one_column() const { return subquery().columns.size() == 1; }

  void Keep() {
    if (!keys_.Insert(row_key_.Encode(FreshScratch()))) return;
    RequireMemory(keys_.memory_bytes(), "the rows of a subquery");
    has_null_ |= row_key_.has_null();
    if (!has_one_column()) KeepRow();
  }

  Value Run(const Expr& /*expr*/, Arena& /*arena*/) override {
    while (NextOfSubquery()) Keep();
    if (keys_.size() == 0) return Value::Bool(false);
    EvaluateAll(frame(), subquery().hash_probe, probe_.data(), FreshScratch());
    key_.clear();
    probe_key_.AppendTo(key_, probe_);
    if (!probe_key_.has_null()) {
      const bool found = keys_.Find(key_) != nullptr;
      if (found || !has_null_) return Value::Bool(found);
    }
    return has_one_column() ? Value::Null() : TestEachRow([this] { return EqualsProbe(); });
  }

  Value EqualsProbe() const {
    Value result = Value::Bool(true);
    for (size_t i = 0; i < probe_.size(); ++i) {
      const Value column = frame().slots[subquery().columns[i]];
      if (column.is_null() || probe_[i].is_null()) {
        result = Value::Null();
      } else if (OrderingOf(frame().context, subquery().hash_probe[i]->type)
                     .compare(probe_[i], column) != 0) {
        return Value::Bool(false);
      }
    }
    return result;
  }

  KeyEncoder row_key_;
  KeyEncoder probe_key_;
  std::span<Value> probe_;
  std::string key_;
  KeyTable keys_;
  bool has_null_ = false;
};

SubqueryRunner* MakeRunner(PlanFrame& frame, const Subquery& subquery) {
  if (subquery.kind != SubqueryKind::kAny && subquery.kind != SubqueryKind::kAll) {
    return frame.arena.New<ValueSubquery>(frame, subquery);
  }
  if (frame.plan.subqueries[subquery.id]->correlated)
    return frame.arena.New<CorrelatedTest>(frame, subquery);
  if (subquery.hash_probe.empty()) return frame.arena.New<KeptTest>(frame, subquery);
  return frame.arena.New<HashedTest>(frame, subquery);
}

}  // namespace

Value EvaluateSubquery(PlanFrame& frame, const Expr& expr) {
  const ArenaScope scope(frame.context);
  Arena& arena = *frame.context.arena;
  SubqueryRunner*& runner = frame.subqueries[expr.subquery->id];
  if (runner == nullptr) runner = MakeRunner(frame, *expr.subquery);
  return runner->Run(expr, arena);
}

}  // namespace throngdb::inline executor_layer
