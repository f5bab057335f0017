#include "compiler/expressions.h"

#include <algorithm>

#include "binder/binder.h"
#include "binder/tree/walk.h"
#include "compiler/circumstances.h"
#include "planner/choose.h"

namespace throngdb::inline compiler_layer {
namespace {

ExpressionPlan PlanValues(PlanHost& host, FunctionRef<std::vector<Expr*>(binder::Binder&)> bind) {
  ExpressionPlan planned{.plan = std::make_unique<Plan>()};
  planner::Workspace work(host, *planned.plan, compiler::CircumstancesOf(host));
  binder::Binder binder(work);
  const std::vector<Expr*> values = bind(binder);
  binder.tables().DefineVirtualColumns();
  planned.is_volatile =
      std::ranges::any_of(values, [](Expr* value) { return binder::IsVolatile(value); });
  planned.values = planner::ReadyExpressions(work, values);
  return planned;
}

}  // namespace

ExpressionPlan PlanExpression(PlanHost& host, const ast::Expr& expression,
                              const ExpressionScope& scope) {
  return PlanValues(host, [&](binder::Binder& binder) {
    return std::vector{binder.stored().BindDefinition(expression, scope)};
  });
}

ExpressionPlan PlanExpression(PlanHost& host, const StoredSql& expression,
                              const ExpressionScope& scope) {
  return PlanValues(host, [&](binder::Binder& binder) {
    return std::vector{binder.stored().BindStored(expression, scope)};
  });
}

ExpressionPlan PlanDefault(PlanHost& host, const Table& table, int column) {
  return PlanValues(host, [&](binder::Binder& binder) {
    Expr* value = binder.tables().DefaultOf(table, column);
    return value != nullptr ? std::vector{value} : std::vector<Expr*>();
  });
}

ExpressionPlan PlanIndexKeys(PlanHost& host, const Table& table, const Index& index) {
  return PlanValues(host, [&](binder::Binder& binder) {
    IndexKeys bound = binder.tables().BindIndexKeys(
        index, table, binder.sources().NewTableSource(table)->row.first);
    if (bound.predicate != nullptr) bound.keys.push_back(bound.predicate);
    return bound.keys;
  });
}

}  // namespace throngdb::inline compiler_layer
