#pragma once

#include <span>

#include "planner/workspace.h"

namespace throngdb::planner {

// Turns the lifted literals that are not baked into parameters, and moves what is computed from
// them alone to the plan's prelude. `evaluated` are all of the plan's expressions.
void ParameterizeLiterals(Workspace& work, std::span<Expr* const> evaluated, size_t literal_count);

}  // namespace throngdb::planner
