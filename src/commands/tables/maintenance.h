// Statements about whole tables that leave their columns and constraints as they are.
#pragma once

#include "parser/ast_ddl.h"
#include "parser/ast_utility.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

void Truncate(CommandContext& session, const ast::Truncate& statement);
void Vacuum(CommandContext& session, const ast::Vacuum& statement);
void LockTables(CommandContext& session, const ast::LockTable& statement);
void Comment(CommandContext& session, const ast::Comment& statement);

}  // namespace throngdb::ddl
