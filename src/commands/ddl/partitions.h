// Makes tables partitions, and makes them tables again.
#pragma once

#include "executor/execution_context.h"
#include "parser/ast_ddl.h"

namespace throngdb::ddl {

// Locks it against other changes to its set of partitions. Readers and writers go on.
const Table& OpenPartitioned(ExecutionContext& session, const ast::QualifiedName& name);

// A partition's column, without its default.
Column InheritedColumn(const Column& source);

// The steps of CREATE TABLE ... PARTITION OF, in order.
void TakeColumnsOfParent(const Table& parent, Table& draft);
void TakeDefaultsOfParent(ExecutionContext& session, const Table& parent, Table& draft);
void MakePartition(ExecutionContext& session, Oid parent, Oid table,
                   const ast::PartitionBound& bound, bool is_new);

void AttachPartition(ExecutionContext& session, const Table& parent,
                     const ast::AlterAction& action);
void DetachPartition(ExecutionContext& session, const Table& parent,
                     const ast::AlterAction& action);

// After a partition has left: throws 23503 if some row refers to one that went with it.
void VerifyReferencesTo(ExecutionContext& session, Oid parent);

}  // namespace throngdb::ddl
