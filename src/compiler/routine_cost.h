#pragma once

#include "planner/workspace.h"

namespace throngdb::compiler {

// A call costs the routine's COST, unless that is an SQL function that only names an expression:
// then it costs what the expression does, so that it can guard a costlier condition.
planner::Workspace::RoutineCosts RoutineCostsFor(PlanHost& host);

}  // namespace throngdb::compiler
