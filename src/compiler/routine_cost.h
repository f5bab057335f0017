#pragma once

#include "catalog/routine.h"
#include "planner/planner.h"

namespace throngdb::compiler {

// What one call costs, in calls of a built-in operator. That is the routine's COST, unless it is an
// SQL function that only names an expression: then it costs what the expression does, so that it
// can guard a costlier condition.
double RoutineCost(PlanHost& host, const Routine& routine);

}  // namespace throngdb::compiler
