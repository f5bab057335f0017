// NOT NULL on the columns of tables. The caller has locked the table and its partitions.
#pragma once

#include <string_view>

#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// These two leave the partitions alone. The first checks the rows, unless that has been done.
void SetNotNull(CommandContext& session, Oid table, int column);
void DropNotNull(CommandContext& session, const Table& table, int column);

// [CONSTRAINT name] NOT NULL column. With `is_new`, the same statement has made the column.
void AddNotNull(CommandContext& session, const Table& table, const ast::Constraint& clause,
                bool is_new);

// Adds the constraint, if the definition has more to say than the column's flag does.
void NameNotNull(CommandContext& session, Oid table, const ast::ColumnDefinition& definition);

// Gives a partition its parent's constraint. A table that `is_attached` must bring its own.
void InheritNotNull(CommandContext& session, const Table& partition, const Constraint& source,
                    bool is_attached);

// Whether new rows need a value there.
bool RefusesNulls(const Table& table, int column);

// Null if there is none. A NOT NULL without a name answers to the one that PostgreSQL 18 gives it,
// and has that name from then on.
const Constraint* FindOrNameConstraint(CommandContext& session, const Table& table,
                                       std::string_view name);

}  // namespace throngdb::ddl
