// The statements that are not planned and give no rows.
#include <algorithm>

#include "base/override.h"
#include "binder/definitions.h"
#include "catalog/catalog_version.h"
#include "catalog/partitions.h"
#include "commands/copy.h"
#include "commands/ddl.h"
#include "compiler/compiler.h"
#include "executor/constraints/deferred_checks.h"
#include "parser/ast_ddl.h"
#include "session/session.h"
#include "transaction/locks/locker.h"

namespace throngdb {
namespace {

using Kind = ast::StatementKind;

// A command that refuses to run in a transaction block does not wait for Sync to commit.
bool CommitsAtOnce(const ast::Statement& statement) {
  if (const auto* drop = statement.If<ast::Drop>()) {
    return drop->concurrently || drop->type == ast::ObjectType::kDatabase ||
           drop->type == ast::ObjectType::kTablespace;
  }
  if (const auto* index = statement.If<ast::CreateIndex>()) return index->concurrently;
  if (const auto* vacuum = statement.If<ast::Vacuum>()) return !vacuum->analyze_only;
  return statement.kind == Kind::kCreateDatabase || statement.kind == Kind::kCreateTablespace;
}

// Those of the first schema that has any.
struct NamedConstraint {
  Oid oid;  // Of a constraint or a constraint trigger.
  bool deferrable;
};

// Those of the first schema that has any, with their copies in partitions.
std::vector<NamedConstraint> ConstraintsNamed(const CatalogView& catalog, const SearchPath& path,
                                              const ast::QualifiedName& name) {
  std::vector<Oid> schemas = path.schemas;
  if (!name.schema.empty()) schemas = {catalog.GetSchema(path, name.schema).oid};
  std::vector<NamedConstraint> found;
  const auto add = [&](const Object& object) {
    if (const auto* constraint = object.As<Constraint>())
      found.push_back({object.oid, constraint->deferrable});
    if (const auto* trigger = object.As<Trigger>();
        trigger != nullptr && trigger->constraint_oid != 0)
      found.push_back({object.oid, trigger->deferrable});
  };
  for (const Oid schema : schemas) {
    for (const ObjectKind kind : {ObjectKind::kConstraint, ObjectKind::kTrigger}) {
      for (const Object* object :
           catalog.contents().FindAllByName(catalog.database(), kind, schema, name.name))
        add(*object);
    }
    for (size_t i = 0; i < found.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
      for (const Object* copy : catalog.Dependents(found[i].oid)) add(*copy);
    }
    if (!found.empty()) return found;
  }
  throw Error(sqlstate::kUndefinedObject, "constraint \"{}\" does not exist", name.name);
}

// In a way that no rollback of settings undoes.
bool ChangesSession(ast::StatementKind kind) {
  using enum ast::StatementKind;
  return kind == kPrepare || kind == kDeallocate || kind == kDiscard || kind == kCloseCursor ||
         kind == kListen || kind == kUnlisten;
}

}  // namespace

CommandResult Session::RunCommand(const Query& query, const PlanOptions& options) {
  const ast::Statement& tree = *query.tree;
  if (const auto* statement = tree.If<ast::Transaction>()) return {block_.Run(*statement)};

  if (ChangesSession(tree.kind)) RequireUnrestricted(fmt::format("execute {}", CommandTag(tree)));
  own_catalog.Refresh();
  switch (tree.kind) {
    case Kind::kSet:
      RunSet(tree.As<ast::Set>());
      break;
    case Kind::kSetTransaction:
      RunSetTransaction(tree.As<ast::SetTransaction>());
      break;
    case Kind::kSetConstraints:
      RunSetConstraints(tree.As<ast::SetConstraints>());
      break;
    case Kind::kDiscard:
      return {RunDiscard(tree.As<ast::Discard>().what)};
    case Kind::kPrepare:
      RunPrepare(query);
      break;
    case Kind::kDeallocate: {
      if (binds_parameters_)
        throw Error(sqlstate::kObjectInUse, "cannot DEALLOCATE while parameters are being bound");
      const std::string_view name = tree.As<ast::Deallocate>().name;
      if (name.empty()) {
        prepared_.RemoveNamed();
        return {"DEALLOCATE ALL"};
      }
      prepared_.Get(name);
      prepared_.Remove(name);
      break;
    }
    case Kind::kFetch: {
      const uint64_t rows = RunFetch(tree.As<ast::Fetch>(), [](std::span<const Value>) {});
      block_.Reveal();
      return {"MOVE", rows};
    }
    case Kind::kCloseCursor: {
      const std::string_view name = tree.As<ast::CloseCursor>().name;
      if (name.empty()) {
        portals_.CloseNamed();
        return {"CLOSE CURSOR ALL"};
      }
      CloseCursor(name);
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

CommandResult Session::RunDdl(const ast::Statement& statement, const PlanOptions& options) {
  // A function in a default, a check or an index must not change what is being changed.
  if (runs_ddl_ && statement.kind != Kind::kLockTable)
    throw Error(sqlstate::kObjectInUse, "cannot run {} while another command is changing a table",
                CommandTag(statement));
  const bool runs_query = statement.kind == Kind::kCreateTableAs ||
                          statement.kind == Kind::kRefresh || statement.kind == Kind::kTruncate;
  const Override in_ddl(runs_ddl_, !runs_query);
  const bool reshapes_tables =
      statement.kind == Kind::kDrop || statement.kind == Kind::kTruncate ||
      statement.kind == Kind::kAlterTable || statement.kind == Kind::kCreateIndex ||
      statement.kind == Kind::kRefresh || statement.kind == Kind::kReindex ||
      statement.kind == Kind::kDisposeOwned;
  const CatalogView before = catalog();
  const DdlResult result = ExecuteDdl(commands_, statement, options);
  if (reshapes_tables) {
    portals_.RequireTablesUnchanged(
        *this, before, statement.kind == Kind::kTruncate ? "TRUNCATE" : CommandTag(statement));
  }
  if (CommitsAtOnce(statement)) block_.CommitImplicit();
  return {result.tag, result.rows};
}

void Session::RunPrepare(const Query& query) {
  const auto& prepare = query.tree->As<ast::Prepare>();
  std::vector<Oid> types;
  for (const ast::TypeName& name : prepare.parameter_types) {
    types.push_back(ResolveTypeName(*this, name).type);
  }
  PreparedStatement statement{.name = std::string(prepare.name),
                              .query = std::make_shared<Query>(query.script, prepare.query),
                              .from_sql = true};
  Admit(*statement.query);
  Prepare(statement, types);
}

void Session::RunDeclare(Portal& source) {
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
  if (declare.with_hold) RequireUnrestricted("create a cursor WITH HOLD");
  if (!declare.with_hold && !in_transaction_block()) {
    throw OutsideTransactionBlock("DECLARE CURSOR");
  }
  Portal& cursor =
      portals_.Create(declare.name, std::make_shared<Query>(source.query->script, declare.query));
  cursor.plan = source.plan;
  cursor.workspace = std::move(source.workspace);
  cursor.cursor = {declare.scroll.value_or(!plan.writes), declare.with_hold, declare.binary};
  cursor.creation_time = context().statement_time;
  StartPlan(cursor);
}

Portal& Session::GetCursor(std::string_view name) {
  if (Portal* cursor = portals_.Find(name)) return *cursor;
  throw Error(sqlstate::kInvalidCursorName, "cursor \"{}\" does not exist", name);
}

void Session::CloseCursor(std::string_view name) {
  if (GetCursor(name).pins > 0)
    throw Error(sqlstate::kInvalidCursorState, "cannot drop active portal \"{}\"", name);
  portals_.Close(name);
}

uint64_t Session::RunFetch(const ast::Fetch& statement, RowSink sink) {
  Portal& cursor = GetCursor(statement.cursor);
  if (cursor.state != Portal::State::kStarted || cursor.query->planned != cursor.query->tree) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "portal \"{}\" cannot be run",
                statement.cursor);
  }
  const Portals::Pin pin(portals_, cursor);
  return cursor.Fetch(statement.direction, statement.count, sink);
}

void Session::RunSetConstraints(const ast::SetConstraints& statement) {
  WarnOutsideBlock("SET CONSTRAINTS");
  std::vector<Oid> deferrable;
  for (const ast::QualifiedName& name : statement.constraints) {
    for (const NamedConstraint& constraint : ConstraintsNamed(catalog(), search_path(), name)) {
      if (constraint.deferrable) {
        deferrable.push_back(constraint.oid);
      } else if (statement.deferred) {
        throw Error(sqlstate::kWrongObjectType, "constraint \"{}\" is not deferrable", name.name);
      }
    }
  }
  if (statement.constraints.empty() || !deferrable.empty()) {
    deferred_checks().SetMode(deferrable, statement.deferred);
  }
}

std::string_view Session::RunDiscard(ast::Discard::What what) {
  const auto drop_temporary = [&] {
    if (own_catalog.temporary_schema() != 0) DropTemporaryObjects(commands_);
  };
  switch (what) {
    case ast::Discard::What::kPlans:
      prepared_.ExpirePlans();
      return "DISCARD PLANS";
    case ast::Discard::What::kSequences:
      ForgetSequences();
      return "DISCARD SEQUENCES";
    case ast::Discard::What::kTemporary: {
      const CatalogView before = catalog();
      drop_temporary();
      portals_.RequireTablesUnchanged(*this, before, "DROP TABLE");
      return "DISCARD TEMP";
    }
    case ast::Discard::What::kAll:
      break;
  }
  if (in_transaction_block()) {
    throw Error(sqlstate::kActiveSqlTransaction,
                "DISCARD ALL cannot run inside a transaction block");
  }
  portals_.CloseNamed();
  SetSetting("session_authorization", std::nullopt, SettingScope::kSession);
  own_settings.ResetAll();
  prepared_.RemoveNamed();
  notifications_.Unlisten({});
  own_transaction.locker().UnlockAllSession();
  drop_temporary();
  ForgetSequences();
  block_.CommitImplicit();
  return "DISCARD ALL";
}

}  // namespace throngdb
