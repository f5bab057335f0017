#pragma once

#include <span>

#include "executor/frame.h"
#include "types/core/value_order.h"

namespace throngdb::inline executor_layer {

// Sorts the array's elements that are not null, and drops the repeats.
std::span<Value> DistinctElements(Value array, const ValueOrder& order, Arena& arena);

// Answers IN and NOT IN by binary search, for a long list that is the same for every row.
class ElementSet {
 public:
  // `expr` is a kAny or kAll, and `array` its present list. Null if that is better read in full.
  static const ElementSet* Of(PlanFrame& frame, const Expr& expr, Value array);

  // The value of the expression.
  Value Test(Value left) const;

 private:
  const Expr* expr_ = nullptr;
  ElementSet* next_ = nullptr;
  int uses_until_sorting_ = 0;
  const Ordering* ordering_ = nullptr;  // Null until it is sorted.
  std::span<const Value> elements_;
  bool has_null_ = false;
};

}  // namespace throngdb::inline executor_layer
