// ALTER TABLE's actions on a constraint that exists. The caller has locked the table and its
// partitions, which these change too.
#pragma once

#include <string_view>

#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

void DropConstraint(CommandContext& session, const Table& table, const ast::AlterAction& action);
void AlterConstraint(CommandContext& session, const Table& table, const ast::AlterAction& action);
void ValidateConstraint(CommandContext& session, const Table& table, std::string_view name);

}  // namespace throngdb::ddl
