#pragma once

#include "commands/command_context.h"
#include "parser/ast_ddl.h"

namespace throngdb::ddl {

// The number of rows, or no value if the query was not run.
std::optional<uint64_t> CreateMaterializedView(CommandContext& session,
                                               const ast::CreateTableAs& statement);
void Refresh(CommandContext& session, const ast::Refresh& statement);

}  // namespace throngdb::ddl
