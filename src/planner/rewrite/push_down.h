// Tests conditions as early as they can be, so that less is computed for the rows that fail them.
#pragma once

#include "planner/paths/block.h"

namespace throngdb::planner {

// The expression with each column of `source` replaced by what `value_of` gives for its position.
Expr* ReplaceColumns(Workspace& work, Expr* expr, const Source& source,
                     FunctionRef<Expr*(size_t)> value_of);

// Copies a condition into the query of `source`, or into each arm of its set operation, where that
// gives the same rows. `whole` is the outermost block that `source` is a part of.
void PushDown(Workspace& work, const Block& whole, const Source& source, Expr* condition);

// Moves to WHERE those conditions of HAVING that need no aggregate.
void FilterBeforeGrouping(Workspace& work, Query& query);

}  // namespace throngdb::planner
