// Computes, while planning, what depends on no row.
//
// A constant that was computed from lifted literals keeps its computation as its one argument, so
// that the plan can repeat it for other values.
#pragma once

#include "planner/workspace.h"

namespace throngdb::planner {

// The arguments of `expr` are already folded. Gives `expr` itself if nothing can be done.
Expr* Fold(Workspace& work, Expr* expr);

bool IsConstant(const Expr* expr);

}  // namespace throngdb::planner
