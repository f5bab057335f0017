// A partition's bound as SQL text.
#pragma once

#include <string>

#include "catalog/table.h"
#include "system/functions/definitions.h"

namespace throngdb::system {

// FOR VALUES ..., or nothing if the table is no partition.
std::string PartitionBoundText(StatementContext& session, const Table& partition);
// What is true of each of its rows, by its own bound and its ancestors'. It may be empty.
std::string PartitionConditionText(StatementContext& session, const Table& partition);

}  // namespace throngdb::system
