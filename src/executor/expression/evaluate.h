// Interprets expressions. A result may borrow from the slots that it was computed from.
#pragma once

#include <span>

#include "executor/frame.h"
#include "types/core/function.h"
#include "types/core/value_order.h"

namespace throngdb::inline executor_layer {

Value EvaluateCompound(PlanFrame& frame, const Expr& expr);

// New bytes go to the arena that the context points at.
inline Value Evaluate(PlanFrame& frame, const Expr& expr) {
  if (expr.kind == ExprKind::kSlot) return frame.slots[expr.slot];
  if (expr.kind == ExprKind::kConst) return expr.value;
  if (expr.kind == ExprKind::kParameter) return frame.parameters[expr.index];
  return EvaluateCompound(frame, expr);
}

// The rest leave the context pointing at `arena`.
inline Value Evaluate(PlanFrame& frame, const Expr& expr, Arena& arena) {
  frame.context.arena = &arena;
  return Evaluate(frame, expr);
}

inline bool IsTrue(Value value) { return !value.is_null() && value.AsBool(); }
inline bool IsFalse(Value value) { return !value.is_null() && !value.AsBool(); }

// An absent condition holds.
inline bool Holds(PlanFrame& frame, const Expr* condition, Arena& arena) {
  return condition == nullptr || IsTrue(Evaluate(frame, *condition, arena));
}

inline void Assign(PlanFrame& frame, std::span<const Assignment> assignments, Arena& arena) {
  for (const Assignment& assignment : assignments) {
    frame.slots[assignment.slot] = Evaluate(frame, *assignment.value, arena);
  }
}

// Fills `values`, one for each expression. False if any is null.
inline bool EvaluateAll(PlanFrame& frame, std::span<Expr* const> exprs, Value* values,
                        Arena& arena) {
  frame.context.arena = &arena;
  bool none_null = true;
  for (const Expr* expr : exprs) {
    *values = Evaluate(frame, *expr);
    none_null &= !values++->is_null();
  }
  return none_null;
}

// Folds booleans as SQL's three-valued OR, or AND, does.
class Quantifier {
 public:
  explicit Quantifier(bool any) : decisive_(any), result_(Value::Bool(!any)) {}

  // True once no further value can change the result.
  bool Add(Value truth) {
    const bool decides = !truth.is_null() && truth.AsBool() == decisive_;
    if (decides || truth.is_null()) result_ = truth;
    return decides;
  }
  Value result() const { return result_; }

 private:
  bool decisive_;
  Value result_;
};

}  // namespace throngdb::inline executor_layer
