// Looks at a server that has just started.
#pragma once

#include <string>

#include "session/instance.h"
#include "session/simulation/schema_model.h"
#include "session/simulation/sql_connection.h"

namespace throngdb::simulation {

// Drops the indexes that an interrupted CREATE, DROP or REINDEX CONCURRENTLY has left.
void DropUnfinishedIndexes(SqlConnection& connection);

// What SchemaModel::Describe should give for the objects whose names end in `suffix`.
Facts Inspect(SqlConnection& connection, const std::string& suffix);

// Throws Mismatch if a file is damaged, missing, or belongs to no object.
void CheckFolder(Instance& instance);

}  // namespace throngdb::simulation
