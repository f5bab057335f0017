// What is true of each kind of statement.
#pragma once

#include <cstdint>
#include <string_view>

#include "parser/ast_node.h"

namespace throngdb::inline parser_layer {

// The values of log_statement. Each includes those before it.
enum class LoggedStatements : uint8_t { kNone, kDefinitions, kChanges, kAll };

struct StatementTraits {
  enum Flag : uint8_t {
    kPlanned = 1,          // It runs as a plan.
    kDefines = 2,          // It changes the catalog, so a read-only transaction refuses it.
    kReshapesTables = 4,   // No open cursor or running statement may be using what it changes.
    kAdmitsCommands = 8,   // The routines that it calls may run DDL of their own.
    kChangesSession = 16,  // In a way that no rollback of settings undoes.
    kFreesMemory = 32,     // So it may run in a session that is over its limit.
    kCommitsAtOnce = 64,   // It refuses a transaction block, and does not wait for Sync.
  };

  bool Has(Flag flag) const { return (flags & flag) != 0; }

  ast::StatementKind kind;
  std::string_view tag;           // Empty if it depends on the statement; ask CommandTag.
  LoggedStatements logged_under;  // The least setting that includes it.
  uint8_t flags = 0;
};

// The row of its kind, with what its options add, such as CONCURRENTLY.
StatementTraits TraitsOf(const ast::Statement& statement);

// COMMIT, ROLLBACK or ROLLBACK TO.
bool EndsFailedBlock(const ast::Statement& statement);

// The statement itself, or the one inside EXPLAIN or DECLARE. Null if nothing is planned.
const ast::Statement* PlannedPart(const ast::Statement& statement);

}  // namespace throngdb::inline parser_layer
