// Keeps foreign keys whole while a partition comes or goes.
#pragma once

#include "commands/command_context.h"

namespace throngdb::ddl {

// For a table that gains or loses a partition with rows. A writer looks for the children of a row
// in the partitions that it knows of, so this waits for the writers of every table that the table
// refers to, those that name only a partition included.
void ShutOutWritersOfParents(CommandContext& session, const Table& table);

// Throws 55006 if this transaction has yet to look in the table for the children of some row.
void RequireNoPendingSearches(CommandContext& session, const Table& table);

// Throws 23503 if a foreign key to `former_parent`, valid or not, leads to a row of `detached`.
void RequireUnreferenced(CommandContext& session, const Table& former_parent,
                         const Table& detached);

}  // namespace throngdb::ddl
