#pragma once

#include "executor/execution_context.h"
#include "parser/ast_ddl.h"

namespace throngdb::ddl {

void CreateExtension(ExecutionContext& session, const ast::CreateExtension& statement);

// Throws 0A000 if the object is a member of an extension, which must stay as it was made.
void RequireNoExtension(ExecutionContext& session, const Object& object);

}  // namespace throngdb::ddl
