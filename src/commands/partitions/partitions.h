// Makes tables partitions, and makes them tables again.
#pragma once

#include "commands/command_context.h"
#include "parser/ast_ddl.h"

namespace throngdb::ddl {

// Locks it against other changes to its set of partitions. Readers and writers go on.
const Table& OpenPartitioned(CommandContext& session, const ast::QualifiedName& name);

// A partition's column, without its default.
Column InheritedColumn(const Column& source);

// The steps of CREATE TABLE ... PARTITION OF, in order.
void TakeColumnsOfParent(const Table& parent, Table& draft);
void TakeDefaultsOfParent(CommandContext& session, const Table& parent, Table& draft);
void MakePartition(CommandContext& session, Oid parent, Oid table, const ast::PartitionBound& bound,
                   bool is_new);

void AttachPartition(CommandContext& session, const Table& parent, const ast::AlterAction& action);
void DetachPartition(CommandContext& session, const Table& parent, const ast::AlterAction& action);

// Throws 23514 if a partition of this table holds a row that is not within its bounds.
void VerifyPartitions(CommandContext& session, Oid partitioned);

// Those that refer to the table or to one of its ancestors.
std::vector<std::shared_ptr<const Constraint>> ForeignKeysTo(const CatalogView& catalog,
                                                             const Table& table);

}  // namespace throngdb::ddl
