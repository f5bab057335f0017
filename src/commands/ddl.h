// Runs the statements that change or maintain the catalog.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/forward.h"

namespace throngdb::inline commands_layer {

class CommandContext;

}  // namespace throngdb::inline commands_layer

namespace throngdb::ast {
struct Statement;
}  // namespace throngdb::ast

namespace throngdb::inline commands_layer {

struct DdlResult {
  std::string_view tag;
  std::optional<uint64_t> rows;
};

// `options` are for the query of CREATE TABLE AS.
// Runs a statement of parser/ast_ddl.h, or LOCK, VACUUM, ANALYZE or CHECKPOINT, in the session's
// open transaction. It makes its own checks for a read-only
// transaction and for a transaction block.
DdlResult ExecuteDdl(CommandContext& session, const ast::Statement& statement,
                     const PlanOptions& options);

// Empties or drops the temporary tables that ask for it. A session that has a temporary schema
// calls it at each commit, after the deferred checks and before CatalogSession::BeforeCommit.
void RunOnCommitActions(CommandContext& session);

// Drops the session's temporary schema and all in it. For DISCARD TEMP and the end of a session, in
// an open transaction.
void DropTemporaryObjects(CommandContext& session);

}  // namespace throngdb::inline commands_layer
