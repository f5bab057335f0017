#pragma once

#include "planner/workspace.h"

namespace throngdb::planner {

// Gives each reference to a NOT MATERIALIZED query a copy of its own, which is then planned in
// place like a subquery. One that reads an outer row is still shared.
void CopyRepeatedCtes(Workspace& work);

}  // namespace throngdb::planner
