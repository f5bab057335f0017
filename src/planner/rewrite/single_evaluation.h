// The binder spells some constructs out with one operand in several places. If that operand is
// volatile, these rewrite the bound expression so that it is computed once and held in a slot.
#pragma once

#include <span>
#include <vector>

#include "planner/workspace.h"

namespace throngdb::planner {

// A kRowCompare, which tests each field for `<` and then for `=`.
Expr* CompareFieldsOnce(Workspace& work, const Expr& comparison);

// A kSetSubscript or kSetField, whose new value may be made from the old one, as for `a[i].x = 1`.
// Null if it repeats nothing volatile.
Expr* AssignPartOnce(Workspace& work, const Expr& assignment);

// An aggregate that is ordered by its own arguments.
void ShareSortedArguments(Workspace& work, Expr& aggregate);

// Has the clauses after GROUP BY read its keys from their targets' `slots`, which it fills in if
// need be. That also holds for a key that returns a set.
void ShareGroupKeys(Workspace& work, Query& query, std::span<Slot> slots);

// The keys and RANGE offsets of windows. Returns what must be computed before the first window.
std::vector<Assignment> ShareWindowKeys(Workspace& work, Query& query);

}  // namespace throngdb::planner
