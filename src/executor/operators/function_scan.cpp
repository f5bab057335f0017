// Set-returning functions, in FROM and in select lists.

#include <algorithm>
#include <vector>

#include "executor/expression/containers.h"
#include "executor/operators/builders.h"
#include "types/records/record.h"

namespace throngdb::inline executor_layer {
namespace {

// The rows of one call.
class CallRows {
 public:
  CallRows(PlanFrame& frame, const CallSource& source)
      : frame_(frame),
        source_(source),
        call_(*source.call),
        is_set_(call_.kind == ExprKind::kCall && call_.function->set != nullptr),
        row_(frame.arena.NewArray<Value>(
            is_set_ ? std::max<size_t>(1, call_.function->columns.size()) : 1)) {}

  // `arena` must last until the next start.
  void Start(Arena& arena) {
    ended_ = false;
    if (!is_set_) return;
    const std::span<Value> arguments = arena.NewArray<Value>(call_.args.size());
    ended_ = !EvaluateAll(frame_, call_.args, arguments.data(), arena) && call_.function->strict;
    if (!ended_) rows_ = call_.function->set({frame_.context, *call_.site, arguments});
  }

  // At the end, it sets the columns to null.
  bool Next(Arena& arena) {
    if (!Advance(arena)) {
      frame_.SetNull(source_.columns);
      return false;
    }
    const std::vector<Slot>& columns = source_.columns;
    if (row_.size() == 1 && source_.expand) {
      Expand(row_[0]);
    } else if (row_.size() > 1 && columns.size() == 1) {
      frame_.slots[columns[0]] = AsRecord();
    } else {
      for (size_t i = 0; i < columns.size(); ++i) frame_.slots[columns[i]] = row_[i];
    }
    return true;
  }

 private:
  bool Advance(Arena& arena) {
    if (ended_) return false;
    frame_.context.arena = &arena;
    if (is_set_) {
      ended_ = !rows_->Next(frame_.context, row_);
      return !ended_;
    }
    row_[0] = Evaluate(frame_, call_);
    ended_ = true;
    return true;
  }

  void Expand(Value record) {
    if (record.is_null()) {
      frame_.SetNull(source_.columns);
      return;
    }
    const RecordView fields(record);
    RequireDeclaredColumns(fields);
    for (size_t i = 0; i < source_.columns.size(); ++i)
      frame_.SetIfRead(source_.columns[i], fields[i]);
  }

  void RequireDeclaredColumns(const RecordView& fields) const {
    const bool is_named = call_.type != oid::kRecord;
    bool matches = is_named || fields.size() == source_.columns.size();
    for (size_t i = 0; matches && i < source_.columns.size(); ++i) {
      matches =
          (is_named && (fields[i].is_null() ||
                        frame_.plan.catalog.BaseTypeOf(call_.type).fields[i].type == oid::kNone)) ||
          HasFieldOfType(fields, i, frame_.plan.slots[source_.columns[i]].type);
    }
    if (matches) return;
    throw Error(sqlstate::kDatatypeMismatch,
                "function return row and query-specified return row do not match");
  }

  Value AsRecord() {
    if (fields_.empty()) {
      fields_ = call_.function->columns;
      if (call_.site->routine != oid::kNone)
        std::ranges::copy(call_.site->result_columns, fields_.begin());
      for (Field& field : fields_) {
        if (field.type != oid::kAnyElement) continue;
        field.type = ElementTypeOf(frame_.context, call_.site->argument_types[0]).oid;
      }
    }
    return MakeRecord(oid::kRecord, fields_, row_, frame_.context);
  }

  PlanFrame& frame_;
  const CallSource& source_;
  const Expr& call_;
  bool is_set_;
  std::span<Value> row_;
  std::vector<Field> fields_;
  RowSource* rows_ = nullptr;
  bool ended_ = true;
};

class FunctionScan final : public Operator {
 public:
  FunctionScan(PlanFrame& frame, const FunctionScanNode& node)
      : Operator(frame, node),
        ordinality_slot_(node.ordinality),
        input_(node.inputs.empty() ? nullptr : &BuildInput()),
        calls_(frame.arena.NewArray<CallRows*>(node.sources.size())),
        call_state_(frame.arena) {
    for (size_t i = 0; i < calls_.size(); ++i) {
      calls_[i] = frame.arena.New<CallRows>(frame, node.sources[i]);
    }
  }

 private:
  void Restart() override {
    calling_ = false;
    if (input_ != nullptr) {
      input_->Start();
    } else {
      StartCalls();
    }
  }

  void StartCalls() {
    call_state_.Reset();
    for (CallRows* call : calls_) call->Start(call_state_);
    ordinality_ = 0;
    calling_ = true;
  }

  bool Produce() override {
    while (!calling_ || !NextOfCalls()) {
      if (input_ == nullptr || !input_->Next()) return false;
      StartCalls();
    }
    frame().SetIfRead(ordinality_slot_, Value::Int(++ordinality_));
    return true;
  }

  bool NextOfCalls() {
    YieldPoint();
    bool any = false;
    for (CallRows* call : calls_) any |= call->Next(scratch());
    return any;
  }

  Slot ordinality_slot_;
  Operator* input_;
  std::span<CallRows*> calls_;
  RowArena call_state_;
  int64_t ordinality_ = 0;
  bool calling_ = false;
};

}  // namespace

Operator* BuildFunctionScan(PlanFrame& frame, const FunctionScanNode& node) {
  return frame.arena.New<FunctionScan>(frame, node);
}

}  // namespace throngdb::inline executor_layer
