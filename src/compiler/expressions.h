// Plans for expressions that stand outside a query.
#pragma once

#include <memory>
#include <vector>

#include "binder/definitions.h"
#include "planner/planner.h"

namespace throngdb::inline compiler_layer {

// Store a row of the table, if any, in slots 0 to n - 1,
// or a domain's VALUE in slot 0. The plan has no root and no prelude.
struct ExpressionPlan {
  std::unique_ptr<Plan> plan;
  std::vector<Expr*> values;
  bool is_volatile = false;
};
ExpressionPlan PlanExpression(PlanHost& host, const ast::Expr& expression,
                              const ExpressionScope& scope);
ExpressionPlan PlanExpression(PlanHost& host, const StoredSql& expression,
                              const ExpressionScope& scope);
// What a row gets that does not give the column. There is no value if that is a plain null.
ExpressionPlan PlanDefault(PlanHost& host, const Table& table, int column);
// A value for each key, then the predicate, if there is one.
ExpressionPlan PlanIndexKeys(PlanHost& host, const Table& table, const Index& index);

}  // namespace throngdb::inline compiler_layer
