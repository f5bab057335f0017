// CREATE AGGREGATE.
#pragma once

#include "commands/command_context.h"
#include "parser/ast_routine.h"

namespace throngdb::ddl {

void CreateAggregate(CommandContext& session, const ast::CreateAggregate& statement);

}  // namespace throngdb::ddl
