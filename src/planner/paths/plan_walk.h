// What one node of a plan evaluates, reads and writes.
#pragma once

#include "base/function_ref.h"
#include "planner/plan.h"

namespace throngdb::planner {

struct NodeVisitor {
  FunctionRef<void(Expr*)> evaluates;  // Never given null. The node's filter is left out.
  FunctionRef<void(Slot)> reads;       // Other than through an expression.
  FunctionRef<void(Slot)> writes;
};

void VisitNode(const PlanNode& node, const NodeVisitor& visitor);

// Parents come before their parts. Enters neither a subquery's plan nor a constant's computation.
void ForEachPart(Expr* expr, FunctionRef<void(Expr&)> visit);

}  // namespace throngdb::planner
