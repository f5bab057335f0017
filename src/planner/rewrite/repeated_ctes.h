#pragma once

#include "binder/workspace.h"

namespace throngdb::planning {

// Gives each reference to a NOT MATERIALIZED query a copy of its own, which is then planned in
// place like a subquery. One that reads an outer row is still shared.
void CopyRepeatedCtes(Workspace& work);

}  // namespace throngdb::planning
