#pragma once

#include "executor/statement_context.h"
#include "parser/ast_utility.h"

namespace throngdb::inline session_layer {

void RunSetConstraints(StatementContext& session, const ast::SetConstraints& statement);

}  // namespace throngdb::inline session_layer
