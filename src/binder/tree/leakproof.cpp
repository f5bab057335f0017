#include "binder/tree/leakproof.h"

#include <algorithm>

#include "runtime/fibers/fiber.h"

namespace throngdb::binder {
namespace {

// It is computed before any row is read.
bool IsCastOfConstant(const Expr& expr) {
  return expr.kind == ExprKind::kCall && expr.syntax == Syntax::kImplicitCast &&
         expr.function->volatility == Volatility::kImmutable &&
         expr.args[0]->kind == ExprKind::kConst;
}

// Leaves its operands aside.
bool IsLeakproofStep(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::kCall:
    case ExprKind::kIsDistinct:
    case ExprKind::kAny:
    case ExprKind::kAll:
      return expr.function->leakproof;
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

bool IsLeakproof(Expr* expr) {
  CheckStack();
  if (expr->kind == ExprKind::kConst || IsCastOfConstant(*expr)) return true;
  return IsLeakproofStep(*expr) &&
         std::ranges::all_of(expr->args, [&](Expr* operand) { return IsLeakproof(operand); });
}

}  // namespace throngdb::binder
