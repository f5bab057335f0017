#include "session/statements/utility_commands.h"

#include <utility>
#include <vector>

#include "base/override.h"
#include "binder/definitions.h"
#include "commands/copy.h"
#include "commands/ddl.h"
#include "parser/ast_ddl.h"
#include "parser/statement_traits.h"
#include "session/settings/setting_statements.h"
#include "session/statements/set_constraints.h"
#include "transaction/locks/locker.h"

namespace throngdb::inline session_layer {
namespace {

using Kind = ast::StatementKind;

}  // namespace

CommandResult UtilityCommands::Run(const Query& query, const PlanOptions& options) {
  const ast::Statement& tree = *query.tree;
  if (TraitsOf(tree).Has(StatementTraits::kChangesSession))
    commands_.statement().RequireUnrestricted(fmt::format("execute {}", CommandTag(tree)));
  commands_.catalog_session().Refresh();
  switch (tree.kind) {
    case Kind::kSet:
      RunSet(tree.As<ast::Set>(), settings_, block_);
      break;
    case Kind::kSetTransaction:
      RunSetTransaction(tree.As<ast::SetTransaction>(), settings_, block_);
      break;
    case Kind::kSetConstraints:
      block_.WarnIfOutside("SET CONSTRAINTS");
      RunSetConstraints(commands_, tree.As<ast::SetConstraints>());
      break;
    case Kind::kDiscard:
      return {Discard(tree.As<ast::Discard>().what)};
    case Kind::kPrepare:
      Prepare(query);
      break;
    case Kind::kDeallocate:
      return {Deallocate(tree.As<ast::Deallocate>().name)};
    case Kind::kFetch:
      return {"MOVE", portals_.Fetch(tree.As<ast::Fetch>(), [](std::span<const Value>) {})};
    case Kind::kCloseCursor: {
      const std::string_view name = tree.As<ast::CloseCursor>().name;
      if (name.empty()) {
        portals_.CloseNamed();
        return {"CLOSE CURSOR ALL"};
      }
      portals_.CloseCursor(name);
      break;
    }
    case Kind::kListen:
      notifications_.Listen(tree.As<ast::Listen>().channel);
      break;
    case Kind::kUnlisten:
      notifications_.Unlisten(tree.As<ast::Unlisten>().channel);
      break;
    case Kind::kNotify:
      notifications_.Notify(tree.As<ast::Notify>().channel, tree.As<ast::Notify>().payload);
      break;
    case Kind::kCopy:
      return {"COPY", ExecuteCopy(commands_, tree.As<ast::Copy>())};
    default:
      return RunDdl(tree, options);
  }
  return {CommandTag(tree)};
}

CommandResult UtilityCommands::RunDdl(const ast::Statement& statement, const PlanOptions& options) {
  // A function in a default, a check or an index must not change what is being changed.
  if (runs_ddl_ && statement.kind != Kind::kLockTable)
    throw Error(sqlstate::kObjectInUse, "cannot run {} while another command is changing a table",
                CommandTag(statement));
  const StatementTraits traits = TraitsOf(statement);
  const Override in_ddl(runs_ddl_, !traits.Has(StatementTraits::kAdmitsCommands));
  const CatalogView before = commands_.catalog();
  const DdlResult result = ExecuteDdl(commands_, statement, options);
  if (traits.Has(StatementTraits::kReshapesTables)) {
    portals_.RequireTablesUnchanged(
        before, statement.kind == Kind::kTruncate ? "TRUNCATE" : CommandTag(statement));
  }
  if (traits.Has(StatementTraits::kCommitsAtOnce)) block_.CommitImplicit();
  return {result.tag, result.rows};
}

void UtilityCommands::Prepare(const Query& query) {
  const auto& prepare = query.tree->As<ast::Prepare>();
  std::vector<Oid> types;
  for (const ast::TypeName& name : prepare.parameter_types) {
    types.push_back(ResolveTypeName(commands_.statement(), name).type);
  }
  PreparedStatement statement{.name = std::string(prepare.name),
                              .query = std::make_shared<Query>(query.script, prepare.query),
                              .from_sql = true};
  if (const auto* rejected = prepare.query->If<ast::Rejected>()) rejected->Throw();
  plans_.Prepare(statement, types);
  prepared_.Add(std::move(statement));
}

void UtilityCommands::DeclareCursor(Portal& source) {
  const auto& declare = source.query->tree->As<ast::DeclareCursor>();
  const Plan& plan = *source.plan->plan;
  if (!plan.writing_ctes.empty()) {
    throw Error(sqlstate::kFeatureNotSupported,
                "DECLARE CURSOR must not contain data-modifying statements in WITH");
  }
  if (plan.writes && (declare.with_hold || declare.scroll == true)) {
    throw Unsupported(declare.with_hold ? "DECLARE CURSOR WITH HOLD ... FOR UPDATE"
                                        : "DECLARE SCROLL CURSOR ... FOR UPDATE");
  }
  if (declare.with_hold) commands_.statement().RequireUnrestricted("create a cursor WITH HOLD");
  if (!declare.with_hold && !block_.in_transaction_block()) {
    throw OutsideTransactionBlock("DECLARE CURSOR");
  }
  Portal& cursor =
      portals_.Create(declare.name, std::make_shared<Query>(source.query->script, declare.query));
  cursor.plan = source.plan;
  cursor.workspace = std::move(source.workspace);
  cursor.cursor = {declare.scroll.value_or(!plan.writes), declare.with_hold, declare.binary};
  cursor.Start(commands_);
}

std::string_view UtilityCommands::Discard(ast::Discard::What what) {
  const auto drop_temporary = [&] {
    if (commands_.catalog_session().temporary_schema() != 0) DropTemporaryObjects(commands_);
  };
  switch (what) {
    case ast::Discard::What::kPlans:
      prepared_.ExpirePlans();
      return "DISCARD PLANS";
    case ast::Discard::What::kSequences:
      commands_.statement().ForgetSequences();
      return "DISCARD SEQUENCES";
    case ast::Discard::What::kTemporary: {
      const CatalogView before = commands_.catalog();
      drop_temporary();
      portals_.RequireTablesUnchanged(before, "DROP TABLE");
      return "DISCARD TEMP";
    }
    case ast::Discard::What::kAll:
      break;
  }
  if (block_.in_transaction_block()) {
    throw Error(sqlstate::kActiveSqlTransaction,
                "DISCARD ALL cannot run inside a transaction block");
  }
  portals_.CloseNamed();
  settings_.Set("session_authorization", std::nullopt, SettingScope::kSession);
  settings_.ResetAll();
  prepared_.RemoveNamed();
  notifications_.Unlisten({});
  commands_.transaction().locker().UnlockAllSession();
  drop_temporary();
  commands_.statement().ForgetSequences();
  block_.CommitImplicit();
  return "DISCARD ALL";
}

std::string_view UtilityCommands::Deallocate(std::string_view name) {
  if (prepared_.is_binding())
    throw Error(sqlstate::kObjectInUse, "cannot DEALLOCATE while parameters are being bound");
  if (name.empty()) {
    prepared_.RemoveNamed();
    return "DEALLOCATE ALL";
  }
  prepared_.Get(name);
  prepared_.Remove(name);
  return "DEALLOCATE";
}

}  // namespace throngdb::inline session_layer
