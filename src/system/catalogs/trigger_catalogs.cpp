// What the catalogs say of triggers.
#include <fmt/format.h>

#include "system/functions/definitions.h"
#include "system/functions/names.h"
#include "system/information_schema/standard.h"
#include "system/relation.h"
#include "system/values.h"
#include "types/core/registry.h"
#include "types/core/support.h"
#include "types/strings/quoting.h"

namespace throngdb::system {
namespace {

std::string ActionOf(StatementContext& session, const Trigger& trigger) {
  std::vector<std::string> arguments;
  for (const std::string& argument : trigger.arguments)
    builtin::AppendQuoted(argument, '\'', arguments.emplace_back());
  return fmt::format("EXECUTE FUNCTION {}({})",
                     trigger.function == kSuppressRedundantUpdates
                         ? std::string(kSuppressRedundantUpdatesName)
                         : VisibleName(session, session.catalog().Get<Routine>(trigger.function)),
                     fmt::join(arguments, ", "));
}

Value GetTriggerDefinition(const Call& call) {
  StatementContext& session = SessionOf(call);
  const CatalogView& catalog = session.catalog();
  const auto* trigger = catalog.Find<Trigger>(call.Int(0));
  if (trigger == nullptr) return Value::Null();
  const bool pretty = call.size() > 1 && call.Bool(1);
  const auto& table = catalog.Get<Table>(trigger->table);
  std::vector<std::string> events;
  for (const TriggerEvent event : kTriggerEvents) {
    if (!trigger->Has(event)) continue;
    events.emplace_back(throngdb::NameOf(event));
    if (event == TriggerEvent::kUpdate && !trigger->columns.empty())
      events.back() += " OF " + ColumnList(table, trigger->columns);
  }
  std::string text = fmt::format(
      "CREATE {}TRIGGER {} {} {} ON {} ", trigger->constraint_oid != 0 ? "CONSTRAINT " : "",
      QuoteIdentifier(trigger->name), throngdb::NameOf(trigger->timing), fmt::join(events, " OR "),
      pretty ? VisibleName(session, table) : QualifiedName(catalog, table));
  if (trigger->referenced_table != 0)
    text += fmt::format("FROM {} ",
                        VisibleName(session, catalog.Get<Table>(trigger->referenced_table)));
  if (trigger->constraint_oid != 0)
    text += fmt::format("{}DEFERRABLE INITIALLY {} ", trigger->deferrable ? "" : "NOT ",
                        trigger->initially_deferred ? "DEFERRED" : "IMMEDIATE");
  if (trigger->has_transition_tables()) text += "REFERENCING ";
  if (!trigger->old_table.empty())
    text += fmt::format("OLD TABLE AS {} ", QuoteIdentifier(trigger->old_table));
  if (!trigger->new_table.empty())
    text += fmt::format("NEW TABLE AS {} ", QuoteIdentifier(trigger->new_table));
  text += trigger->per_row ? "FOR EACH ROW " : "FOR EACH STATEMENT ";
  if (!trigger->condition.empty())
    text += fmt::format("WHEN ({}) ", TriggerConditionText(session, *trigger, pretty));
  return call.Copy(text + ActionOf(session, *trigger));
}

void ScanTriggers(Scan& scan) {
  for (const Table* table : scan.Objects<Table>("tgrelid")) {
    for (const auto& trigger : table->triggers) {
      std::vector<int64_t> columns;
      for (const int column : trigger->columns) columns.push_back(column + 1);
      std::string arguments;
      for (const std::string& argument : trigger->arguments) arguments.append(argument) += '\0';
      scan.Emit(
          {trigger->oid, table->oid, trigger->parent, trigger->name, trigger->function,
           Raw(trigger->timing) | trigger->events | (trigger->per_row ? 1 : 0), Raw(trigger->state),
           trigger->referenced_table, trigger->constraint_oid, trigger->deferrable,
           trigger->initially_deferred, trigger->arguments.size(),
           Vector(oid::kInt2, columns, scan.arena()), arguments,
           NodeTree(TreeKind::kTriggerCondition, trigger->oid, trigger->condition, scan.arena()),
           NullIfEmpty(trigger->old_table), NullIfEmpty(trigger->new_table)});
    }
  }
}

void ScanStandardTriggers(Scan& scan) {
  for (const Table* table : ShownRelations(scan, "event_object_table", "rpv")) {
    const std::string_view schema = scan.catalog().SchemaName(*table);
    std::map<std::tuple<TriggerEvent, TriggerTiming, bool>, int> order;
    for (const auto& trigger : table->triggers) {
      for (const TriggerEvent event : kTriggerEvents) {
        if (!trigger->Has(event) || event == TriggerEvent::kTruncate) continue;
        scan.Emit({DatabaseName(scan), schema, trigger->name, throngdb::NameOf(event),
                   DatabaseName(scan), schema, table->name,
                   ++order[{event, trigger->timing, trigger->per_row}],
                   NullIfEmpty(TriggerConditionText(scan.session(), *trigger)),
                   ActionOf(scan.session(), *trigger), trigger->per_row ? "ROW" : "STATEMENT",
                   throngdb::NameOf(trigger->timing), NullIfEmpty(trigger->old_table),
                   NullIfEmpty(trigger->new_table)});
      }
    }
  }
}

void ScanTriggeredColumns(Scan& scan) {
  for (const Table* table : ShownRelations(scan, "event_object_table", "rpv")) {
    const std::string_view schema = scan.catalog().SchemaName(*table);
    for (const auto& trigger : table->triggers) {
      for (const int column : trigger->columns) {
        scan.Emit({DatabaseName(scan), schema, trigger->name, DatabaseName(scan), schema,
                   table->name, table->columns[column].name});
      }
    }
  }
}

constexpr Relation kTriggerCatalogs[] = {
    {kPgTrigger, "pg_trigger", ScanTriggers,
     "oid oid, tgrelid oid*, tgparentid oid, tgname name, tgfoid oid, tgtype int2, tgenabled char, "
     "tgisinternal bool=false, tgconstrrelid oid, tgconstrindid oid=0, tgconstraint oid, "
     "tgdeferrable bool, tginitdeferred bool, tgnargs int2, tgattr int2vector, tgargs bytea, "
     "tgqual pg_node_tree, tgoldtable name, tgnewtable name"},
    {13001, "triggers", ScanStandardTriggers,
     "trigger_catalog name, trigger_schema name, trigger_name name, event_manipulation varchar, "
     "event_object_catalog name, event_object_schema name, event_object_table name*, action_order "
     "int4, action_condition varchar, action_statement varchar, action_orientation varchar, "
     "action_timing varchar, action_reference_old_table name, action_reference_new_table "
     "name, action_reference_old_row name=null, action_reference_new_row name=null, created "
     "timestamptz=null"},
    {13037, "triggered_update_columns", ScanTriggeredColumns,
     "trigger_catalog name, trigger_schema name, trigger_name name, event_object_catalog name, "
     "event_object_schema name, event_object_table name*, event_object_column name"},
};

constexpr FunctionEntry kTriggerFunctions[] = {
    {"pg_get_triggerdef(oid) text stable", GetTriggerDefinition},
    {"pg_get_triggerdef(oid, bool) text stable", GetTriggerDefinition},
};

}  // namespace

std::span<const Relation> TriggerCatalogs() { return kTriggerCatalogs; }

void RegisterTriggerFunctions(Registry& registry) { registry.Add(kTriggerFunctions); }

}  // namespace throngdb::system
