#pragma once

#include "parser/ast_ddl.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

void CreateRole(ExecutionContext& session, const ast::CreateRole& statement);
void AlterRole(ExecutionContext& session, const ast::AlterRole& statement);
void DropRoles(ExecutionContext& session, const ast::Drop& statement);
void DisposeOwned(ExecutionContext& session, const ast::DisposeOwned& statement);
void GrantRole(ExecutionContext& session, const ast::GrantRole& statement);

}  // namespace throngdb::ddl
