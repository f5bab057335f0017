// The ways into the planner. Each takes bound trees, and adds to the workspace's plan.
#pragma once

#include <span>
#include <vector>

#include "planner/workspace.h"

namespace throngdb::planner {

// Fills in what the statement gives. That is all of a plan that is never run.
void DescribeResult(Workspace& work, const Query& statement);

// Completes the plan. It is made to suit the `parameters`, if there are any. `literal_count` is how
// many literals were lifted out of the text.
void ChoosePlan(Workspace& work, Query& statement, std::span<const Value> parameters = {},
                size_t literal_count = 0);

// Copies of the expressions that the executor can evaluate outside a query.
std::vector<Expr*> ReadyExpressions(Workspace& work, std::span<Expr* const> expressions);

// The plan gets only `modify`, without an input.
void PlanWriterAlone(Workspace& work, TableWriter writer, WriteAction action);

}  // namespace throngdb::planner
