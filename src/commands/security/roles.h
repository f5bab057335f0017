#pragma once

#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

void CreateRole(CommandContext& session, const ast::CreateRole& statement);
void AlterRole(CommandContext& session, const ast::AlterRole& statement);
void DropRoles(CommandContext& session, const ast::Drop& statement);
void DisposeOwned(CommandContext& session, const ast::DisposeOwned& statement);

}  // namespace throngdb::ddl
