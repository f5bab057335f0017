#include "executor/expression/evaluate.h"

#include <array>

#include "executor/constraints/violations.h"
#include "executor/expression/containers.h"
#include "executor/expression/element_set.h"
#include "executor/expression/subquery.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/core/deferred.h"
#include "types/records/record.h"

namespace throngdb {
namespace {

constexpr size_t kLongListElements = 16;

Value Invoke(PlanFrame& frame, const Expr& expr, std::span<const Value> arguments) {
  return expr.function->scalar({frame.context, *expr.site, arguments});
}

Value CallBinary(PlanFrame& frame, const Expr& expr, Value left, Value right) {
  if ((left.is_null() || right.is_null()) && expr.function->strict) return Value::Null();
  const std::array arguments{left, right};
  return Invoke(frame, expr, arguments);
}

Value CallFunction(PlanFrame& frame, const Expr& expr) {
  const size_t count = expr.args.size();
  if (count == 2) {
    const Value left = Evaluate(frame, *expr.args[0]);
    return CallBinary(frame, expr, left, Evaluate(frame, *expr.args[1]));
  }
  Arena& arena = *frame.context.arena;
  std::array<Value, 3> few;
  Value* arguments = count <= few.size() ? few.data() : arena.NewArray<Value>(count).data();
  if (!EvaluateAll(frame, expr.args, arguments, arena) && expr.function->strict) {
    return Value::Null();
  }
  return Invoke(frame, expr, {arguments, count});
}

Value Connect(PlanFrame& frame, const Expr& expr) {
  Quantifier quantifier(expr.kind == ExprKind::kOr);
  for (const Expr* arg : expr.args) {
    if (quantifier.Add(Evaluate(frame, *arg))) break;
  }
  return quantifier.result();
}

Value Negate(Value truth) { return truth.is_null() ? truth : Value::Bool(!truth.AsBool()); }

Value TestNull(PlanFrame& frame, const Expr& expr) {
  const bool wants_null = expr.kind == ExprKind::kIsNull;
  const Value value = Evaluate(frame, *expr.args[0]);
  if (!expr.by_field || value.is_null()) return Value::Bool(value.is_null() == wants_null);
  for (const RecordField& field : ExpandRecord(value, frame.context)) {
    if (field.value.is_null() != wants_null) return Value::Bool(false);
  }
  return Value::Bool(true);
}

Value IsDistinct(PlanFrame& frame, const Expr& expr) {
  const Value left = Evaluate(frame, *expr.args[0]);
  const Value right = Evaluate(frame, *expr.args[1]);
  if (left.is_null() || right.is_null()) return Value::Bool(left.is_null() != right.is_null());
  return Negate(CallBinary(frame, expr, left, right));
}

Value NullIf(PlanFrame& frame, const Expr& expr) {
  const Value left = Evaluate(frame, *expr.args[0]);
  const Value right = Evaluate(frame, *expr.args[1]);
  return IsTrue(CallBinary(frame, expr, left, right)) ? Value::Null() : left;
}

Value Case(PlanFrame& frame, const Expr& expr) {
  for (size_t i = 0; i + 1 < expr.args.size(); i += 2) {
    if (IsTrue(Evaluate(frame, *expr.args[i]))) return Evaluate(frame, *expr.args[i + 1]);
  }
  return Evaluate(frame, *expr.args.back());
}

Value Coalesce(PlanFrame& frame, const Expr& expr) {
  for (const Expr* arg : expr.args) {
    const Value value = Evaluate(frame, *arg);
    if (!value.is_null()) return value;
  }
  return Value::Null();
}

Value Extreme(PlanFrame& frame, const Expr& expr) {
  const ValueOrder order(*frame.context.types, expr.type, expr.input_collation);
  Value best;
  for (const Expr* arg : expr.args) {
    const Value value = Evaluate(frame, *arg);
    if (value.is_null()) continue;
    if (best.is_null() || (expr.kind == ExprKind::kGreatest ? order.Compare(value, best) > 0
                                                            : order.Compare(value, best) < 0)) {
      best = value;
    }
  }
  return best;
}

Value QuantifyOverArray(PlanFrame& frame, const Expr& expr) {
  const Value left = Evaluate(frame, *expr.args[0]);
  const Value array = Evaluate(frame, *expr.args[1]);
  if (array.is_null()) return array;
  const ArrayView elements(array);
  if (elements.size() >= kLongListElements) {
    if (const ElementSet* set = ElementSet::Of(frame, expr, array)) return set->Test(left);
  }
  Quantifier quantifier(expr.kind == ExprKind::kAny);
  for (size_t i = 0; i < elements.size(); ++i) {
    if (quantifier.Add(CallBinary(frame, expr, left, elements[i]))) break;
    YieldPoint();
  }
  return quantifier.result();
}

Value ApplyTypmod(PlanFrame& frame, const Expr& expr) {
  const Value value = Evaluate(frame, *expr.args[0]);
  if (value.is_null()) return value;
  return frame.context.types->BaseTypeOf(expr.type).ApplyTypmod(
      value, expr.typmod, expr.syntax == Syntax::kExplicitCast, *frame.context.arena);
}

Value CheckDomain(PlanFrame& frame, const Expr& expr) {
  const Value value = Evaluate(frame, *expr.args[0]);
  if (expr.not_null && value.is_null()) throw DomainNullViolation(frame.session, expr.type);
  frame.SetIfRead(expr.slot, value);
  for (size_t i = 1; i < expr.args.size(); ++i) {
    if (IsFalse(Evaluate(frame, *expr.args[i]))) {
      throw DomainCheckViolation(frame.session, expr.type, expr.names[i - 1]);
    }
  }
  return value;
}

Value Defer(PlanFrame& frame, const Expr& expr) {
  const auto compute = [](void* in, const void* operand) {
    return Evaluate(*static_cast<PlanFrame*>(in), *static_cast<const Expr*>(operand));
  };
  return Deferred{compute, &frame, expr.args[0]}.ToValue(*frame.context.arena);
}

// Kept out of line, so that the commonest expressions do not pay for its stack frame.
[[gnu::noinline]] Value EvaluateSpecialForm(PlanFrame& frame, const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::kAnd:
    case ExprKind::kOr:
      return Connect(frame, expr);
    case ExprKind::kNot:
      return Negate(Evaluate(frame, *expr.args[0]));
    case ExprKind::kIsNull:
    case ExprKind::kIsNotNull:
      return TestNull(frame, expr);
    case ExprKind::kIsTrue:
      return Value::Bool(IsTrue(Evaluate(frame, *expr.args[0])));
    case ExprKind::kIsFalse:
      return Value::Bool(IsFalse(Evaluate(frame, *expr.args[0])));
    case ExprKind::kIsDistinct:
      return IsDistinct(frame, expr);
    case ExprKind::kNullIf:
      return NullIf(frame, expr);
    case ExprKind::kCase:
      return Case(frame, expr);
    case ExprKind::kCoalesce:
      return Coalesce(frame, expr);
    case ExprKind::kGreatest:
    case ExprKind::kLeast:
      return Extreme(frame, expr);
    case ExprKind::kAny:
    case ExprKind::kAll:
      return QuantifyOverArray(frame, expr);
    case ExprKind::kArray:
      return ConstructArray(frame, expr);
    case ExprKind::kRow:
      return ConstructRow(frame, expr);
    case ExprKind::kField:
      return ReadField(frame, expr);
    case ExprKind::kSubscript:
      return ReadSubscript(frame, expr);
    case ExprKind::kSetSubscript:
      return WriteSubscript(frame, expr);
    case ExprKind::kSetField:
      return WriteField(frame, expr);
    case ExprKind::kRelabel:
      return Evaluate(frame, *expr.args[0]);
    case ExprKind::kApplyTypmod:
      return ApplyTypmod(frame, expr);
    case ExprKind::kCheckDomain:
      return CheckDomain(frame, expr);
    case ExprKind::kLet:
      frame.slots[expr.slot] = Evaluate(frame, *expr.args[0]);
      return Evaluate(frame, *expr.args[1]);
    case ExprKind::kDeferred:
      return Defer(frame, expr);
    case ExprKind::kSubquery:
      return EvaluateSubquery(frame, expr);
    default:
      throw Error(sqlstate::kInternalError, "unplanned expression of kind {}",
                  static_cast<int>(expr.kind));
  }
}

}  // namespace

Value EvaluateCompound(PlanFrame& frame, const Expr& expr) {
  CheckStack();
  return expr.kind == ExprKind::kCall ? CallFunction(frame, expr)
                                      : EvaluateSpecialForm(frame, expr);
}

}  // namespace throngdb
