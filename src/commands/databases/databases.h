#pragma once

#include <string_view>

#include "catalog/object.h"
#include "parser/ast_ddl.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

// Throws 42501, naming `verb`, unless the current role has CREATEDB.
void RequireCreateDatabase(ExecutionContext& session, std::string_view verb);
void CreateDatabase(ExecutionContext& session, const ast::CreateDatabase& statement);
void AlterDatabase(ExecutionContext& session, const ast::AlterDatabase& statement);
void DropDatabase(ExecutionContext& session, const ast::Drop& statement);
void AlterDefaultSetting(ExecutionContext& session, const ast::AlterDefaultSetting& statement);

// Gives other sessions a few seconds to leave, then throws 55006, calling the database `what`. The
// caller's lock keeps new ones out.
void RequireNoOtherSessions(ExecutionContext& session, const Database& database,
                            std::string_view what);

}  // namespace throngdb::ddl
