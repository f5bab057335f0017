#include "commands/objects/stored_text.h"

#include <algorithm>

#include "base/downcast.h"
#include "base/log.h"
#include "binder/definitions.h"
#include "commands/command_context.h"
#include "commands/objects/lookup.h"
#include "commands/tables/columns.h"
#include "commands/tables/constraints.h"
#include "commands/types/types.h"

namespace throngdb::ddl {
namespace {

// The scope is null for a query.
using SqlVisitor = FunctionRef<void(StoredSql&, const ExpressionScope*)>;

void ForEachText(const CatalogView& catalog, Object& object, SqlVisitor visit) {
  const auto query = [&](StoredSql& sql) {
    if (!sql.text.empty()) visit(sql, nullptr);
  };
  const auto expression = [&](StoredSql& sql, const ExpressionScope& scope) {
    if (!sql.text.empty()) visit(sql, &scope);
  };
  if (object.kind == ObjectKind::kTable) {
    auto& table = Downcast<Table>(object);
    query(table.query);
    for (Column& column : table.columns)
      expression(column.default_value, DefaultScope(table, column));
    for (KeyColumn& key : table.partition_key)
      expression(key.expression, {ExpressionUse::kPartitionKey, &table});
  } else if (object.kind == ObjectKind::kIndex) {
    auto& index = Downcast<Index>(object);
    const auto* table = &catalog.Get<Table>(index.table);
    expression(index.predicate, {ExpressionUse::kIndexPredicate, table});
    for (KeyColumn& key : index.keys) expression(key.expression, {ExpressionUse::kIndexKey, table});
  } else if (object.kind == ObjectKind::kConstraint) {
    auto& constraint = Downcast<Constraint>(object);
    expression(constraint.check, CheckScope(catalog, constraint));
  } else if (object.kind == ObjectKind::kTrigger) {
    auto& trigger = Downcast<Trigger>(object);
    expression(trigger.condition,
               {ExpressionUse::kTriggerCondition, &catalog.Get<Table>(trigger.table)});
  } else if (object.kind == ObjectKind::kRoutine) {
    auto& routine = Downcast<Routine>(object);
    query(routine.standard_body);
    for (RoutineParameter& parameter : routine.parameters)
      expression(parameter.default_value, throngdb::DefaultScope(parameter));
  } else if (object.kind == ObjectKind::kType) {
    auto& type = Downcast<UserType>(object);
    expression(type.default_value, DomainScope(type, ExpressionUse::kDefault));
  }
}

// A column that was added or dropped may have shifted the ones that a list of aliases names.
bool ReadsOtherColumns(const StoredSql& text, const StoredSql& bound) {
  return std::ranges::any_of(text.references, [&](const ObjectRef& reference) {
    return reference.attnum > 0 && std::ranges::count(bound.references, reference) == 0;
  });
}

}  // namespace

std::vector<Oid> ObjectsWithStoredText(const CatalogView& catalog) {
  std::vector<Oid> found;
  for (const ObjectKind kind :
       {ObjectKind::kType, ObjectKind::kRoutine, ObjectKind::kTable, ObjectKind::kConstraint,
        ObjectKind::kTrigger, ObjectKind::kIndex}) {
    for (const Object* object : catalog.List(kind)) {
      if (object->oid < kFirstUserOid) continue;
      bool has_text = false;
      ForEachText(catalog, *object->Copy(),
                  [&](StoredSql&, const ExpressionScope*) { has_text = true; });
      if (has_text) found.push_back(object->oid);
    }
  }
  return found;
}

bool MayHaveMixedEntries(const CatalogView& catalog, const Index& index) {
  return std::ranges::any_of(index.Dependencies(), [&](const Dependency& dependency) {
    const auto* routine = catalog.Find<Routine>(dependency.on.oid);
    return routine != nullptr &&
           catalog.FindRoutines({}, catalog.SchemaName(*routine), routine->name).size() > 1;
  });
}

void BindStoredText(CommandContext& session, Oid object) {
  session.catalog_session().Alter<Object>(object, [&](Object& edited) {
    const auto* routine = edited.As<Routine>();
    const std::vector<Oid> parameters =
        routine != nullptr ? routine->InputTypes() : std::vector<Oid>();
    ForEachText(session.catalog(), edited, [&](StoredSql& sql, const ExpressionScope* scope) {
      StoredSql bound = scope != nullptr ? UpgradeExpression(session, sql, *scope)
                                         : UpgradeQuery(session, sql, parameters);
      if (ReadsOtherColumns(sql, bound)) {
        Log(LogLevel::kWarning, "{} reads other columns than it was defined with: define it again",
            Describe(session, {object}));
      }
      sql = std::move(bound);
    });
  });
}

}  // namespace throngdb::ddl
