#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/arena.h"
#include "base/value.h"
#include "binder/forward.h"
#include "planner/forward.h"
#include "transaction/snapshot.h"

namespace throngdb::inline executor_layer {

class StatementContext;
struct PlanFrame;
class Operator;

// One run of a plan, which gives its rows one at a time.
//
// Between calls it holds no latch and no fiber, so it can be suspended or dropped, and other
// statements may run. After an exception it may only be destroyed.
class Execution {
 public:
  // The caller has taken the plan's locks, and then the snapshot, with BeginCommand. The plan and
  // the parameters, with their bytes, must outlive the execution. So must `arena`, which holds all
  // of its state: reset it afterwards, on the same fiber, to free memory and spill files.
  // For EXPLAIN ANALYZE, `measurements` has an element for each node of the plan.
  Execution(StatementContext& session, const Plan& plan, std::span<const Value> parameters,
            Snapshot snapshot, Arena& arena, std::span<NodeMeasurement> measurements = {});
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;

  // False at the end, by when all writes are made and all immediate constraints are checked.
  // A plan that modifies rows must be run that far. One that returns no rows needs just one call.
  bool Next();

  // A value for each of the plan's columns, valid until the next call.
  std::span<const Value> row() const { return row_; }

  // For the command tag: the rows written by the main statement, or else those returned so far.
  uint64_t row_count() const;

 private:
  void Finish();

  Snapshot snapshot_;
  PlanFrame* frame_;
  Operator* root_ = nullptr;
  std::span<Value> row_;
  uint64_t rows_returned_ = 0;
  bool finished_ = false;
};

// A plan that only computes one value, and so needs neither a snapshot nor an Execution. It refers
// to the plan.
class PlainExpression {
 public:
  static std::optional<PlainExpression> Of(const Plan& plan);

  // The result may borrow from the plan and the parameters.
  Value Evaluate(StatementContext& session, std::span<const Value> parameters, Arena& arena) const;
  Oid type() const { return type_; }
  int32_t typmod() const { return typmod_; }

 private:
  explicit PlainExpression(const Plan& plan);

  // These are copies, so that the commonest evaluation reads nothing of the plan but its tree.
  const Plan* plan_;
  const Expr* tree_ = nullptr;  // Null if there is more than one assignment to make.
  size_t slot_count_;
  Oid type_;
  int32_t typmod_;
  bool has_demands_;
};

}  // namespace throngdb::inline executor_layer
