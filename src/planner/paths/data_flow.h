#pragma once

#include <vector>

#include "planner/workspace.h"

namespace throngdb::planner {

// Completes a plan that has its root and columns. It drops values that nothing reads, numbers the
// nodes, and works out which slots each must read, keep and hand on, and which are correlated.
// Returns every expression that the nodes evaluate.
std::vector<Expr*> TraceDataFlow(Workspace& work);

}  // namespace throngdb::planner
