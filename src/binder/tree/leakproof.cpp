#include "binder/tree/leakproof.h"

#include <algorithm>

#include "catalog/routine.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::binder {
namespace {

bool IsLeakproofCall(const Workspace& work, const Expr& call) {
  if (call.site->routine != oid::kNone) {
    return work.catalog().Get<Routine>(call.site->routine).leakproof;
  }
  if (call.function->comparison == Comparison::kNone) return false;
  // Comparing two containers may fail on their contents.
  const Type& type = work.BaseTypeOf(call.args[0]->type);
  return !type.is_array() && !type.is_row();
}

// It is computed before any row is read.
bool IsCastOfConstant(const Expr& expr) {
  return expr.kind == ExprKind::kCall && expr.syntax == Syntax::kImplicitCast &&
         expr.function->volatility == Volatility::kImmutable &&
         expr.args[0]->kind == ExprKind::kConst;
}

// Leaves its operands aside.
bool IsLeakproofStep(const Workspace& work, const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::kCall:
    case ExprKind::kIsDistinct:
    case ExprKind::kAny:
    case ExprKind::kAll:
      return IsLeakproofCall(work, expr);
    case ExprKind::kArray:
      return !expr.nested;
    case ExprKind::kSlot:
    case ExprKind::kParameter:
    case ExprKind::kAnd:
    case ExprKind::kOr:
    case ExprKind::kNot:
    case ExprKind::kIsNull:
    case ExprKind::kIsNotNull:
    case ExprKind::kIsTrue:
    case ExprKind::kIsFalse:
    case ExprKind::kRelabel:
    case ExprKind::kCollate:
      return true;
    default:
      return false;
  }
}

}  // namespace

bool IsLeakproof(const Workspace& work, Expr* expr) {
  CheckStack();
  if (expr->kind == ExprKind::kConst || IsCastOfConstant(*expr)) return true;
  return IsLeakproofStep(work, *expr) &&
         std::ranges::all_of(expr->args, [&](Expr* operand) { return IsLeakproof(work, operand); });
}

}  // namespace throngdb::binder
