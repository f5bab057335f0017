#include "planner/statistics/evaluation_cost.h"

#include <algorithm>
#include <map>
#include <utility>

#include "planner/rewrite/folding.h"
#include "planner/statistics/estimator.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

// Starting a subquery costs more than calling a routine that declares no cost.
constexpr double kSubqueryStartCost = 400;
// A constant list of this many elements is searched, not read through.
constexpr double kSearchedElements = 9;

bool IsEquality(const Expr& expr) {
  return expr.kind == ExprKind::kCall && expr.function->comparison == Comparison::kEqual;
}

double CallCost(const Workspace& work, const Expr& call) {
  // PostgreSQL makes such a call while planning, so there it weighs nothing.
  if (call.function->volatility == Volatility::kImmutable &&
      std::ranges::all_of(call.args, IsConstant)) {
    return 0;
  }
  if (call.site->routine == oid::kNone) return call.function->cost;
  return work.CostOf(work.catalog().Get<Routine>(call.site->routine));
}

double SubqueryCost(const Workspace& work, const Subquery& subquery) {
  const double run = subquery.id >= 0 ? work.plan().subqueries[subquery.id]->cost : 0;
  if (IsCorrelated(work, *subquery.query)) return kSubqueryStartCost + run;
  const bool compares = subquery.kind == SubqueryKind::kAny || subquery.kind == SubqueryKind::kAll;
  return compares && subquery.hash_probe.empty() ? kSubqueryStartCost + run : 0;
}

// That takes no work here, but in PostgreSQL it is a call.
bool WidensNumber(const Workspace& work, const Expr& cast) {
  const Type& target = work.BaseTypeOf(cast.type);
  return target.category == TypeCategory::kNumeric &&
         work.BaseTypeOf(cast.args[0]->type).oid != target.oid;
}

// Leaves out the cost of its operands.
double OwnCost(const Workspace& work, const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::kCall:
    case ExprKind::kIsDistinct:
    case ExprKind::kNullIf:
      return CallCost(work, expr);
    case ExprKind::kAny:
    case ExprKind::kAll: {
      const double elements = ElementsOf(*expr.args[1]);
      return IsConstant(expr.args[1]) && elements >= kSearchedElements ? 2 : elements / 2;
    }
    case ExprKind::kGreatest:
    case ExprKind::kLeast:
    case ExprKind::kApplyTypmod:
    case ExprKind::kCheckDomain:
      return 1;
    case ExprKind::kRelabel:
      return WidensNumber(work, expr) ? 1 : 0;
    case ExprKind::kSubquery:
      return SubqueryCost(work, *expr.subquery);
    default:
      return 0;
  }
}

}  // namespace

double EvaluationCost(const Workspace& work, Expr* expr) {
  if (expr == nullptr || IsConstant(expr)) return 0;
  CheckStack();
  YieldPoint();
  double cost = OwnCost(work, *expr);
  for (Expr* arg : expr->args) cost += EvaluationCost(work, arg);
  return cost;
}

void OrderByCost(const Workspace& work, std::vector<Expr*>& conditions) {
  if (conditions.size() < 2) return;
  std::multimap<std::pair<double, bool>, Expr*> ranked;  // It keeps ties in order.
  for (Expr* condition : conditions) {
    const bool goes_last =
        IsEquality(*condition) && !IsLeakproof(condition) && !IsVolatile(condition);
    ranked.emplace(std::pair(EvaluationCost(work, condition), goes_last), condition);
  }
  conditions.clear();
  for (const auto& [rank, condition] : ranked) conditions.push_back(condition);
}

void TestSafePartsFirst(Expr& alternatives) {
  if (alternatives.kind != ExprKind::kOr || IsVolatile(&alternatives)) return;
  for (Expr* arm : alternatives.args) {
    if (arm->kind != ExprKind::kAnd) continue;
    PutLast(arm->args, [&](Expr* part) { return !IsLeakproof(part); });
  }
}

void PutLast(std::vector<Expr*>& conditions, FunctionRef<bool(Expr*)> waits) {
  std::vector<Expr*> last;
  std::ranges::copy_if(conditions, std::back_inserter(last), waits);
  std::erase_if(conditions, waits);
  conditions.insert(conditions.end(), last.begin(), last.end());
}

bool IsCorrelated(const Workspace& work, const Query& query) {
  bool found = false;
  Visit(query, [&](Expr& part) {
    const Source* source = part.kind == ExprKind::kSlot ? work.OriginOf(part.slot).source : nullptr;
    found = found || (source != nullptr && source->level < query.level);
    return !found;
  });
  return found;
}

}  // namespace throngdb::planner
