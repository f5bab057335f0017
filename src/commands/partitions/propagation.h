// Gives partitions their copies of a partitioned table's indexes, constraints and row triggers.
#pragma once

#include "commands/command_context.h"
#include "parser/ast_node.h"
#include "transaction/locks/modes.h"

namespace throngdb::ddl {

// Locks the table and its partitions at every depth, and returns their oids, each after its parent.
std::vector<Oid> LockFamily(CommandContext& session, Oid table, TableLockMode mode);

// Hands down whatever the table has gained since it was `before`. It locks the partitions in
// `mode`.
void PassDown(CommandContext& session, const Table& before, TableLockMode mode);

// For a table that has just become a partition. What it has already is adopted if it matches. Only
// a new table may lack a check constraint.
void InheritAll(CommandContext& session, Oid partition, bool is_new);

// Makes what the partition has inherited its own, but drops the triggers.
void Disinherit(CommandContext& session, Oid partition);

// ALTER INDEX ... ATTACH PARTITION.
void AttachIndex(CommandContext& session, const Index& parent, const ast::QualifiedName& name);

}  // namespace throngdb::ddl
