#include "commands/tables/maintenance.h"

#include <algorithm>
#include <set>
#include <vector>

#include "binder/definitions.h"
#include "catalog/partitions.h"
#include "commands/objects/lookup.h"
#include "commands/partitions/partitions.h"
#include "commands/partitions/propagation.h"
#include "commands/routines/triggers.h"
#include "commands/tables/not_null.h"
#include "commands/tables/sequences.h"
#include "commands/tables/table_data.h"
#include "commands/tables/vacuum_options.h"
#include "commands/types/types.h"
#include "compiler/expressions.h"
#include "executor/row_evaluator.h"
#include "planner/statistics/table_statistics.h"
#include "runtime/fibers/fiber.h"
#include "table/table_store.h"

namespace throngdb::ddl {
namespace {

using ast::ObjectType;

void AddFamily(CommandContext& session, Oid table, std::vector<Oid>& tables) {
  for (const Oid member : LockFamily(session, table, TableLockMode::kAccessExclusive)) {
    if (std::ranges::count(tables, member) == 0) tables.push_back(member);
  }
}

void FireTruncateTriggers(CommandContext& session, std::span<const Oid> tables,
                          TriggerTiming timing) {
  for (const Oid oid : tables) {
    const auto& table = session.catalog().Get<Table>(oid);
    for (const auto& trigger : table.triggers) {
      if (trigger->timing != timing || !trigger->Has(TriggerEvent::kTruncate) ||
          !trigger->IsEnabled(session.statement().settings().is_replication_role_replica))
        continue;
      if (!trigger->condition.empty()) {
        RowEvaluator condition(session, PlanExpression(session, trigger->condition,
                                                       {ExpressionUse::kTriggerCondition, &table}));
        if (!condition.Evaluate().Identical(Value::Bool(true))) continue;
      }
      session.statement().routines().FireTrigger({*trigger, TriggerEvent::kTruncate});
    }
  }
}

// Adds the tables that refer to those listed, or without CASCADE, throws if there is one.
void AddReferencingTables(CommandContext& session, std::vector<Oid>& tables, bool cascade) {
  for (size_t i = 0; i < tables.size(); ++i) {
    const auto& parent = session.catalog().Get<Table>(tables[i]);
    for (const auto& key : ForeignKeysTo(session.catalog(), parent)) {
      if (!key->enforced || std::ranges::count(tables, key->table) > 0) continue;
      const std::string& child = session.catalog().Get<Table>(key->table).name;
      if (!cascade) {
        throw Error(sqlstate::kFeatureNotSupported,
                    "cannot truncate a table referenced in a foreign key constraint")
            .Detail(fmt::format(R"(Table "{}" references "{}".)", child, parent.name))
            .Hint(fmt::format(
                "Truncate table \"{}\" at the same time, or use TRUNCATE ... CASCADE.", child));
      }
      session.access().Require(session.catalog().Get<Table>(key->table), privilege::kTruncate);

      const size_t known = tables.size();
      LockAncestors(session, session.catalog().Get<Table>(key->table));
      AddFamily(session, key->table, tables);
      for (const Oid added : std::span(tables).subspan(known))
        Notice(session, fmt::format("truncate cascades to table \"{}\"",
                                    session.catalog().Get<Table>(added).name));
    }
  }
}

bool MayMaintain(CommandContext& session, const Object& relation) {
  return session.access().HasPowersOf(relation.owner) ||
         (session.access().Held(relation) & privilege::kMaintain) != 0 ||
         session.access().HasPowersOf(kDatabaseOwnerRole);
}

// False if one of them is in use, and the caller will not wait.
bool LockWithAncestors(CatalogSession& catalog, const Table& table, bool wait) {
  CheckStack();
  const auto* parent = catalog.view().Find<Table>(table.parent);
  return (parent == nullptr || LockWithAncestors(catalog, *parent, wait)) &&
         catalog.LockRelation(table.oid, TableLockMode::kAccessExclusive, wait);
}

// A view takes along the relations that it reads.
void LockRelation(CommandContext& session, const Table& table, const ast::LockTable& statement,
                  Oid asker, std::set<Oid>& locked, bool only = false) {
  CheckStack();
  using Mode = ast::LockTable::Mode;
  const uint32_t enough =
      statement.mode == Mode::kAccessShare
          ? privilege::kSelect
          : PrivilegeMask(statement.mode == Mode::kRowExclusive ? "awdD" : "wdD");
  Access(session.catalog(), asker).Require(table, enough | privilege::kMaintain);
  if (!locked.insert(table.oid).second) return;
  CatalogSession& catalog = session.catalog_session();
  const auto mode = static_cast<TableLockMode>(statement.mode);
  if (!catalog.LockRelation(table.oid, mode, !statement.no_wait)) {
    throw Error(sqlstate::kLockNotAvailable, "could not obtain lock on relation \"{}\"",
                table.name);
  }
  const auto* newest = catalog.Refresh().Find<Table>(table.oid);
  if (newest == nullptr || newest->is_materialized()) return;
  if (newest->is_partitioned() && !only) {
    for (const Oid partition : PartitionsOf(catalog.view(), *newest).all()) {
      if (const auto* found = catalog.view().Find<Table>(partition))
        LockRelation(session, *found, statement, kBootstrapRole, locked);
    }
  }
  for (const ObjectRef& reference : newest->query.references) {
    const auto* read = catalog.view().Find<Table>(reference.oid);
    if (read != nullptr && (read->holds_rows() || read->is_view())) {
      LockRelation(session, *read, statement,
                   newest->HasFlag("security_invoker") ? session.current_role() : newest->owner,
                   locked);
    }
  }
}

const Object& CommentedConstraint(CommandContext& session, const ast::ObjectName& target) {
  if (target.type == ObjectType::kDomainConstraint) {
    const Object& domain =
        OpenObject(session, ObjectType::kDomain, target.name, TableLockMode::kAccessShare);
    return ConstraintOf(*domain.As<UserType>(), target.member);
  }
  const Table& table = OpenTable(session, target.name, TableLockMode::kAccessShare);
  if (const Constraint* constraint = FindOrNameConstraint(session, table, target.member))
    return *constraint;
  throw Error(sqlstate::kUndefinedObject, R"(constraint "{}" for table "{}" does not exist)",
              target.member, table.name);
}

}  // namespace

void Truncate(CommandContext& session, const ast::Truncate& statement) {
  std::vector<Oid> tables;
  for (const ast::QualifiedName& name : statement.tables) {
    const Table& table =
        OpenTable(session, name, TableLockMode::kAccessExclusive, privilege::kTruncate);
    if (name.only && table.is_partitioned())
      throw Error(sqlstate::kWrongObjectType, "cannot truncate only a partitioned table");
    AddFamily(session, table.oid, tables);
  }
  AddReferencingTables(session, tables, statement.cascade);
  FireTruncateTriggers(session, tables, TriggerTiming::kBefore);
  for (const Oid oid : tables) {
    const auto& table = session.catalog().Get<Table>(oid);
    session.RequireNoDeferredChecks(table, "TRUNCATE");
    EmptyTable(session, table);
    if (!statement.restart_identity) continue;
    for (const Table* sequence : OwnedSequences(session, oid)) {
      session.access().RequireOwner(*sequence);
      ChangeSequence(session, sequence->oid, {.restart = true});
    }
  }
  FireTruncateTriggers(session, tables, TriggerTiming::kAfter);
}

// Retirement does the cleaning, and the table layer keeps the planner's row counts current.
void Vacuum(CommandContext& session, const ast::Vacuum& statement) {
  CheckVacuumOptions(statement);
  const bool full = IsSet(statement, "full") && !IsCleared(statement, "process_main");
  if (!statement.analyze_only) RequireOwnTransaction(session, "VACUUM");
  const bool skips_locked = IsSet(statement, "skip_locked");
  const TableLockMode mode =
      skips_locked ? TableLockMode::kAccessShare : TableLockMode::kShareUpdateExclusive;
  std::vector<Oid> tables;
  for (const ast::Vacuum::Table& target : statement.tables) {
    const Object& relation =
        OpenRelation(session, target.name, TableLockMode::kAccessShare, kNeedsNothing);
    if (!MayMaintain(session, relation)) {
      Notice(session, NoticeLevel::kWarning,
             Error(sqlstate::kWarning, "skipping \"{}\" --- only table or database owner can {} it",
                   relation.name, statement.analyze_only ? "analyze" : "vacuum"));
      continue;
    }
    session.catalog_session().LockObject(relation.oid, mode);
    if (!HoldsRows(relation) && !IsOfType(relation, ObjectType::kTable)) {
      Notice(session, NoticeLevel::kWarning,
             Error(sqlstate::kWarning,
                   "skipping \"{}\" --- cannot {} non-tables or special system tables",
                   relation.name, statement.analyze_only ? "analyze" : "vacuum"));
      continue;
    }
    for (const std::string_view column : target.columns) {
      ColumnOf(*relation.As<Table>(), column);
      if (std::ranges::count(target.columns, column) == 1) continue;
      throw Error(sqlstate::kDuplicateColumn,
                  R"(column "{}" of relation "{}" appears more than once)", column, relation.name);
    }
    for (const Table* member : FamilyOf(session.catalog(), *relation.As<Table>())) {
      if (!target.name.only || member->oid == relation.oid) tables.push_back(member->oid);
    }
  }
  if (statement.analyze_only || IsSet(statement, "analyze"))
    session.statement().statistics().Forget();
  if (statement.analyze_only) return;
  if (statement.tables.empty() && full) {
    for (const Table* table : session.catalog().List<Table>()) {
      if (!session.catalog().IsTemporary(*table) && MayMaintain(session, *table))
        tables.push_back(table->oid);
    }
  }
  session.block().CommitAndBegin();
  session.transaction().store().AwaitRetirement();
  if (!full) return;
  for (const Oid oid : tables) {
    const auto* table = session.catalog().Find<Table>(oid);
    if (table == nullptr || !table->is_stored()) continue;
    CatalogSession& catalog = session.catalog_session();
    if (!LockWithAncestors(catalog, *table, /*wait=*/!skips_locked)) {
      Notice(session, NoticeLevel::kWarning,
             Error(sqlstate::kLockNotAvailable, "skipping vacuum of \"{}\" --- lock not available",
                   table->name));
      session.block().CommitAndBegin();
      continue;
    }
    const auto* locked = catalog.Refresh().Find<Table>(oid);
    if (locked != nullptr) RewriteTable(session, *locked);
    session.block().CommitAndBegin();
  }
}

void LockTables(CommandContext& session, const ast::LockTable& statement) {
  if (!session.block().in_transaction_block()) {
    throw Error(sqlstate::kNoActiveSqlTransaction,
                "LOCK TABLE can only be used in transaction blocks");
  }
  std::set<Oid> locked;
  for (const ast::QualifiedName& name : statement.tables) {
    // While we wait, the name may pass to another table.
    while (true) {
      const CatalogView& catalog = session.catalog_session().Refresh();
      if (!name.schema.empty()) catalog.GetSchema(session.search_path(), name.schema);
      const Object& relation = catalog.GetRelation(session.search_path(), name.schema, name.name);
      if (locked.contains(relation.oid)) break;
      if (!IsOfType(relation, ObjectType::kTable) && !IsOfType(relation, ObjectType::kView)) {
        throw Error(sqlstate::kWrongObjectType, "cannot lock relation \"{}\"", relation.name);
      }
      LockRelation(session, *relation.As<Table>(), statement, session.current_role(), locked,
                   name.only);
    }
  }
}

void Comment(CommandContext& session, const ast::Comment& statement) {
  const ast::ObjectName& target = statement.object;
  CatalogSession& catalog = session.catalog_session();
  const auto set = [&](Object& object) { object.comment = statement.text; };
  if (target.type == ObjectType::kTableConstraint || target.type == ObjectType::kDomainConstraint) {
    catalog.Alter<Object>(CommentedConstraint(session, target).oid, set);
    return;
  }
  if (target.type == ObjectType::kTrigger) {
    catalog.Alter<Object>(OpenTrigger(session, target, TableLockMode::kShareUpdateExclusive).oid,
                          set);
    return;
  }
  const bool on_column = !target.member.empty();
  const Object& object = OpenObject(session, on_column ? ObjectType::kTable : target.type,
                                    target.name, TableLockMode::kShareUpdateExclusive);
  if (!on_column) {
    if (target.type <= ObjectType::kSequence) RequireType(object, target.type);
    catalog.Alter<Object>(object.oid, set);
    return;
  }
  if (object.kind == ObjectKind::kIndex || IsOfType(object, ObjectType::kSequence)) {
    throw Error(sqlstate::kWrongObjectType, "cannot set comment on relation \"{}\"", object.name);
  }
  catalog.Alter<Table>(object.oid, [&](Table& table) {
    table.columns[ColumnOf(table, target.member, "comment on")].comment = statement.text;
  });
}

}  // namespace throngdb::ddl
