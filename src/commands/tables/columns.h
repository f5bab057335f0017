// Turns column definitions into columns.
#pragma once

#include <span>
#include <string_view>

#include "binder/definitions.h"
#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// Throws 42P16 for a pseudo-type.
void RequireStorableType(CommandContext& session, std::string_view column, Oid type);

void RequireUsageOfType(CommandContext& session, Oid type);

// The named collation, or with no name, the type's own. Throws if the type cannot have one.
Oid CollationFor(CommandContext& session, Oid type, const ast::QualifiedName& name);

Column MakeColumn(CommandContext& session, std::string_view name, SlotType type);
Column MakeColumn(CommandContext& session, std::string_view name, const ast::TypeName& type,
                  const ast::QualifiedName& collation);

// The first half of a definition: what can be known before the table has the column.
Column DeclareColumn(CommandContext& session, std::string_view table,
                     const ast::ColumnDefinition& definition);

// The second half, once the catalog has the column: its default, expression or sequence. It edits
// `draft`, a copy of the table that the caller then stores.
void CompleteColumn(CommandContext& session, Table& draft, const ast::ColumnDefinition& definition);

// Throws for too many columns, a repeated name, or in a stored table, a system column's name.
void CheckColumnNames(std::span<const Column> columns, bool stored);

// Throws 42701 if the name is taken. With `if_not_exists`, it gives a notice and returns false.
bool RequireFreeColumnName(CommandContext& session, const Table& table, std::string_view name,
                           bool if_not_exists = false);

// The scope of a column's default or generation expression.
ExpressionScope DefaultScope(const Table& table, const Column& column);

// A null `expression` removes the default.
void SetDefault(CommandContext& session, const Table& table, Column& column,
                const ast::Expr* expression);

void SetStorage(CommandContext& session, Column& column, std::string_view storage);

// Creates the column's sequence.
void MakeIdentity(CommandContext& session, Table& draft, int column, const ast::Identity& identity);

}  // namespace throngdb::ddl
