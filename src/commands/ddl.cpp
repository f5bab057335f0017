#include "commands/ddl.h"

#include <utility>
#include <vector>

#include "commands/databases/databases.h"
#include "commands/databases/tablespaces.h"
#include "commands/indexes/indexes.h"
#include "commands/objects/drop.h"
#include "commands/objects/extensions.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/objects/rename.h"
#include "commands/routines/aggregates.h"
#include "commands/routines/routines.h"
#include "commands/routines/triggers.h"
#include "commands/security/memberships.h"
#include "commands/security/privileges.h"
#include "commands/security/roles.h"
#include "commands/tables/alter_table.h"
#include "commands/tables/maintenance.h"
#include "commands/tables/materialized_views.h"
#include "commands/tables/sequences.h"
#include "commands/tables/table_data.h"
#include "commands/tables/tables.h"
#include "commands/types/types.h"
#include "parser/parser.h"
#include "parser/statement_traits.h"
#include "table/table_store.h"

namespace throngdb::ddl {
namespace {

using Kind = ast::StatementKind;

void CreateSchema(CommandContext& session, const ast::CreateSchema& statement) {
  if (!statement.elements.empty()) throw Unsupported("CREATE SCHEMA with schema elements");
  const Role& owner =
      OpenRole(session, statement.owner.value_or(ast::RoleName{ast::RoleName::Type::kCurrentUser}));
  RequireOnDatabase(session, privilege::kCreate);
  RequireMembership(session, owner);
  Schema schema;
  schema.owner = owner.oid;
  schema.name = statement.name.empty() ? owner.name : statement.name;
  if (ClaimGlobalName(session, ObjectKind::kSchema, schema.name, statement.if_not_exists)) {
    session.catalog_session().Create(std::move(schema));
  }
}

void DropAnything(CommandContext& session, const ast::Drop& statement) {
  switch (statement.type) {
    case ast::ObjectType::kDatabase:
      return DropDatabase(session, statement);
    case ast::ObjectType::kTablespace:
      return DropTablespace(session, statement);
    case ast::ObjectType::kRole:
      return DropRoles(session, statement);
    case ast::ObjectType::kTrigger:
      return DropTrigger(session, statement);
    default:
      return Drop(session, statement);
  }
}

void Run(CommandContext& session, const ast::Statement& statement) {
  switch (statement.kind) {
    case Kind::kCreateTable:
      return CreateTable(session, statement.As<ast::CreateTable>());
    case Kind::kCreateIndex:
      return CreateIndex(session, statement.As<ast::CreateIndex>());
    case Kind::kCreateView:
      return CreateView(session, statement.As<ast::CreateView>());
    case Kind::kCreateSequence:
      return CreateSequence(session, statement.As<ast::CreateSequence>());
    case Kind::kCreateSchema:
      return CreateSchema(session, statement.As<ast::CreateSchema>());
    case Kind::kCreateDatabase:
      return CreateDatabase(session, statement.As<ast::CreateDatabase>());
    case Kind::kCreateTablespace:
      return CreateTablespace(session, statement.As<ast::CreateTablespace>());
    case Kind::kCreateEnum:
      return CreateEnum(session, statement.As<ast::CreateEnum>());
    case Kind::kCreateComposite:
      return CreateComposite(session, statement.As<ast::CreateComposite>());
    case Kind::kCreateDomain:
      return CreateDomain(session, statement.As<ast::CreateDomain>());
    case Kind::kCreateRoutine:
      return CreateRoutine(session, statement.As<ast::CreateRoutine>());
    case Kind::kCreateAggregate:
      return CreateAggregate(session, statement.As<ast::CreateAggregate>());
    case Kind::kAlterRoutine:
      return AlterRoutine(session, statement.As<ast::AlterRoutine>());
    case Kind::kCreateTrigger:
      return CreateTrigger(session, statement.As<ast::CreateTrigger>());
    case Kind::kCreateExtension:
      return CreateExtension(session, statement.As<ast::CreateExtension>());
    case Kind::kRefresh:
      return Refresh(session, statement.As<ast::Refresh>());
    case Kind::kCreateRole:
      return CreateRole(session, statement.As<ast::CreateRole>());
    case Kind::kAlterTable:
      return AlterTable(session, statement.As<ast::AlterTable>());
    case Kind::kAlterSequence:
      return AlterSequence(session, statement.As<ast::AlterSequence>());
    case Kind::kAlterEnum:
      return AlterEnum(session, statement.As<ast::AlterEnum>());
    case Kind::kAlterDomain:
      return AlterDomain(session, statement.As<ast::AlterDomain>());
    case Kind::kAlterDatabase:
      return AlterDatabase(session, statement.As<ast::AlterDatabase>());
    case Kind::kAlterRole:
      return AlterRole(session, statement.As<ast::AlterRole>());
    case Kind::kAlterDefaultSetting:
      return AlterDefaultSetting(session, statement.As<ast::AlterDefaultSetting>());
    case Kind::kAlterOwner:
      return AlterOwner(session, statement.As<ast::AlterOwner>());
    case Kind::kDisposeOwned:
      return DisposeOwned(session, statement.As<ast::DisposeOwned>());
    case Kind::kAlterSchema:
      return AlterSchema(session, statement.As<ast::AlterSchema>());
    case Kind::kRename:
      return Rename(session, statement.As<ast::Rename>());
    case Kind::kTruncate:
      return Truncate(session, statement.As<ast::Truncate>());
    case Kind::kComment:
      return Comment(session, statement.As<ast::Comment>());
    case Kind::kGrant:
      return Grant(session, statement.As<ast::Grant>());
    case Kind::kGrantRole:
      return GrantRole(session, statement.As<ast::GrantRole>());
    case Kind::kReindex:
      return Reindex(session, statement.As<ast::Reindex>());
    case Kind::kVacuum:
      return Vacuum(session, statement.As<ast::Vacuum>());
    case Kind::kDrop:
      return DropAnything(session, statement.As<ast::Drop>());
    case Kind::kLockTable:
      return LockTables(session, statement.As<ast::LockTable>());
    case Kind::kCheckpoint:
      if (!session.access().HasPowersOf(kCheckpointRole)) {
        throw Error(sqlstate::kInsufficientPrivilege,
                    "must be superuser or have privileges of pg_checkpoint to do CHECKPOINT");
      }
      return session.transaction().store().Checkpoint();
    case Kind::kAlterDefaultPrivileges:
      return AlterDefaultPrivileges(session, statement.As<ast::AlterDefaultPrivileges>());
    default:
      throw Unsupported(CommandTag(statement));
  }
}

}  // namespace
}  // namespace throngdb::ddl

namespace throngdb::inline commands_layer {

DdlResult ExecuteDdl(CommandContext& session, const ast::Statement& statement,
                     const PlanOptions& options) {
  const std::string_view tag = CommandTag(statement);
  if (TraitsOf(statement).Has(StatementTraits::kDefines) &&
      session.transaction().options().read_only) {
    throw Error(sqlstate::kReadOnlySqlTransaction, "cannot execute {} in a read-only transaction",
                tag);
  }
  session.catalog_session().Refresh();
  if (const auto* create = statement.If<ast::CreateTableAs>()) {
    const std::optional<uint64_t> rows = create->materialized
                                             ? ddl::CreateMaterializedView(session, *create)
                                             : ddl::CreateTableAs(session, *create, options);
    if (rows.has_value()) return {"SELECT", rows};
  } else {
    ddl::Run(session, statement);
  }
  return {tag};
}

void RunOnCommitActions(CommandContext& session) {
  std::vector<ObjectRef> doomed;
  CatalogSession& catalog = session.catalog_session();
  for (const Object* object : catalog.view().Dependents(catalog.temporary_schema())) {
    const auto* table = object->As<Table>();
    if (table == nullptr) continue;
    if (table->on_commit == OnCommit::kDrop) doomed.push_back({table->oid});
    if (table->on_commit != OnCommit::kDeleteRows) continue;
    for (const auto& key : table->referenced_by) {
      const Table& child = catalog.view().Get<Table>(key->table);
      if (child.on_commit == OnCommit::kDeleteRows) continue;
      throw Error(sqlstate::kFeatureNotSupported,
                  "unsupported ON COMMIT and foreign key combination")
          .Detail(fmt::format(
              R"(Table "{}" references "{}", but they do not have the same ON COMMIT setting.)",
              child.name, table->name));
    }
    if (ddl::HasRows(session, *table)) ddl::EmptyTable(session, *table);
  }
  ddl::DropObjects(session, doomed, ddl::DropBehavior::kCascadeQuietly);
}

void DropTemporaryObjects(CommandContext& session) {
  if (const Oid schema = session.catalog_session().temporary_schema(); schema != 0) {
    ddl::DropObject(session, {schema}, ddl::DropBehavior::kCascadeQuietly);
  }
}

}  // namespace throngdb::inline commands_layer
