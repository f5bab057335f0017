// The rules for generated columns, and the change of their expressions.
#pragma once

#include <span>

#include "catalog/catalog_view.h"
#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// Whoever reads a virtual column runs its expression, so it may use only what is built in. These
// throw 0A000, and accept any other column.
void CheckVirtualType(const CatalogView& catalog, const Column& column);
void CheckVirtualExpression(const CatalogView& catalog, const Table& table, const Column& column);

// Throws 0A000 if the index reads one.
void RefuseVirtualColumns(const Table& table, const Index& index);

// pg_dump 15 to 17 write the expression of a virtual column as its default. No true default reads a
// column, so when a dump is loaded, one that does makes the column of `draft` virtual.
void RecognizeDumpedVirtual(CommandContext& session, Table& draft,
                            const ast::ColumnDefinition& definition);

// ALTER COLUMN SET EXPRESSION, on a table and then on those of its partitions that are listed.
void SetExpression(CommandContext& session, std::span<const Oid> family,
                   const ast::AlterAction& action);

}  // namespace throngdb::ddl
