// Renames objects and moves them between schemas.
#pragma once

#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

void Rename(CommandContext& session, const ast::Rename& statement);
void AlterSchema(CommandContext& session, const ast::AlterSchema& statement);

}  // namespace throngdb::ddl
