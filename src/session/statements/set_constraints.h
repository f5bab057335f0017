#pragma once

#include "executor/statement_context.h"
#include "parser/ast_utility.h"

namespace throngdb {

void RunSetConstraints(StatementContext& session, const ast::SetConstraints& statement);

}  // namespace throngdb
