// Statements about whole tables that leave their columns and constraints as they are.
#pragma once

#include "parser/ast_ddl.h"
#include "parser/ast_utility.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

void Truncate(ExecutionContext& session, const ast::Truncate& statement);
void Vacuum(ExecutionContext& session, const ast::Vacuum& statement);
void LockTables(ExecutionContext& session, const ast::LockTable& statement);
void Comment(ExecutionContext& session, const ast::Comment& statement);

}  // namespace throngdb::ddl
