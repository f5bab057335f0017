#pragma once

#include "commands/command_context.h"
#include "parser/ast_ddl.h"

namespace throngdb::ddl {

void CreateExtension(CommandContext& session, const ast::CreateExtension& statement);

// Throws 0A000 if the object is a member of an extension, which must stay as it was made.
void RequireNoExtension(CommandContext& session, const Object& object);

}  // namespace throngdb::ddl
