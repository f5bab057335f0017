#include "planner/rewrite/folding.h"

#include <algorithm>
#include <optional>

#include "types/arrays/array.h"
#include "types/resolution/resolution.h"
#include "types/time/moments.h"

namespace throngdb::planner {
namespace {

std::optional<Value> ComputeFrom(Workspace& work, const Expr& expr, std::span<const Value> args) {
  Arena& arena = work.plan().arena;
  switch (expr.kind) {
    case ExprKind::kCall:
      // A user's function runs statements, and whoever runs the plan may have no right to call it.
      if (expr.function->scalar == nullptr || expr.function->volatility != Volatility::kImmutable ||
          expr.site->routine != oid::kNone) {
        return std::nullopt;
      }
      return expr.function->scalar({work.context(), *expr.site, args});
    case ExprKind::kRelabel:
      return args[0];
    case ExprKind::kApplyTypmod:
      if (args[0].is_null()) return args[0];
      return work.BaseTypeOf(expr.type).ApplyTypmod(args[0], expr.typmod,
                                                    expr.syntax == Syntax::kExplicitCast, arena);
    case ExprKind::kArray: {
      const Type& element = work.TypeOf(work.BaseTypeOf(expr.type).element);
      return expr.nested ? StackArrays(element, args, arena) : MakeArray(element, args, arena);
    }
    case ExprKind::kNot:
      return args[0].is_null() ? args[0] : Value::Bool(!args[0].AsBool());
    case ExprKind::kIsNull:
    case ExprKind::kIsNotNull:
      if (expr.by_field) return std::nullopt;
      return Value::Bool(args[0].is_null() == (expr.kind == ExprKind::kIsNull));
    case ExprKind::kIsTrue:
    case ExprKind::kIsFalse:
      return Value::Bool(args[0].Identical(Value::Bool(expr.kind == ExprKind::kIsTrue)));
    case ExprKind::kIsDistinct:
    case ExprKind::kNullIf: {
      const bool has_null = args[0].is_null() || args[1].is_null();
      if (expr.function->volatility != Volatility::kImmutable) return std::nullopt;
      const bool same = has_null
                            ? args[0].is_null() == args[1].is_null()
                            : expr.function->scalar({work.context(), *expr.site, args}).AsBool();
      if (expr.kind == ExprKind::kIsDistinct) return Value::Bool(!same);
      return same ? Value::Null() : args[0];
    }
    default:
      return std::nullopt;
  }
}

Expr* ConstantLike(Workspace& work, const Expr& expr, Value value) {
  Expr* constant = work.Constant(expr.type, value);
  constant->typmod = expr.typmod;
  constant->collation = expr.collation;
  return constant;
}

// Turns a comparison of two kinds of moment into one within a single type.
void AlignMoments(Workspace& work, Expr& test) {
  const bool quantified = test.kind == ExprKind::kAny || test.kind == ExprKind::kAll;
  if ((test.kind != ExprKind::kCall && !quantified) || test.function == nullptr) return;
  const Oid wider = ComparedMomentType(*test.function);
  if (wider == oid::kNone) return;
  const size_t side = test.function->parameters[0].type == wider ? 1 : 0;
  const Oid result = quantified && side == 1 ? work.TypeOf(wider).array : wider;
  Expr* widened = work.Call(WideningToCompare(wider), result, {test.args[side]});
  widened->syntax = Syntax::kImplicitCast;
  test.args[side] = Fold(work, widened);
  const Context& context = work.context();
  const ResolvedCall within =
      ResolveOperator(*context.registry, *context.types, test.function->name, wider, wider);
  const Oid types[] = {wider, wider};
  work.SetFunction(test, *within.function, types);
}

}  // namespace

bool IsConstant(const Expr* expr) { return expr != nullptr && expr->kind == ExprKind::kConst; }

Expr* Fold(Workspace& work, Expr* expr) {
  if (!work.Allows(Rewrite::kFoldConstants)) return expr;
  AlignMoments(work, *expr);
  if (expr->kind == ExprKind::kCall && expr->function->strict &&
      expr->function->scalar != nullptr) {
    for (const Expr* arg : expr->args) {
      if (!IsConstant(arg) || !arg->value.is_null()) continue;
      work.Bake(*arg);
      return ConstantLike(work, *expr, Value::Null());
    }
  }
  if (!std::ranges::all_of(expr->args, IsConstant)) return expr;
  std::vector<Value> args;
  bool from_literals = false;
  for (const Expr* arg : expr->args) {
    args.push_back(arg->value);
    from_literals = from_literals || arg->literal >= 0 || !arg->args.empty();
  }
  const std::optional<Value> value = ComputeFrom(work, *expr, args);
  if (!value) return expr;
  Expr* constant = ConstantLike(work, *expr, *value);
  if (from_literals) constant->args = {expr};
  return constant;
}

}  // namespace throngdb::planner
