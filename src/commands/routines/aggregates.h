// CREATE AGGREGATE.
#pragma once

#include "executor/execution_context.h"
#include "parser/ast_routine.h"

namespace throngdb::ddl {

void CreateAggregate(ExecutionContext& session, const ast::CreateAggregate& statement);

}  // namespace throngdb::ddl
