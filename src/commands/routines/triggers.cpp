#include "commands/routines/triggers.h"

#include <algorithm>
#include <bit>

#include "binder/definitions.h"
#include "catalog/catalog_session.h"
#include "commands/objects/drop.h"
#include "commands/objects/lookup.h"
#include "commands/partitions/propagation.h"
#include "commands/routines/routines.h"
#include "types/core/unsupported.h"

namespace throngdb::ddl {
namespace {

Error MissingTrigger(const Object& table, std::string_view name) {
  return {sqlstate::kUndefinedObject, R"(trigger "{}" for table "{}" does not exist)", name,
          table.name};
}

void CheckPlacement(const Table& table, const Trigger& trigger, bool has_condition) {
  const auto refuse_if = [&](bool wrong, std::string_view detail) {
    if (wrong)
      throw Error(sqlstate::kWrongObjectType, "\"{}\" is a {}", table.name, KindName(table))
          .Detail(std::string(detail));
  };
  const bool is_instead = trigger.timing == TriggerTiming::kInstead;
  const bool truncates = trigger.Has(TriggerEvent::kTruncate);
  refuse_if(!table.is_view() && is_instead, "Tables cannot have INSTEAD OF triggers.");
  refuse_if(table.is_view() && !is_instead && trigger.per_row,
            "Views cannot have row-level BEFORE or AFTER triggers.");
  refuse_if(table.is_view() && truncates, "Views cannot have TRUNCATE triggers.");
  const std::pair<bool, std::string_view> obstacles[] = {
      {truncates && trigger.per_row, "TRUNCATE FOR EACH ROW triggers are not supported"},
      {is_instead && !trigger.per_row, "INSTEAD OF triggers must be FOR EACH ROW"},
      {is_instead && has_condition, "INSTEAD OF triggers cannot have WHEN conditions"},
      {is_instead && !trigger.columns.empty(), "INSTEAD OF triggers cannot have column lists"}};
  for (const auto& [present, message] : obstacles) {
    if (present) throw Error(sqlstate::kFeatureNotSupported, "{}", message);
  }
}

StoredSql BindWhen(CommandContext& session, const Table& table, const Trigger& trigger,
                   const ast::Expr& condition) {
  BoundExpression bound =
      BindExpression(session, condition, {ExpressionUse::kTriggerCondition, &table});
  const auto refuse_if = [](bool wrong, std::string_view kind, std::string_view what) {
    if (wrong)
      throw Error(sqlstate::kInvalidObjectDefinition,
                  "{} trigger's WHEN condition cannot reference {} values", kind, what);
  };
  refuse_if(!trigger.per_row && (bound.reads_old || bound.reads_new), "statement", "column");
  refuse_if(trigger.Has(TriggerEvent::kInsert) && bound.reads_old, "INSERT", "OLD");
  refuse_if(trigger.Has(TriggerEvent::kDelete) && bound.reads_new, "DELETE", "NEW");
  if (trigger.timing == TriggerTiming::kBefore && bound.reads_new_tableoid)
    throw Error(sqlstate::kFeatureNotSupported,
                "BEFORE trigger's WHEN condition cannot reference NEW system columns");
  if (trigger.timing == TriggerTiming::kBefore && bound.reads_new_generated) {
    throw Error(sqlstate::kInvalidObjectDefinition,
                "BEFORE trigger's WHEN condition cannot reference NEW generated columns");
  }
  return std::move(bound.sql);
}

void CheckTransitionTables(const Table& table, const Trigger& trigger) {
  const auto refuse_if = [](bool wrong, SqlState state, std::string_view message) {
    if (wrong) throw Error(state, "{}", message);
  };
  const SqlState invalid = sqlstate::kInvalidObjectDefinition;
  const SqlState unsupported = sqlstate::kFeatureNotSupported;
  refuse_if(table.is_view(), sqlstate::kWrongObjectType,
            fmt::format("\"{}\" is a view", table.name));
  refuse_if(trigger.per_row && table.is_partitioned(), unsupported,
            fmt::format("\"{}\" is a partitioned table", table.name));
  refuse_if(trigger.per_row && table.parent != 0, unsupported,
            "ROW triggers with transition tables are not supported on partitions");
  refuse_if(trigger.timing != TriggerTiming::kAfter, invalid,
            "transition table name can only be specified for an AFTER trigger");
  refuse_if(trigger.Has(TriggerEvent::kTruncate), unsupported,
            "TRUNCATE triggers with transition tables are not supported");
  refuse_if(!std::has_single_bit(trigger.events), unsupported,
            "transition tables cannot be specified for triggers with more than one event");
  refuse_if(!trigger.columns.empty(), unsupported,
            "transition tables cannot be specified for triggers with column lists");
  refuse_if(!trigger.old_table.empty() && trigger.Has(TriggerEvent::kInsert), invalid,
            "OLD TABLE can only be specified for a DELETE or UPDATE trigger");
  refuse_if(!trigger.new_table.empty() && trigger.Has(TriggerEvent::kDelete), invalid,
            "NEW TABLE can only be specified for an INSERT or UPDATE trigger");
  refuse_if(trigger.old_table == trigger.new_table, invalid,
            "OLD TABLE name and NEW TABLE name cannot be the same");
}

Oid TriggerFunction(CommandContext& session, const Trigger& trigger, ast::QualifiedName name) {
  if (name.name == kSuppressRedundantUpdatesName &&
      (name.schema.empty() || name.schema == "pg_catalog")) {
    if (trigger.timing == TriggerTiming::kBefore && trigger.per_row &&
        trigger.events == Raw(TriggerEvent::kUpdate))
      return kSuppressRedundantUpdates;
    throw Error(SqlState{"39P01"}, "{}: must be called before update, for each row", name.name);
  }
  const ast::Signature no_parameters;
  name.signature = &no_parameters;
  if (LookForRoutine(session, ast::ObjectType::kFunction, name) == nullptr)
    RefuseUnsupportedFunction(name.name);
  const Object& function = OpenObject(session, ast::ObjectType::kFunction, name,
                                      TableLockMode::kAccessShare, privilege::kExecute);
  if (function.As<Routine>()->result == oid::kTrigger) return function.oid;
  throw Error(sqlstate::kInvalidObjectDefinition, "function {} must return type trigger",
              Written(name));
}

// Drops the triggers that this one, or its copies in partitions, will replace.
void MakeWayFor(CommandContext& session, const Trigger& trigger) {
  const std::vector<Oid> tables =
      trigger.per_row ? LockFamily(session, trigger.table, TableLockMode::kShareRowExclusive)
                      : std::vector{trigger.table};
  for (const Oid oid : tables) {
    const auto& table = session.catalog().Get<Table>(oid);
    const Trigger* old = table.FindTrigger(trigger.name);
    if (old == nullptr) continue;
    if (old->parent != 0 || old->constraint_oid != 0) {
      throw Error(sqlstate::kDuplicateObject, R"(trigger "{}" for relation "{}" is {} trigger)",
                  trigger.name, table.name,
                  old->parent != 0 ? "an internal or a child" : "a constraint");
    }
    DropObject(session, {old->oid}, DropBehavior::kRestrict);
  }
}

}  // namespace

void CreateTrigger(CommandContext& session, const ast::CreateTrigger& statement) {
  const Object& relation = OpenRelation(session, statement.table, TableLockMode::kShareRowExclusive,
                                        privilege::kTrigger);
  RequireUserObject(relation);
  if (!IsOfType(relation, ast::ObjectType::kTable) && !IsOfType(relation, ast::ObjectType::kView)) {
    throw Error(sqlstate::kWrongObjectType, "relation \"{}\" cannot have triggers", relation.name);
  }
  const Table& table = *relation.As<Table>();
  CatalogSession& catalog = session.catalog_session();
  Trigger trigger;
  trigger.name = statement.name;
  trigger.schema = table.schema;
  trigger.table = table.oid;
  trigger.timing = static_cast<TriggerTiming>(statement.timing);
  trigger.events = statement.events;
  trigger.per_row = statement.per_row;
  for (const std::string_view name : statement.columns) {
    const int column = ColumnOf(table, name);
    if (std::ranges::count(trigger.columns, column) > 0)
      throw Error(sqlstate::kDuplicateColumn, "column \"{}\" specified more than once", name);
    trigger.columns.push_back(column);
  }
  CheckPlacement(table, trigger, statement.condition != nullptr);
  trigger.old_table = statement.old_table;
  trigger.new_table = statement.new_table;
  if (trigger.has_transition_tables()) CheckTransitionTables(table, trigger);
  if (statement.condition != nullptr)
    trigger.condition = BindWhen(session, table, trigger, *statement.condition);
  trigger.function = TriggerFunction(session, trigger, statement.function);
  trigger.arguments.assign(statement.arguments.begin(), statement.arguments.end());
  trigger.deferrable = statement.deferrable;
  trigger.initially_deferred = statement.initially_deferred;
  if (!statement.referenced_table.name.empty()) {
    trigger.referenced_table = OpenTable(session, statement.referenced_table,
                                         TableLockMode::kAccessShare, privilege::kTrigger)
                                   .oid;
  }

  if (statement.or_replace) {
    if (const Trigger* old = table.FindTrigger(trigger.name)) trigger.comment = old->comment;
    MakeWayFor(session, trigger);
  } else {
    RequireFreeTriggerName(table, trigger.name);
  }
  if (statement.is_constraint) trigger.constraint_oid = catalog.catalog().AllocateOid();
  catalog.Create(std::move(trigger));
  PassDown(session, table, TableLockMode::kShareRowExclusive);
}

void DropTrigger(CommandContext& session, const ast::Drop& statement) {
  const ast::QualifiedName& name = statement.names.front();
  const Object* relation = FindRelation(session, name, TableLockMode::kAccessExclusive);
  if (relation == nullptr)
    return SkipOrThrow(session, statement.if_exists, MissingRelation(session, name));
  const Trigger* trigger = relation->kind == ObjectKind::kTable
                               ? relation->As<Table>()->FindTrigger(statement.member)
                               : nullptr;
  if (trigger != nullptr) return DropObject(session, {trigger->oid}, BehaviorOf(statement.cascade));
  if (!statement.if_exists) throw MissingTrigger(*relation, statement.member);
  Notice(session, fmt::format(R"(trigger "{}" for relation "{}" does not exist, skipping)",
                              statement.member, Written(name)));
}

const Trigger& OpenTrigger(CommandContext& session, const ast::ObjectName& name,
                           TableLockMode mode) {
  const Object& relation = OpenRelation(session, name.name, mode);
  const Trigger* trigger = relation.kind == ObjectKind::kTable
                               ? relation.As<Table>()->FindTrigger(name.member)
                               : nullptr;
  if (trigger == nullptr) throw MissingTrigger(relation, name.member);
  return *trigger;
}

void RequireFreeTriggerName(const Table& table, std::string_view name) {
  if (table.FindTrigger(name) != nullptr)
    throw Error(sqlstate::kDuplicateObject, R"(trigger "{}" for relation "{}" already exists)",
                name, table.name);
}

void AlterTrigger(CommandContext& session, Oid trigger, FunctionRef<void(Trigger&)> edit) {
  CheckStack();
  CatalogSession& catalog = session.catalog_session();
  catalog.LockObject(trigger, TableLockMode::kShareRowExclusive);
  catalog.Alter<Trigger>(trigger, edit);
  for (const Object* copy : catalog.view().Dependents(trigger))
    AlterTrigger(session, copy->oid, edit);
}

void SetTriggerState(CommandContext& session, const Table& table, std::string_view name,
                     TriggerState state, bool only) {
  if (!name.empty() && table.FindTrigger(name) == nullptr) throw MissingTrigger(table, name);
  const auto edit = [state](Trigger& edited) { edited.state = state; };
  for (const auto& trigger : table.triggers) {
    if (!name.empty() && trigger->name != name) continue;
    if (only) {
      session.catalog_session().Alter<Trigger>(trigger->oid, edit);
    } else {
      AlterTrigger(session, trigger->oid, edit);
    }
  }
}

}  // namespace throngdb::ddl
