// The actions of ALTER TABLE that are about columns. The caller has locked the table.
#pragma once

#include <span>

#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// Leaves the column's constraints to the caller. False if IF NOT EXISTS skipped it.
bool AddColumn(CommandContext& session, const Table& table, const ast::AlterAction& action);

// Adds the last column of the partition's parent.
void InheritNewColumn(CommandContext& session, const Table& partition);

// All at once, so that each USING reads the old row and the table is copied at most once.
// `family` is as it was before the statement, so USING may read a column that has just been
// dropped.
void ChangeColumnTypes(CommandContext& session, std::span<const Table* const> family,
                       std::span<const ast::AlterAction* const> actions);

// Any other action on an existing column.
void AlterColumn(CommandContext& session, const Table& table, const ast::AlterAction& action);

// Throws 0A000 if values of the relation's row type are stored, since they cannot be rewritten.
void RequireRowTypeUnused(CommandContext& session, const Table& relation);

}  // namespace throngdb::ddl
