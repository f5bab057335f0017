#pragma once

#include <span>

#include "binder/workspace.h"

namespace throngdb::planning {

// Turns the lifted literals that are not pinned into parameters, and moves what is computed from
// them alone to the plan's prelude. `evaluated` are all of the plan's expressions.
void ParameterizeLiterals(Workspace& work, std::span<Expr* const> evaluated, size_t literal_count);

}  // namespace throngdb::planning
