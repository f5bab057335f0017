// Turns bound trees back into SQL. definitions.h declares what other layers use.
#pragma once

#include <string>

#include "planner/workspace.h"

namespace throngdb::planning {

// Text that binds to the same tree under any search path and settings.
std::string StoredTextOf(Workspace& work, const Expr& expression);
std::string StoredTextOf(Workspace& work, const Query& query);

}  // namespace throngdb::planning
