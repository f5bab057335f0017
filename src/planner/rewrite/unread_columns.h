#pragma once

#include "planner/workspace.h"

namespace throngdb::planner {

// Puts nulls in place of the columns of subqueries and views that the statement never reads, and
// drops the aggregates and window calls that only those needed. Such a column can then neither fail
// nor take a lock. One that is volatile, or that decides which rows there are, stays.
void DropUnreadColumns(Workspace& work, Query& statement);

}  // namespace throngdb::planner
