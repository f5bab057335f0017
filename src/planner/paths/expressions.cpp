// Readies bound expressions for the executor.
#include <algorithm>

#include "planner/paths/chooser.h"
#include "planner/paths/nodes.h"
#include "planner/rewrite/folding.h"
#include "planner/rewrite/single_evaluation.h"
#include "planner/statistics/evaluation_cost.h"
#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"

namespace throngdb::planner {
namespace {

// `value` in the type of `expr`, which it replaces.
Expr* InPlaceOf(Workspace& work, const Expr& expr, Expr* value) {
  if (value->type == expr.type && value->typmod == expr.typmod &&
      value->collation == expr.collation) {
    return value;
  }
  Expr* relabelled = work.NewExpr(ExprKind::kRelabel, expr.type, {value});
  relabelled->typmod = expr.typmod;
  relabelled->collation = expr.collation;
  return Fold(work, relabelled);
}

// Appends what must all be true for `condition` to be true, or if `negated`, to be false.
void SplitThroughNegations(Workspace& work, Expr* condition, bool negated,
                           std::vector<Expr*>& conjuncts) {
  CheckStack();
  if (condition->kind == ExprKind::kNot) {
    SplitThroughNegations(work, condition->args[0], !negated, conjuncts);
  } else if (condition->kind == (negated ? ExprKind::kOr : ExprKind::kAnd)) {
    for (Expr* operand : condition->args) SplitThroughNegations(work, operand, negated, conjuncts);
  } else {
    conjuncts.push_back(negated ? Fold(work, work.Not(condition)) : condition);
  }
}

}  // namespace

Expr* Chooser::Simplify(Expr* expr) {
  if (expr == nullptr) return nullptr;
  CheckStack();
  YieldPoint();
  switch (expr->kind) {
    case ExprKind::kConst:
    case ExprKind::kParameter:
      return expr;
    case ExprKind::kSlot: {
      Expr* definition = work_.OriginOf(expr->slot).definition;
      return definition != nullptr ? Simplify(definition) : expr;
    }
    case ExprKind::kAggregate:
    case ExprKind::kWindow:
      return work_.Read(expr->slot);
    case ExprKind::kAnd:
    case ExprKind::kOr:
      return SimplifyConnective(*expr);
    case ExprKind::kCase:
      return SimplifyCase(*expr);
    case ExprKind::kCoalesce:
      return SimplifyCoalesce(*expr);
    case ExprKind::kLet:
      return SimplifyLet(*expr);
    case ExprKind::kSubquery:
      return SimplifySubquery(*expr);
    case ExprKind::kRowCompare:
      return SimplifyRowComparison(*expr);
    case ExprKind::kSetSubscript:
    case ExprKind::kSetField:
      if (Expr* once = AssignPartOnce(work_, *expr)) return Simplify(once);
      break;
    default:
      break;
  }
  Expr* copy = work_.New<Expr>(*expr);
  for (Expr*& arg : copy->args) arg = Simplify(arg);
  if (copy->kind == ExprKind::kCollate) copy->kind = ExprKind::kRelabel;
  if (copy->kind == ExprKind::kRelabel && copy->args[0]->type == copy->type &&
      copy->args[0]->collation == copy->collation) {
    return copy->args[0];
  }
  return Fold(work_, copy);
}

Expr* Chooser::SimplifyConnective(const Expr& expr) {
  const bool decisive = expr.kind == ExprKind::kOr;
  std::vector<Expr*> operands;
  for (Expr* arg : expr.args) {
    Expr* operand = Simplify(arg);
    // As in `$1 IS NULL OR a = $1`, which can use an index only once the first test is settled.
    if (decisive && operand->kind == ExprKind::kIsNull && !operand->by_field &&
        StripRelabels(operand->args[0])->kind == ExprKind::kParameter) {
      if (const std::optional<bool> is_null = estimator_.IsNull(*StripRelabels(operand->args[0]))) {
        operand = work_.Constant(oid::kBool, Value::Bool(*is_null));
      }
    }
    if (IsConstant(operand)) work_.Bake(*operand);
    if (IsConstant(operand) && !operand->value.is_null()) {
      if (operand->value.AsBool() == decisive) return operand;
    } else if (operand->kind == expr.kind && operand->name.empty()) {
      operands.insert(operands.end(), operand->args.begin(), operand->args.end());
    } else {
      operands.push_back(operand);
    }
  }
  if (operands.empty()) return work_.Constant(oid::kBool, Value::Bool(!decisive));
  if (std::ranges::all_of(operands, IsConstant)) return operands[0];
  return decisive ? work_.Or(std::move(operands)) : work_.And(std::move(operands));
}

// What a constant condition rules out is not folded, since that could fail.
Expr* Chooser::SimplifyCase(const Expr& expr) {
  Expr* choice = work_.New<Expr>(expr);
  choice->args.clear();
  Expr* otherwise = expr.args.back();
  for (size_t i = 0; i + 1 < expr.args.size(); i += 2) {
    Expr* condition = Simplify(expr.args[i]);
    if (!IsConstant(condition)) {
      choice->args.insert(choice->args.end(), {condition, Simplify(expr.args[i + 1])});
      continue;
    }
    work_.Bake(*condition);
    if (condition->value.Identical(Value::Bool(true))) {
      otherwise = expr.args[i + 1];
      break;
    }
  }
  choice->args.push_back(Simplify(otherwise));
  return choice->args.size() > 1 ? choice : InPlaceOf(work_, expr, choice->args[0]);
}

Expr* Chooser::SimplifyCoalesce(const Expr& expr) {
  Expr* first = work_.New<Expr>(expr);
  first->args.clear();
  for (Expr* arg : expr.args) {
    Expr* value = Simplify(arg);
    // A literal is never null, but what is computed from one may be.
    if (IsConstant(value) && !value->args.empty()) work_.Bake(*value);
    if (IsConstant(value) && value->value.is_null()) continue;
    first->args.push_back(value);
    if (IsConstant(value)) break;
  }
  if (first->args.empty()) return work_.Constant(expr.type, Value::Null());
  return first->args.size() > 1 ? first : InPlaceOf(work_, expr, first->args[0]);
}

Expr* Chooser::SimplifyLet(const Expr& expr) {
  Expr* value = Simplify(expr.args[0]);
  if (IsConstant(value) || value->kind == ExprKind::kSlot || value->kind == ExprKind::kParameter) {
    work_.Define(expr.slot, value);
    return Simplify(expr.args[1]);
  }
  Expr* let = work_.New<Expr>(expr);
  let->args = {value, Simplify(expr.args[1])};
  return let;
}

Expr* Chooser::SimplifyRowComparison(Expr& expr) {
  if (IsVolatile(&expr)) return Simplify(CompareFieldsOnce(work_, expr));
  // The name tells that the first operand bounds the first field.
  Expr* first = Simplify(expr.args[0]->args[0]);
  Expr* either = Simplify(expr.args[0]);
  if (either->kind == ExprKind::kOr && !IsConstant(first)) either->name = expr.name;
  return either;
}

// Drops what cannot change whether the query has a row. False if that leaves more than FROM and
// WHERE.
bool Chooser::ReduceToExistence(Query& query) {
  if (!work_.Allows(Rewrite::kReduceToExistence) || query.is_grouped() || query.returns_sets ||
      !query.window_calls.empty() || query.offset != nullptr || !query.locking.empty()) {
    return false;
  }
  if (query.limit != nullptr) {
    if (HasSubquery(query.limit)) return false;
    const Expr* limit = Simplify(query.limit);
    if (!IsConstant(limit)) return false;
    work_.Bake(*limit);
    if (!limit->value.is_null() && limit->value.AsInt() <= 0) return false;
  }
  query.limit = nullptr;
  query.with_ties = false;
  query.targets.clear();
  query.width = 0;
  query.distinct.clear();
  query.order_by.clear();
  query.windows.clear();
  return query.ctes.empty();
}

// Moves any casts of the columns into the subquery, so that its rows can be hashed as they are.
void Chooser::PrepareHashing(Subquery& subquery, Expr* test) {
  std::vector<Expr*> equalities;
  SplitConjuncts(test, equalities);
  if (equalities.size() != subquery.columns.size()) return;
  for (const Expr* equality : equalities) {
    if (equality->kind != ExprKind::kCall || equality->function->comparison != Comparison::kEqual ||
        equality->input_collation == kIndeterminateCollation) {
      return;
    }
  }
  std::vector<Assignment> casts;
  for (size_t i = 0; i < equalities.size(); ++i) {
    Expr*& column = equalities[i]->args[1];
    if (column->kind != ExprKind::kSlot) {
      casts.push_back({work_.NewSlotFor(*column), column});
      column = work_.Read(casts.back().slot);
    }
    subquery.columns[i] = column->slot;
    subquery.hash_probe.push_back(equalities[i]->args[0]);
  }
  PlanNode*& plan = work_.plan().subqueries[subquery.id];
  plan = AddProjection(work_, plan, std::move(casts));
}

// Several expressions may share a subquery, which is planned once.
Expr* Chooser::SimplifySubquery(const Expr& expr) {
  Subquery& subquery = *expr.subquery;
  if (const auto known = subqueries_.find(&subquery); known != subqueries_.end()) {
    return known->second;
  }
  Expr* copy = work_.New<Expr>(expr);
  for (Expr*& arg : copy->args) arg = Simplify(arg);
  if (subquery.kind == SubqueryKind::kExists) ReduceToExistence(*subquery.query);
  std::vector<Slot> columns = subquery.columns;
  PlanNode* plan = PlanQuery(*subquery.query, columns);
  subquery.id = static_cast<int>(work_.plan().subqueries.size());
  work_.plan().subqueries.push_back(plan);
  if (subquery.kind == SubqueryKind::kAny) PrepareHashing(subquery, copy->args[0]);
  subqueries_[&subquery] = copy;
  return copy;
}

std::vector<Expr*> Chooser::SimplifyAll(std::span<Expr* const> exprs) {
  std::vector<Expr*> simplified;
  simplified.reserve(exprs.size());
  for (Expr* expr : exprs) simplified.push_back(Simplify(expr));
  return simplified;
}

std::vector<SortKey> Chooser::SimplifyKeys(std::vector<SortKey> keys) {
  for (SortKey& key : keys) key.value = Simplify(key.value);
  return keys;
}

std::vector<Expr*> Chooser::SimplifyConditions(std::span<Expr* const> conditions) {
  std::vector<Expr*> conjuncts;
  if (Expr* all = Simplify(work_.And({conditions.begin(), conditions.end()}))) {
    SplitThroughNegations(work_, all, false, conjuncts);
  }
  for (Expr* conjunct : conjuncts) TestSafePartsFirst(*conjunct);
  const auto constant = std::ranges::find_if(conjuncts, IsConstant);
  if (constant == conjuncts.end()) return conjuncts;
  work_.Bake(**constant);
  if ((*constant)->value.Identical(Value::Bool(true))) return {};
  return {*constant};
}

IndexKeys Chooser::Simplify(IndexKeys index) {
  index.keys = SimplifyAll(index.keys);
  index.predicate = Simplify(index.predicate);
  return index;
}

}  // namespace throngdb::planner
