// From `a = value` and `a = b` follows `b = value`.
#pragma once

#include <span>
#include <vector>

#include "planner/paths/block.h"

namespace throngdb::planner {

// `fixed` are equalities of a slot and a value. It gains those among the conditions, and then those
// that follow, which are also returned.
std::vector<Expr*> ImplyEqualities(Workspace& work, std::span<Expr* const> conditions,
                                   std::vector<Expr*>& fixed);

// Whether such an equality would keep rows of a table from another of its conditions that could
// fail on them. Otherwise it is not worth a test, and would only upset the estimates.
bool SparesRiskyTest(const Workspace& work, const Block& block, const Expr& equality);

}  // namespace throngdb::planner
