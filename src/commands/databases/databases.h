#pragma once

#include <string_view>

#include "catalog/object.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// Throws 42501, naming `verb`, unless the current role has CREATEDB.
void RequireCreateDatabase(CommandContext& session, std::string_view verb);
void CreateDatabase(CommandContext& session, const ast::CreateDatabase& statement);
void AlterDatabase(CommandContext& session, const ast::AlterDatabase& statement);
void DropDatabase(CommandContext& session, const ast::Drop& statement);
void AlterDefaultSetting(CommandContext& session, const ast::AlterDefaultSetting& statement);

// Gives other sessions a few seconds to leave, then throws 55006, calling the database `what`. The
// caller's lock keeps new ones out.
void RequireNoOtherSessions(CommandContext& session, const Database& database,
                            std::string_view what);

}  // namespace throngdb::ddl
