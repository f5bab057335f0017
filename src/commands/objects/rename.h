// Renames objects and moves them between schemas.
#pragma once

#include "parser/ast_ddl.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

void Rename(ExecutionContext& session, const ast::Rename& statement);
void AlterSchema(ExecutionContext& session, const ast::AlterSchema& statement);

}  // namespace throngdb::ddl
