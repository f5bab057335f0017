#include "commands/tables/alter_table.h"

#include <algorithm>
#include <ranges>
#include <string_view>
#include <vector>

#include "binder/updatability.h"
#include "commands/databases/tablespaces.h"
#include "commands/indexes/index_build.h"
#include "commands/objects/drop.h"
#include "commands/objects/lookup.h"
#include "commands/partitions/alter_family.h"
#include "commands/partitions/partitions.h"
#include "commands/partitions/propagation.h"
#include "commands/routines/triggers.h"
#include "commands/security/privileges.h"
#include "commands/tables/alter_column.h"
#include "commands/tables/alter_constraint.h"
#include "commands/tables/constraints.h"
#include "commands/tables/generated_columns.h"
#include "commands/tables/not_null.h"
#include "commands/tables/options.h"
#include "commands/tables/sequences.h"
#include "commands/tables/table_data.h"
#include "commands/tables/tables.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::ddl {
namespace {

using Action = ast::AlterAction::Type;

// Whatever order the actions were written in, they run in this one, as in PostgreSQL.
enum class Pass : uint8_t {
  kDrop,
  kRetype,
  kAddColumn,
  kExpression,
  kColumns,
  kAddConstraint,
  kRest
};

struct Rule {
  Action action;
  std::string_view name;
  std::string_view kinds;  // The letters of pg_class.relkind that it applies to. "r" has "p".
  Pass pass = Pass::kRest;
  TableLockMode mode = TableLockMode::kAccessExclusive;
};

constexpr TableLockMode kLetsWritersOn = TableLockMode::kShareUpdateExclusive;
constexpr TableLockMode kLetsReadersOn = TableLockMode::kShareRowExclusive;

constexpr Rule kRules[] = {
    {Action::kAddColumn, "ADD COLUMN", "rc", Pass::kAddColumn},
    {Action::kDropColumn, "DROP COLUMN", "rc", Pass::kDrop},
    {Action::kSetType, "ALTER COLUMN ... SET DATA TYPE", "rc", Pass::kRetype},
    {Action::kSetDefault, "ALTER COLUMN ... SET DEFAULT", "rv", Pass::kColumns},
    {Action::kDropDefault, "ALTER COLUMN ... SET DEFAULT", "rv", Pass::kDrop},
    {Action::kSetNotNull, "ALTER COLUMN ... SET NOT NULL", "r", Pass::kColumns},
    {Action::kDropNotNull, "ALTER COLUMN ... DROP NOT NULL", "r", Pass::kDrop},
    {Action::kSetExpression, "ALTER COLUMN ... SET EXPRESSION", "r", Pass::kExpression},
    {Action::kDropExpression, "ALTER COLUMN ... DROP EXPRESSION", "r", Pass::kDrop},
    {Action::kAddIdentity, "ALTER COLUMN ... ADD IDENTITY", "r"},
    {Action::kSetIdentity, "ALTER COLUMN ... SET", "r"},
    {Action::kDropIdentity, "ALTER COLUMN ... DROP IDENTITY", "r", Pass::kDrop},
    {Action::kSetStatistics, "ALTER COLUMN ... SET STATISTICS", "rm", Pass::kRest, kLetsWritersOn},
    {Action::kSetStorage, "ALTER COLUMN ... SET STORAGE", "rm"},
    {Action::kSetColumnOptions, "ALTER COLUMN ... SET", "rm", Pass::kRest, kLetsWritersOn},
    {Action::kResetColumnOptions, "ALTER COLUMN ... RESET", "rm", Pass::kRest, kLetsWritersOn},
    {Action::kAddConstraint, "ADD CONSTRAINT", "r", Pass::kAddConstraint},
    {Action::kAlterConstraint, "ALTER CONSTRAINT", "r"},
    {Action::kValidateConstraint, "VALIDATE CONSTRAINT", "r", Pass::kRest, kLetsWritersOn},
    {Action::kDropConstraint, "DROP CONSTRAINT", "r", Pass::kDrop},
    {Action::kSetOwner, "OWNER TO", "rvmSci"},
    {Action::kSetTablespace, "SET TABLESPACE", "rmi"},
    {Action::kSetReplicaIdentity, "REPLICA IDENTITY", "r"},
    {Action::kSetClusterIndex, "CLUSTER ON", "rm", Pass::kRest, kLetsWritersOn},
    {Action::kSetLogged, "SET LOGGED", "rS"},
    {Action::kSetUnlogged, "SET UNLOGGED", "rS"},
    {Action::kSetOptions, "SET", "rvmi", Pass::kRest, kLetsWritersOn},
    {Action::kResetOptions, "RESET", "rvmi", Pass::kRest, kLetsWritersOn},
    {Action::kEnableRowSecurity, "ENABLE ROW SECURITY", "r"},
    {Action::kDisableRowSecurity, "DISABLE ROW SECURITY", "r"},
    {Action::kForceRowSecurity, "FORCE ROW SECURITY", "r"},
    {Action::kUnforceRowSecurity, "NO FORCE ROW SECURITY", "r"},
    {Action::kEnableAllTriggers, "ENABLE TRIGGER ALL", "r", Pass::kRest, kLetsReadersOn},
    {Action::kDisableAllTriggers, "DISABLE TRIGGER ALL", "r", Pass::kRest, kLetsReadersOn},
    {Action::kEnableUserTriggers, "ENABLE TRIGGER USER", "r", Pass::kRest, kLetsReadersOn},
    {Action::kDisableUserTriggers, "DISABLE TRIGGER USER", "r", Pass::kRest, kLetsReadersOn},
    {Action::kSetTriggerState, "ENABLE or DISABLE TRIGGER", "r", Pass::kRest, kLetsReadersOn},
    {Action::kAttachPartition, "ATTACH PARTITION", "ri", Pass::kRest, kLetsWritersOn},
    {Action::kDetachPartition, "DETACH PARTITION", "r", Pass::kRest, kLetsWritersOn},
};

const Rule& RuleOf(const ast::AlterAction& action) {
  const Rule* rule = std::ranges::find(kRules, action.type, &Rule::action);
  if (rule == std::end(kRules)) throw Unsupported("this form of ALTER TABLE");
  return *rule;
}

TableLockMode ModeOf(const ast::AlterTable& statement) {
  TableLockMode mode = kLetsWritersOn;
  for (const ast::AlterAction& action : statement.actions) {
    const bool adds_foreign_key = action.type == Action::kAddConstraint &&
                                  action.constraint->type == ast::Constraint::Type::kForeignKey;
    mode = std::max(mode, adds_foreign_key ? kLetsReadersOn : RuleOf(action).mode);
  }
  return mode;
}

void RequireApplicable(const Object& relation, const Rule& rule) {
  const auto* table = relation.As<Table>();
  const char kind = table == nullptr          ? 'i'
                    : table->is_partitioned() ? 'r'
                                              : Raw(table->relation_kind);
  if (rule.kinds.find(kind) != std::string_view::npos) return;
  throw Error(sqlstate::kWrongObjectType, "ALTER action {} cannot be performed on relation \"{}\"",
              rule.name, relation.name)
      .Detail(fmt::format("This operation is not supported for {}{}s.", KindName(relation),
                          table != nullptr ? "" : "e"));
}

void SetTablespace(CommandContext& session, const Object& relation, std::string_view name) {
  CatalogSession& catalog = session.catalog_session();
  const Oid tablespace = ChooseTablespace(session, name, Persistence::kLogged);
  if (const auto* index = relation.As<Index>()) {
    if (index->tablespace == tablespace) return;
    catalog.Alter<Index>(index->oid, [&](Index& edited) { edited.tablespace = tablespace; });
    RebuildIndex(session, index->oid);
  } else if (relation.As<Table>()->tablespace != tablespace) {
    RewriteTable(session, catalog.Alter<Table>(relation.oid, [&](Table& edited) {
      edited.tablespace = tablespace;
    }));
  }
}

// A logged table must not refer to one that a crash would empty.
void CheckReferencesAllow(CommandContext& session, const Table& table, bool logged) {
  for (const auto& key : logged ? table.constraints : ForeignKeysTo(session.catalog(), table)) {
    const auto* other = session.catalog().Find<Table>(logged ? key->referenced_table : key->table);
    if (other == nullptr || other->oid == table.oid) continue;
    if ((other->persistence == Persistence::kLogged) == logged) continue;
    throw Error(sqlstate::kInvalidTableDefinition,
                R"(could not change table "{}" to {} because it references {} table "{}")",
                table.name, logged ? "logged" : "unlogged", logged ? "unlogged" : "logged",
                other->name);
  }
}

void SetPersistence(CommandContext& session, const Table& table, Persistence persistence) {
  if (table.persistence == Persistence::kTemporary) {
    throw Error(sqlstate::kInvalidTableDefinition,
                "cannot change logged status of table \"{}\" because it is temporary", table.name);
  }
  if (table.persistence == persistence) return;
  CheckReferencesAllow(session, table, persistence == Persistence::kLogged);
  session.catalog_session().Alter<Table>(table.oid,
                                         [&](Table& edited) { edited.persistence = persistence; });
  if (table.is_stored()) RewriteTable(session, table);
  for (const Table* sequence : OwnedSequences(session, table.oid)) {
    SetPersistence(session, *sequence, persistence);
  }
}

void ChangeOptions(CommandContext& session, const Object& relation,
                   const ast::AlterAction& action) {
  if (action.type == Action::kResetOptions &&
      std::ranges::any_of(action.options, &ast::Option::has_value))
    throw Error(sqlstate::kSyntaxError, "RESET must not include values for parameters");
  const auto change = [&](Options& options, OptionsOf owner) {
    if (action.type == Action::kResetOptions) return ResetOptions(options, action.options);
    SetOptions(options, owner, action.options);
  };
  CatalogSession& catalog = session.catalog_session();
  if (relation.kind == ObjectKind::kIndex) {
    catalog.Alter<Index>(relation.oid, [&](Index& index) {
      if (action.type == Action::kResetOptions) return ResetOptions(index.options, action.options);
      SetIndexOptions(index, action.options);
    });
    return;
  }
  catalog.Alter<Table>(relation.oid, [&](Table& table) {
    change(table.options, table.is_partitioned() ? OptionsOf::kPartitionedTable
                          : table.is_stored()    ? OptionsOf::kTable
                                                 : OptionsOf::kView);
    ApplyViewOptions(table);
    RequireCheckable(session, table);
  });
}

void SetOwner(CommandContext& session, const Object& relation, const ast::RoleName& name) {
  const Oid owner = OpenRole(session, name).oid;
  if (owner == relation.owner) return;
  RequireTransferable(session, relation, owner);
  if (relation.kind == ObjectKind::kIndex) {
    return Notice(
        session, NoticeLevel::kWarning,
        Error(sqlstate::kWrongObjectType, "cannot change owner of index \"{}\"", relation.name)
            .Hint("Change the ownership of the index's table, instead."));
  }
  if (relation.As<Table>()->sequence.owned_by.oid != 0) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot change owner of sequence \"{}\"",
                relation.name);
  }
  ChangeOwner(session, relation.oid, owner);
}

// Sets the flag on the named index, which it returns, and clears it on the table's others.
const Index* SingleOutIndex(CommandContext& session, const Table& table, std::string_view name,
                            bool Index::* flag) {
  const Index* chosen = nullptr;
  if (!name.empty()) {
    const Object* relation = session.catalog().FindRelation(table.schema, name);
    if (relation == nullptr) {
      throw Error(sqlstate::kUndefinedObject, R"(index "{}" for table "{}" does not exist)", name,
                  table.name);
    }
    RequireType(*relation, ast::ObjectType::kIndex);
    chosen = relation->As<Index>();
    if (chosen->table != table.oid) {
      throw Error(sqlstate::kWrongObjectType, R"("{}" is not an index for table "{}")", name,
                  table.name);
    }
  }
  for (const auto& index : table.indexes) {
    const bool wanted = index->name == name;
    if ((*index).*flag == wanted) continue;
    session.catalog_session().Alter<Index>(index->oid,
                                           [&](Index& edited) { edited.*flag = wanted; });
  }
  return chosen;
}

void SetClusterIndex(CommandContext& session, const Table& table, std::string_view name) {
  if (table.is_partitioned())
    throw Error(sqlstate::kFeatureNotSupported, "cannot mark index clustered in partitioned table");
  const Index* index = SingleOutIndex(session, table, name, &Index::clustered);
  if (index != nullptr && !index->method->can_cluster)
    throw Error(sqlstate::kFeatureNotSupported,
                "cannot cluster on index \"{}\" because access method does not support clustering",
                name);
  if (index != nullptr && (!index->predicate.empty() || !index->valid)) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot cluster on {} index \"{}\"",
                index->valid ? "partial" : "invalid", name);
  }
}

void SetReplicaIdentity(CommandContext& session, const Table& table,
                        const ast::AlterAction& action) {
  session.catalog_session().Alter<Table>(
      table.oid, [&](Table& edited) { edited.replica_identity = action.replica_identity; });
  const Index* index = SingleOutIndex(session, table, action.name, &Index::replica_identity);
  if (index == nullptr) return;
  const auto refuse_if = [&](bool unfit, SqlState state, std::string_view kind) {
    if (unfit)
      throw Error(state, "cannot use {} index \"{}\" as replica identity", kind, index->name);
  };
  refuse_if(!index->unique, sqlstate::kWrongObjectType, "non-unique");
  refuse_if(index->deferrable, sqlstate::kFeatureNotSupported, "non-immediate");
  refuse_if(index->has_expressions(), sqlstate::kFeatureNotSupported, "expression");
  refuse_if(!index->predicate.empty(), sqlstate::kFeatureNotSupported, "partial");
  for (const KeyColumn& key : index->keys) {
    if (table.columns[key.column].not_null) continue;
    throw Error(sqlstate::kWrongObjectType,
                R"(index "{}" cannot be used as replica identity because column "{}" is nullable)",
                index->name, table.columns[key.column].name);
  }
}

void SetFlag(CommandContext& session, const Table& table, bool Table::* flag, bool value) {
  session.catalog_session().Alter<Table>(table.oid, [&](Table& edited) { edited.*flag = value; });
}

void Apply(CommandContext& session, const Object& relation, const ast::AlterAction& action,
           bool only) {
  const auto* table = relation.As<Table>();
  switch (action.type) {
    case Action::kSetOwner:
      return SetOwner(session, relation, action.owner);
    case Action::kSetTablespace:
      return SetTablespace(session, relation, action.name);
    case Action::kSetOptions:
    case Action::kResetOptions:
      return ChangeOptions(session, relation, action);
    case Action::kAlterConstraint:
      return AlterConstraint(session, *table, action);
    case Action::kValidateConstraint:
      return ValidateConstraint(session, *table, action.name);
    case Action::kDropConstraint:
      return DropConstraint(session, *table, action);
    case Action::kSetReplicaIdentity:
      return SetReplicaIdentity(session, *table, action);
    case Action::kSetClusterIndex:
      return SetClusterIndex(session, *table, action.name);
    case Action::kSetLogged:
      return SetPersistence(session, *table, Persistence::kLogged);
    case Action::kSetUnlogged:
      return SetPersistence(session, *table, Persistence::kUnlogged);
    case Action::kEnableRowSecurity:
    case Action::kDisableRowSecurity:
      return SetFlag(session, *table, &Table::row_security,
                     action.type == Action::kEnableRowSecurity);
    case Action::kForceRowSecurity:
    case Action::kUnforceRowSecurity:
      return SetFlag(session, *table, &Table::forces_row_security,
                     action.type == Action::kForceRowSecurity);
    case Action::kEnableAllTriggers:
    case Action::kDisableAllTriggers:
      SetFlag(session, *table, &Table::triggers_enabled, action.type == Action::kEnableAllTriggers);
      [[fallthrough]];
    case Action::kEnableUserTriggers:
    case Action::kDisableUserTriggers: {
      const bool enables =
          action.type == Action::kEnableAllTriggers || action.type == Action::kEnableUserTriggers;
      return SetTriggerState(session, *table, "",
                             enables ? TriggerState::kOrigin : TriggerState::kDisabled, only);
    }
    case Action::kSetTriggerState:
      return SetTriggerState(session, *table, action.name,
                             static_cast<TriggerState>(action.trigger_state), only);
    case Action::kAttachPartition:
      return table != nullptr ? AttachPartition(session, *table, action)
                              : AttachIndex(session, *relation.As<Index>(), action.partition);
    case Action::kDetachPartition:
      return DetachPartition(session, *table, action);
    default:
      return AlterColumn(session, *table, action);
  }
}

// The relation, then those of its partitions that the statement may change. It locks them.
std::vector<Oid> AffectedFamily(CommandContext& session, const Object& relation,
                                const ast::AlterTable& statement) {
  const Action first = statement.actions.front().type;
  if (first == Action::kAttachPartition || first == Action::kDetachPartition) return {relation.oid};
  return LockFamily(session, relation.oid, ModeOf(statement));
}

}  // namespace

void AlterTable(CommandContext& session, const ast::AlterTable& statement) {
  const Object* relation = OpenAlteredRelation(session, statement.name, statement.object_type,
                                               statement.if_exists, ModeOf(statement));
  if (relation == nullptr) return;
  for (const ast::AlterAction& action : statement.actions) {
    RequireApplicable(*relation, RuleOf(action));
  }
  const std::vector<Oid> family = AffectedFamily(session, *relation, statement);
  const std::span<const Oid> partitions = std::span(family).subspan(1);
  const bool only = statement.name.only;
  const auto newest = [&](Oid table) -> const Table& {
    return session.catalog().Get<Table>(table);
  };
  if (IsOfType(*relation, ast::ObjectType::kTable)) {
    session.RequireNoDeferredChecks(*relation->As<Table>(), "ALTER TABLE");
    for (const Oid partition : partitions)
      session.RequireNoDeferredChecks(newest(partition), "ALTER TABLE");
    for (const ast::AlterAction& action : statement.actions)
      CheckAgainstFamily(session.catalog(), *relation->As<Table>(), action, only);
  }

  const Oid oid = relation->oid;
  const auto in_pass = [&](Pass pass) {
    std::vector<const ast::AlterAction*> actions;
    for (const ast::AlterAction& action : statement.actions) {
      if (RuleOf(action).pass == pass) actions.push_back(&action);
    }
    return actions;
  };
  const auto run = [&](Pass pass) {
    for (const ast::AlterAction* action : in_pass(pass)) {
      Apply(session, *session.catalog().FindObject(oid), *action, only);
      if (!IsRepeatedOn(*action, only)) continue;
      for (const Oid partition : partitions) Apply(session, newest(partition), *action, only);
    }
  };

  std::vector<const Table*> originals;
  for (const Oid member : family) originals.push_back(session.catalog().Find<Table>(member));
  run(Pass::kDrop);
  ChangeColumnTypes(session, originals, in_pass(Pass::kRetype));
  std::vector<const ast::Constraint*> constraints;
  for (const ast::AlterAction* action : in_pass(Pass::kAddColumn)) {
    if (!AddColumn(session, newest(oid), *action)) continue;
    for (const Oid partition : partitions) InheritNewColumn(session, newest(partition));
    const Table& before = newest(oid);
    NameNotNull(session, oid, *action->column);
    PassDown(session, before, ModeOf(statement));
    for (const ast::Constraint& own : action->column->constraints) constraints.push_back(&own);
  }
  for (const ast::AlterAction* action : in_pass(Pass::kExpression))
    SetExpression(session, std::span(family).first(only ? 1 : family.size()), *action);
  run(Pass::kColumns);
  for (const ast::AlterAction* action : in_pass(Pass::kAddConstraint)) {
    constraints.push_back(action->constraint);
  }
  if (!constraints.empty()) {
    const Table& before = newest(oid);
    AddConstraints(session, oid, constraints, /*table_is_new=*/false);
    if (!only) PassDown(session, before, ModeOf(statement));
  }
  run(Pass::kRest);
}

}  // namespace throngdb::ddl
