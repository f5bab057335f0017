#include "parser/statement_traits.h"

#include <cstddef>
#include <iterator>

#include "parser/ast_ddl.h"
#include "parser/ast_query.h"
#include "parser/ast_utility.h"

namespace throngdb::inline parser_layer {

namespace {
namespace statement_table {

using Kind = ast::StatementKind;
using enum LoggedStatements;
using enum StatementTraits::Flag;

// clang-format off
constexpr StatementTraits kRows[] = {
    {Kind::kSelect, "SELECT", kAll, kPlanned},
    {Kind::kInsert, "INSERT", kChanges, kPlanned},
    {Kind::kUpdate, "UPDATE", kChanges, kPlanned},
    {Kind::kDelete, "DELETE", kChanges, kPlanned},
    {Kind::kMerge, "MERGE", kChanges, kPlanned},
    {Kind::kCall, "CALL", kAll, kPlanned},
    {Kind::kCreateTable, "CREATE TABLE", kDefinitions, kDefines},
    {Kind::kCreateTableAs, "", kDefinitions, kDefines | kAdmitsCommands},
    {Kind::kCreateIndex, "CREATE INDEX", kDefinitions, kDefines | kReshapesTables},
    {Kind::kCreateView, "CREATE VIEW", kDefinitions, kDefines},
    {Kind::kCreateSequence, "CREATE SEQUENCE", kDefinitions, kDefines},
    {Kind::kCreateSchema, "CREATE SCHEMA", kDefinitions, kDefines},
    {Kind::kCreateDatabase, "CREATE DATABASE", kDefinitions, kDefines | kCommitsAtOnce},
    {Kind::kCreateTablespace, "CREATE TABLESPACE", kDefinitions, kDefines | kCommitsAtOnce},
    {Kind::kCreateEnum, "CREATE TYPE", kDefinitions, kDefines},
    {Kind::kCreateComposite, "CREATE TYPE", kDefinitions, kDefines},
    {Kind::kCreateDomain, "CREATE DOMAIN", kDefinitions, kDefines},
    {Kind::kCreateCollation, "CREATE COLLATION", kDefinitions, kDefines},
    {Kind::kCreateExtension, "CREATE EXTENSION", kDefinitions, kDefines},
    {Kind::kCreateRole, "CREATE ROLE", kDefinitions, kDefines},
    {Kind::kAlterTable, "", kDefinitions, kDefines | kReshapesTables},
    {Kind::kAlterSequence, "ALTER SEQUENCE", kDefinitions, kDefines},
    {Kind::kAlterEnum, "ALTER TYPE", kDefinitions, kDefines},
    {Kind::kAlterDomain, "ALTER DOMAIN", kDefinitions, kDefines},
    {Kind::kAlterDatabase, "ALTER DATABASE", kDefinitions, kDefines},
    {Kind::kAlterRole, "ALTER ROLE", kDefinitions, kDefines},
    {Kind::kAlterDefaultSetting, "", kDefinitions, kDefines},
    {Kind::kAlterOwner, "", kDefinitions, kDefines},
    {Kind::kDisposeOwned, "", kDefinitions, kDefines | kReshapesTables},
    {Kind::kAlterSchema, "", kDefinitions, kDefines},
    {Kind::kRename, "", kDefinitions, kDefines},
    {Kind::kDrop, "", kDefinitions, kDefines | kReshapesTables},
    {Kind::kTruncate, "TRUNCATE TABLE", kChanges, kDefines | kReshapesTables | kAdmitsCommands},
    {Kind::kComment, "COMMENT", kDefinitions, kDefines},
    {Kind::kGrant, "", kDefinitions, kDefines},
    {Kind::kGrantRole, "", kDefinitions, kDefines},
    {Kind::kAlterDefaultPrivileges, "ALTER DEFAULT PRIVILEGES", kDefinitions, kDefines},
    {Kind::kReindex, "REINDEX", kDefinitions, kReshapesTables},
    {Kind::kRefresh, "REFRESH MATERIALIZED VIEW", kDefinitions,
     kDefines | kReshapesTables | kAdmitsCommands},
    {Kind::kCreateRoutine, "", kDefinitions, kDefines},
    {Kind::kCreateAggregate, "CREATE AGGREGATE", kDefinitions, kDefines},
    {Kind::kAlterRoutine, "", kDefinitions, kDefines},
    {Kind::kCreateTrigger, "CREATE TRIGGER", kDefinitions, kDefines},
    {Kind::kDo, "DO", kAll},
    {Kind::kTransaction, "", kAll},
    {Kind::kSet, "", kAll},
    {Kind::kSetTransaction, "SET", kAll},
    {Kind::kSetConstraints, "SET CONSTRAINTS", kAll},
    {Kind::kShow, "SHOW", kAll},
    {Kind::kDiscard, "", kAll, kChangesSession | kFreesMemory},
    {Kind::kPrepare, "PREPARE", kAll, kChangesSession},
    {Kind::kExecute, "EXECUTE", kAll},
    {Kind::kDeallocate, "", kAll, kChangesSession | kFreesMemory},
    {Kind::kDeclareCursor, "DECLARE CURSOR", kAll},
    {Kind::kFetch, "", kAll},
    {Kind::kCloseCursor, "", kAll, kChangesSession | kFreesMemory},
    {Kind::kListen, "LISTEN", kAll, kChangesSession},
    {Kind::kUnlisten, "UNLISTEN", kAll, kChangesSession},
    {Kind::kNotify, "NOTIFY", kAll},
    {Kind::kLockTable, "LOCK TABLE", kAll},
    {Kind::kCopy, "COPY", kAll},
    {Kind::kExplain, "EXPLAIN", kAll},
    {Kind::kVacuum, "", kAll},
    {Kind::kCheckpoint, "CHECKPOINT", kAll},
    {Kind::kRejected, "", kAll},
};
// clang-format on

constexpr bool HasEachKindInOrder() {
  for (size_t i = 0; i < std::size(kRows); ++i) {
    if (static_cast<size_t>(kRows[i].kind) != i) return false;
  }
  return kRows[std::size(kRows) - 1].kind == Kind::kRejected;
}
static_assert(HasEachKindInOrder(), "each ast::StatementKind needs a row, in the enum's order");

}  // namespace statement_table

bool OptionsCommitAtOnce(const ast::Statement& statement) {
  if (const auto* drop = statement.If<ast::Drop>()) {
    return drop->concurrently || drop->type == ast::ObjectType::kDatabase ||
           drop->type == ast::ObjectType::kTablespace;
  }
  if (const auto* index = statement.If<ast::CreateIndex>()) return index->concurrently;
  const auto* vacuum = statement.If<ast::Vacuum>();
  return vacuum != nullptr && !vacuum->analyze_only;
}

}  // namespace

StatementTraits TraitsOf(const ast::Statement& statement) {
  StatementTraits traits = statement_table::kRows[static_cast<size_t>(statement.kind)];
  if (OptionsCommitAtOnce(statement)) traits.flags |= StatementTraits::kCommitsAtOnce;
  if (EndsFailedBlock(statement)) traits.flags |= StatementTraits::kFreesMemory;
  if (const auto* copy = statement.If<ast::Copy>(); copy != nullptr && copy->is_from)
    traits.logged_under = LoggedStatements::kChanges;
  return traits;
}

bool EndsFailedBlock(const ast::Statement& statement) {
  using Action = ast::TransactionCommand::Action;
  const auto* control = statement.If<ast::TransactionCommand>();
  return control != nullptr &&
         (control->action == Action::kCommit || control->action == Action::kRollback ||
          control->action == Action::kRollbackTo);
}

const ast::Statement* PlannedPart(const ast::Statement& statement) {
  if (const auto* explain = statement.If<ast::Explain>()) return PlannedPart(*explain->statement);
  if (const auto* declare = statement.If<ast::DeclareCursor>()) return declare->query;
  return TraitsOf(statement).Has(StatementTraits::kPlanned) ? &statement : nullptr;
}

}  // namespace throngdb::inline parser_layer
