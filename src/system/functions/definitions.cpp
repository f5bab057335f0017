#include "system/functions/definitions.h"

#include <algorithm>
#include <charconv>

#include "base/crc32c.h"
#include "binder/definitions.h"
#include "binder/updatability.h"
#include "deparse/deparse.h"
#include "parser/ast_query.h"
#include "system/builtins.h"
#include "system/functions/names.h"
#include "system/functions/partition_definitions.h"
#include "system/functions/routine_definitions.h"
#include "system/values.h"
#include "types/collations/collation.h"
#include "types/strings/quoting.h"

namespace throngdb::system {
namespace {

void AppendItem(std::string& list, std::string_view item) {
  if (!list.empty()) list += ", ";
  list += item;
}

std::string PredicateText(StatementContext& session, const Index& index, bool pretty) {
  const auto& table = session.catalog().Get<Table>(index.table);
  return DeparseExpression(session, index.predicate,
                           {.use = ExpressionUse::kIndexPredicate, .table = &table}, pretty);
}

std::string OptionsText(const Options& options) {
  std::string list;
  for (const auto& [name, value] : options) {
    AppendItem(list, QuoteIdentifier(name) + '=' +
                         (QuoteIdentifier(value) == value ? value : QuoteLiteral(value)));
  }
  return list;
}

std::string ActionText(std::string_view event, ReferentialAction action) {
  switch (action) {
    case ReferentialAction::kNoAction:
      return {};
    case ReferentialAction::kRestrict:
      return fmt::format(" ON {} RESTRICT", event);
    case ReferentialAction::kCascade:
      return fmt::format(" ON {} CASCADE", event);
    default:
      return fmt::format(" ON {} SET {}", event,
                         action == ReferentialAction::kSetNull ? "NULL" : "DEFAULT");
  }
}

std::string ForeignKeyText(StatementContext& session, const Constraint& key) {
  const auto& table = session.catalog().Get<Table>(key.table);
  const auto& parent = session.catalog().Get<Table>(key.referenced_table);
  std::string text =
      fmt::format("FOREIGN KEY ({}) REFERENCES {}({}){}{}{}", ColumnList(table, key.columns),
                  VisibleName(session, parent), ColumnList(parent, key.referenced_columns),
                  key.match_full ? " MATCH FULL" : "", ActionText("UPDATE", key.on_update),
                  ActionText("DELETE", key.on_delete));
  if (!key.on_delete_columns.empty())
    text += fmt::format(" ({})", ColumnList(table, key.on_delete_columns));
  return text;
}

std::string UniqueKeyText(const CatalogView& catalog, const Constraint& key) {
  const auto& table = catalog.Get<Table>(key.table);
  std::string text = key.type == ConstraintKind::kPrimaryKey ? "PRIMARY KEY" : "UNIQUE";
  if (catalog.Get<Index>(key.index).nulls_not_distinct) text += " NULLS NOT DISTINCT";
  text += fmt::format(" ({})", ColumnList(table, key.columns));
  if (!key.included.empty()) text += fmt::format(" INCLUDE ({})", ColumnList(table, key.included));
  return text;
}

bool IsPretty(const Call& call, size_t index) { return call.size() > index && call.Bool(index); }

Value GetConstraintDefinition(const Call& call) {
  StatementContext& session = SessionOf(call);
  const auto* constraint = session.catalog().Find<Constraint>(call.Int(0));
  if (constraint == nullptr) {
    for (const Trigger* trigger : session.catalog().List<Trigger>()) {
      if (trigger->constraint_oid != call.Int(0) || trigger->constraint_oid == 0) continue;
      return call.Copy(fmt::format("TRIGGER{}{}", trigger->deferrable ? " DEFERRABLE" : "",
                                   trigger->initially_deferred ? " INITIALLY DEFERRED" : ""));
    }
    return Value::Null();
  }
  std::string text;
  if (constraint->type == ConstraintKind::kCheck) {
    text = fmt::format("CHECK ({}){}", CheckText(session, *constraint, IsPretty(call, 1)),
                       constraint->no_inherit ? " NO INHERIT" : "");
  } else if (constraint->type == ConstraintKind::kNotNull) {
    text = "NOT NULL";
    if (const auto* table = session.catalog().Find<Table>(constraint->table))
      text += ' ' + ColumnList(*table, constraint->columns);
    if (constraint->no_inherit) text += " NO INHERIT";
  } else if (constraint->type == ConstraintKind::kForeignKey) {
    text = ForeignKeyText(session, *constraint);
  } else {
    text = UniqueKeyText(session.catalog(), *constraint);
  }
  if (constraint->deferrable) text += " DEFERRABLE";
  if (constraint->initially_deferred) text += " INITIALLY DEFERRED";
  if (!constraint->validated) text += constraint->enforced ? " NOT VALID" : " NOT ENFORCED";
  return call.Copy(text);
}

Value GetIndexDefinition(const Call& call) {
  StatementContext& session = SessionOf(call);
  const auto* index = session.catalog().Find<Index>(call.Int(0));
  if (index == nullptr) return Value::Null();
  const bool pretty = IsPretty(call, 2);
  if (call.size() == 1 || call.Int(1) == 0)
    return call.Copy(IndexDefinition(session, *index, pretty));
  const auto& table = session.catalog().Get<Table>(index->table);
  size_t position = call.Int(1) - 1;
  if (position < index->keys.size())
    return call.Copy(KeyText(session, table, index->keys[position], pretty));
  position -= index->keys.size();
  return call.Copy(
      position < index->included.size() ? ColumnList(table, {&index->included[position], 1}) : "");
}

Value ViewDefinitionOf(const Call& call, const Object* relation) {
  const Table* view = relation != nullptr ? relation->As<Table>() : nullptr;
  if (view == nullptr || view->query.empty()) return Value::Null();
  const bool has_line_width = call.size() > 1 && call.site.argument_types[1] == oid::kInt4;
  return call.Copy(ViewDefinition(SessionOf(call), *view, has_line_width || IsPretty(call, 1)));
}

Value GetViewDefinition(const Call& call) {
  return ViewDefinitionOf(call, SessionOf(call).catalog().FindObject(call.Int(0)));
}

Value GetNamedViewDefinition(const Call& call) {
  return ViewDefinitionOf(call, &RelationNamed(SessionOf(call), call.Bytes(0)));
}

Value GetRuleDefinition(const Call& call) {
  StatementContext& session = SessionOf(call);
  const bool pretty = IsPretty(call, 1);
  for (const Table* view : session.catalog().List<Table>()) {
    if (view->query.empty() || view->rule_oid != call.Int(0)) continue;
    return call.Copy(
        fmt::format("CREATE RULE \"_RETURN\" AS\n    ON SELECT TO {} DO INSTEAD {}",
                    pretty ? VisibleName(session, *view) : QualifiedName(session.catalog(), *view),
                    ViewDefinition(session, *view, pretty)));
  }
  return Value::Null();
}

std::string KeyExpressionsText(StatementContext& session, Oid table,
                               std::span<const KeyColumn> keys, bool pretty) {
  const ExpressionScope scope{.use = ExpressionUse::kIndexKey,
                              .table = &session.catalog().Get<Table>(table)};
  std::string list;
  for (const KeyColumn& key : keys) {
    if (key.column < 0) AppendItem(list, DeparseExpression(session, key.expression, scope, pretty));
  }
  return list;
}

// Empty if what the tree refers to is gone.
std::string TreeText(StatementContext& session, TreeKind kind, const Object& object,
                     size_t position, bool pretty) {
  if (const auto* table = object.As<Table>();
      table != nullptr && kind == TreeKind::kColumnDefault) {
    return position < table->columns.size()
               ? DefaultText(session, *table, table->columns[position], pretty)
               : "";
  }
  if (const auto* table = object.As<Table>(); table != nullptr && kind != TreeKind::kView) {
    return kind == TreeKind::kPartitionBound
               ? PartitionBoundText(session, *table)
               : KeyExpressionsText(session, table->oid, table->partition_key, pretty);
  }
  if (const auto* routine = object.As<Routine>();
      routine != nullptr && kind == TreeKind::kParameterDefaults) {
    std::string list;
    for (const RoutineParameter& parameter : routine->parameters) {
      if (!parameter.default_value.empty())
        AppendItem(list, ParameterDefaultText(session, *routine, parameter));
    }
    return list;
  }
  if (const auto* trigger = object.As<Trigger>())
    return TriggerConditionText(session, *trigger, pretty);
  if (const auto* index = object.As<Index>()) {
    if (kind == TreeKind::kIndexKeys)
      return KeyExpressionsText(session, index->table, index->keys, pretty);
    return index->predicate.empty() ? "" : PredicateText(session, *index, pretty);
  }
  if (const auto* check = object.As<Constraint>()) return CheckText(session, *check, pretty);
  if (const auto* domain = object.As<UserType>())
    return DomainDefaultText(session, *domain, pretty);
  throw Error(sqlstate::kInvalidParameterValue, "input is a query rather than an expression");
}

Value GetExpression(const Call& call) {
  const std::string_view tree = call.Bytes(0);
  if (tree.empty()) return Value::Null();
  Oid number = 0;
  size_t position = 0;
  const char* end = std::from_chars(tree.begin() + 1, tree.end(), number).ptr;
  if (end != tree.end()) std::from_chars(end + 1, tree.end(), position);
  const Object* object = SessionOf(call).catalog().FindObject(number);
  if (object == nullptr) return Value::Null();
  const std::string text = TreeText(SessionOf(call), static_cast<TreeKind>(tree[0]), *object,
                                    position, IsPretty(call, 2));
  return text.empty() ? Value::Null() : call.Copy(text);
}

// For kinds of object that cannot be created, so that no oid names one.
Value NoSuchObject(const Call& /*call*/) { return Value::Null(); }

constexpr FunctionEntry kDefinitionFunctions[] = {
    {"pg_get_constraintdef(oid) text stable", GetConstraintDefinition},
    {"pg_get_constraintdef(oid, bool) text stable", GetConstraintDefinition},
    {"pg_get_indexdef(oid) text stable", GetIndexDefinition},
    {"pg_get_indexdef(oid, int4, bool) text stable", GetIndexDefinition},
    {"pg_get_viewdef(oid) text stable", GetViewDefinition},
    {"pg_get_viewdef(oid, bool|int4) text stable", GetViewDefinition},
    {"pg_get_viewdef(text) text stable", GetNamedViewDefinition},
    {"pg_get_viewdef(text, bool) text stable", GetNamedViewDefinition},
    {"pg_get_ruledef(oid) text stable", GetRuleDefinition},
    {"pg_get_ruledef(oid, bool) text stable", GetRuleDefinition},
    {"pg_get_expr(pg_node_tree, oid) text stable", GetExpression},
    {"pg_get_expr(pg_node_tree, oid, bool) text stable", GetExpression},

    {"pg_get_statisticsobjdef(oid) text stable", NoSuchObject},
    {"pg_get_statisticsobjdef_columns(oid) text stable", NoSuchObject},
    {"pg_statistics_obj_is_visible(oid) bool stable cost 10", NoSuchObject},
    {"pg_opfamily_is_visible(oid) bool stable cost 10", NoSuchObject},
    {"pg_ts_config_is_visible(oid) bool stable cost 10", NoSuchObject},
    {"pg_ts_dict_is_visible(oid) bool stable cost 10", NoSuchObject},
    {"pg_ts_parser_is_visible(oid) bool stable cost 10", NoSuchObject},
    {"pg_ts_template_is_visible(oid) bool stable cost 10", NoSuchObject},
    {"pg_conversion_is_visible(oid) bool stable cost 10", NoSuchObject},
};

}  // namespace

std::string ColumnList(const Table& table, std::span<const int> positions) {
  std::string list;
  for (const int position : positions)
    AppendItem(list, QuoteIdentifier(table.columns[position].name));
  return list;
}

std::string KeyText(StatementContext& session, const Table& table, const KeyColumn& key,
                    bool pretty) {
  if (key.column >= 0) return QuoteIdentifier(table.columns[key.column].name);
  return DeparseIndexKey(session, key.expression, table, pretty);
}

std::string ClassText(StatementContext& session, const KeyColumn& key) {
  const Schema* schema =
      key.key_class == nullptr
          ? nullptr
          : session.catalog().SchemaToName(session.search_path(), key.key_class->extension);
  return schema == nullptr ? key.operator_class
                           : QuoteIdentifier(schema->name) + '.' + key.operator_class;
}

std::string KeyOptions(StatementContext& session, const Table& table, const KeyColumn& key) {
  std::string text;
  if (NamesCollation(session, table, key))
    text += " COLLATE " + QuoteIdentifier(CollationName(key.collation));
  if (!key.operator_class.empty()) text += ' ' + ClassText(session, key);
  if (key.descending) text += " DESC";
  if (key.nulls_first != key.descending) text += key.nulls_first ? " NULLS FIRST" : " NULLS LAST";
  return text;
}

std::string TriggerConditionText(StatementContext& session, const Trigger& trigger, bool pretty) {
  if (trigger.condition.empty()) return {};
  return DeparseExpression(
      session, trigger.condition,
      {ExpressionUse::kTriggerCondition, &session.catalog().Get<Table>(trigger.table)}, pretty);
}

std::string DefaultText(StatementContext& session, const Table& table, const Column& column,
                        bool pretty) {
  if (column.default_value.empty()) return {};
  return DeparseExpression(
      session, column.default_value,
      {.use = column.generated ? ExpressionUse::kGenerated : ExpressionUse::kDefault,
       .table = &table,
       .type = column.type,
       .typmod = column.typmod,
       .column = column.name},
      pretty);
}

std::string DomainDefaultText(StatementContext& session, const UserType& domain, bool pretty) {
  if (domain.default_value.empty()) return {};
  return DeparseExpression(session, domain.default_value,
                           {.type = domain.base, .typmod = domain.base_typmod}, pretty);
}

std::string CheckText(StatementContext& session, const Constraint& check, bool pretty) {
  if (check.check.empty()) return {};
  ExpressionScope scope{.use = ExpressionUse::kCheck,
                        .table = session.catalog().Find<Table>(check.table)};
  if (const auto* domain = session.catalog().Find<UserType>(check.domain)) {
    scope.type = domain->base;
    scope.typmod = domain->base_typmod;
  }
  return DeparseExpression(session, check.check, scope, pretty);
}

std::string IndexDefinition(StatementContext& session, const Index& index, bool pretty) {
  const auto& table = session.catalog().Get<Table>(index.table);
  std::string keys;
  for (const KeyColumn& key : index.keys) {
    AppendItem(keys, KeyText(session, table, key, pretty) + KeyOptions(session, table, key));
  }
  std::string table_name =
      pretty ? VisibleName(session, table) : QualifiedName(session.catalog(), table);
  if (!pretty && table.schema == session.search_path().temporary)
    table_name = "pg_temp." + QuoteIdentifier(table.name);
  std::string text =
      fmt::format("CREATE {}INDEX {} ON {}{} USING {} ({})", index.unique ? "UNIQUE " : "",
                  QuoteIdentifier(index.name), table.is_partitioned() ? "ONLY " : "", table_name,
                  index.method->name, keys);
  if (!index.included.empty())
    text += fmt::format(" INCLUDE ({})", ColumnList(table, index.included));
  if (index.nulls_not_distinct) text += " NULLS NOT DISTINCT";
  if (!index.options.empty()) text += fmt::format(" WITH ({})", OptionsText(index.options));
  if (!index.predicate.empty()) text += " WHERE " + PredicateText(session, index, pretty);
  return text;
}

std::string ViewDefinition(StatementContext& session, const Table& view, bool pretty) {
  return view.query.empty() ? "" : DeparseView(session, view, pretty);
}

bool IsInsertable(StatementContext& session, const Table& table) {
  return (PossibleWrites(session, table, /*with_triggers=*/false) & Raw(TriggerEvent::kInsert)) !=
         0;
}

bool IsUpdatable(StatementContext& session, const Table& table, std::optional<int> column,
                 bool with_triggers) {
  constexpr uint8_t kNeeded = Raw(TriggerEvent::kUpdate) | Raw(TriggerEvent::kDelete);
  return (PossibleWrites(session, table, with_triggers, column) & kNeeded) == kNeeded;
}

Value NodeTree(TreeKind kind, Oid object, Arena& arena, int position) {
  return Value::Bytes(
      arena.Copy(fmt::format("{}{}.{}", static_cast<char>(kind), object, position)));
}

// The checksum lets a client see that a definition has changed.
Value NodeTree(TreeKind kind, Oid object, const StoredSql& sql, Arena& arena, int position) {
  if (sql.empty()) return Value::Null();
  return Value::Bytes(arena.Copy(fmt::format(
      "{} {:08x}", NodeTree(kind, object, arena, position).AsBytes(), Crc32c(sql.tree))));
}

void RegisterDefinitionFunctions(Registry& registry) { registry.Add(kDefinitionFunctions); }

}  // namespace throngdb::system
