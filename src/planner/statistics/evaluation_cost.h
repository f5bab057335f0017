// What it costs to evaluate an expression, and the order of conditions that follows from that.
//
// Applications rely on this order: `val::int > 10 AND kind = 'number'` fails unless the second test
// runs first. So the costs rank as PostgreSQL's do. The unit is one call of a built-in operator.
#pragma once

#include <vector>

#include "planner/workspace.h"

namespace throngdb::planner {

double EvaluationCost(const Workspace& work, Expr* expr);

// The cheapest come first. Ties stay as written, except that an equality that could fail goes last.
void OrderByCost(const Workspace& work, std::vector<Expr*>& conditions);

// The arms of an OR stay as written, except that their leakproof parts go first. That serves where
// PostgreSQL would test first what all the arms have in common.
void TestSafePartsFirst(Expr& alternatives);

// Keeps the order among those that wait, and among the others.
void PutLast(std::vector<Expr*>& conditions, FunctionRef<bool(Expr*)> waits);

// Whether it reads a column of an enclosing query.
bool IsCorrelated(const Workspace& work, const Query& query);

}  // namespace throngdb::planner
