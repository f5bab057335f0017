// Copies the parts of one table to another that has columns of the same names.
#pragma once

#include "commands/command_context.h"

namespace throngdb::ddl {

int MovedColumn(const Table& from, const Table& to, int column);
std::vector<int> MovedColumns(const Table& from, const Table& to, std::vector<int> columns);
StoredSql MovedSql(const Table& from, const Table& to, StoredSql sql);

void CopyDefault(CommandContext& session, const Table& from, const Column& source, Table& draft);

// These are not in the catalog yet, and have no comment.
Constraint CopyOfConstraint(const Table& from, const Table& to, const Constraint& source);
// It has no name, and is part of no constraint.
Index CopyOfIndex(const Table& from, const Table& to, const Index& source);
// Names and builds a copy of `source`, with a constraint if that has one. Returns its oid.
Oid AddCopyOfIndex(CommandContext& session, Index copy, const Index& source);

}  // namespace throngdb::ddl
