#include "parser/statement_traits.h"

#include <cstddef>
#include <iterator>

#include "parser/ast_ddl.h"
#include "parser/ast_query.h"
#include "parser/ast_utility.h"

namespace throngdb {

namespace {
namespace statement_table {

using Kind = ast::StatementKind;
using enum LoggedStatements;
using enum StatementTraits::Flag;

// clang-format off
constexpr StatementTraits kRows[] = {
    {Kind::kSelect, kAll, kPlanned},
    {Kind::kInsert, kChanges, kPlanned},
    {Kind::kUpdate, kChanges, kPlanned},
    {Kind::kDelete, kChanges, kPlanned},
    {Kind::kMerge, kChanges, kPlanned},
    {Kind::kCall, kAll, kPlanned},
    {Kind::kCreateTable, kDefinitions, kDefines},
    {Kind::kCreateTableAs, kDefinitions, kDefines | kAdmitsCommands},
    {Kind::kCreateIndex, kDefinitions, kDefines | kReshapesTables},
    {Kind::kCreateView, kDefinitions, kDefines},
    {Kind::kCreateSequence, kDefinitions, kDefines},
    {Kind::kCreateSchema, kDefinitions, kDefines},
    {Kind::kCreateDatabase, kDefinitions, kDefines | kCommitsAtOnce},
    {Kind::kCreateTablespace, kDefinitions, kDefines | kCommitsAtOnce},
    {Kind::kCreateEnum, kDefinitions, kDefines},
    {Kind::kCreateComposite, kDefinitions, kDefines},
    {Kind::kCreateDomain, kDefinitions, kDefines},
    {Kind::kCreateCollation, kDefinitions, kDefines},
    {Kind::kCreateExtension, kDefinitions, kDefines},
    {Kind::kCreateRole, kDefinitions, kDefines},
    {Kind::kAlterTable, kDefinitions, kDefines | kReshapesTables},
    {Kind::kAlterSequence, kDefinitions, kDefines},
    {Kind::kAlterEnum, kDefinitions, kDefines},
    {Kind::kAlterDomain, kDefinitions, kDefines},
    {Kind::kAlterDatabase, kDefinitions, kDefines},
    {Kind::kAlterRole, kDefinitions, kDefines},
    {Kind::kAlterDefaultSetting, kDefinitions, kDefines},
    {Kind::kAlterOwner, kDefinitions, kDefines},
    {Kind::kDisposeOwned, kDefinitions, kDefines | kReshapesTables},
    {Kind::kAlterSchema, kDefinitions, kDefines},
    {Kind::kRename, kDefinitions, kDefines},
    {Kind::kDrop, kDefinitions, kDefines | kReshapesTables},
    {Kind::kTruncate, kChanges, kDefines | kReshapesTables | kAdmitsCommands},
    {Kind::kComment, kDefinitions, kDefines},
    {Kind::kGrant, kDefinitions, kDefines},
    {Kind::kGrantRole, kDefinitions, kDefines},
    {Kind::kAlterDefaultPrivileges, kDefinitions, kDefines},
    {Kind::kReindex, kDefinitions, kReshapesTables},
    {Kind::kRefresh, kDefinitions, kDefines | kReshapesTables | kAdmitsCommands},
    {Kind::kCreateRoutine, kDefinitions, kDefines},
    {Kind::kCreateAggregate, kDefinitions, kDefines},
    {Kind::kAlterRoutine, kDefinitions, kDefines},
    {Kind::kCreateTrigger, kDefinitions, kDefines},
    {Kind::kDo, kAll},
    {Kind::kTransaction, kAll},
    {Kind::kSet, kAll},
    {Kind::kSetTransaction, kAll},
    {Kind::kSetConstraints, kAll},
    {Kind::kShow, kAll},
    {Kind::kDiscard, kAll, kChangesSession | kFreesMemory},
    {Kind::kPrepare, kAll, kChangesSession},
    {Kind::kExecute, kAll},
    {Kind::kDeallocate, kAll, kChangesSession | kFreesMemory},
    {Kind::kDeclareCursor, kAll},
    {Kind::kFetch, kAll},
    {Kind::kCloseCursor, kAll, kChangesSession | kFreesMemory},
    {Kind::kListen, kAll, kChangesSession},
    {Kind::kUnlisten, kAll, kChangesSession},
    {Kind::kNotify, kAll},
    {Kind::kLockTable, kAll},
    {Kind::kCopy, kAll},
    {Kind::kExplain, kAll},
    {Kind::kVacuum, kAll},
    {Kind::kCheckpoint, kAll},
    {Kind::kRejected, kAll},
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
  using Action = ast::Transaction::Action;
  const auto* control = statement.If<ast::Transaction>();
  return control != nullptr &&
         (control->action == Action::kCommit || control->action == Action::kRollback ||
          control->action == Action::kRollbackTo);
}

const ast::Statement* PlannedPart(const ast::Statement& statement) {
  if (const auto* explain = statement.If<ast::Explain>()) return PlannedPart(*explain->statement);
  if (const auto* declare = statement.If<ast::DeclareCursor>()) return declare->query;
  return TraitsOf(statement).Has(StatementTraits::kPlanned) ? &statement : nullptr;
}

}  // namespace throngdb
