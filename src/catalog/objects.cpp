#include <algorithm>

#include "base/bytes.h"
#include "base/check.h"
#include "catalog/kinds.h"
#include "catalog/object.h"
#include "catalog/routine.h"
#include "catalog/table.h"
#include "catalog/user_type.h"
#include "types/core/type.h"

namespace throngdb::inline catalog_layer {
namespace {

// Built-in objects cannot be dropped, so nothing records that it needs them.
void Need(std::vector<Dependency>& dependencies, const Dependency& dependency) {
  if (dependency.on.oid >= kFirstUserOid || dependency.on.oid == kPublicSchema) {
    dependencies.push_back(dependency);
  }
}

// What an index or a constraint reads of its own table takes it along when it is dropped.
void NeedReferences(std::vector<Dependency>& dependencies, const StoredSql& sql, Oid own_table) {
  for (const ObjectRef& reference : sql.references) {
    Need(dependencies, {reference, reference.oid == own_table ? DependencyKind::kAutomatic
                                                              : DependencyKind::kNormal});
  }
}

}  // namespace

Object::~Object() = default;

std::vector<Dependency> Object::Dependencies() const {
  std::vector<Dependency> dependencies;
  Need(dependencies, {{schema}});
  return dependencies;
}

std::shared_ptr<Object> Object::Copy() const {
  std::shared_ptr<Object> copy;
  WithClassOf(kind, [&]<typename T>(T*) { copy = std::make_shared<T>(*As<T>()); });
  return copy;
}

std::vector<Dependency> DefaultPrivileges::Dependencies() const {
  std::vector<Dependency> dependencies;
  Need(dependencies, {{schema}, DependencyKind::kAutomatic});
  return dependencies;
}

bool Index::has_expressions() const {
  return std::ranges::any_of(keys, [](const KeyColumn& key) { return key.column < 0; });
}

std::vector<Dependency> Index::Dependencies() const {
  std::vector<Dependency> dependencies;
  Need(dependencies, {{parent}, DependencyKind::kPartition});
  if (constraint != 0) {
    Need(dependencies, {{constraint}, DependencyKind::kInternal});
    return dependencies;
  }
  for (const KeyColumn& key : keys) {
    if (key.column >= 0)
      Need(dependencies, {ColumnRef(table, key.column), DependencyKind::kAutomatic});
  }
  for (const int column : included) {
    Need(dependencies, {ColumnRef(table, column), DependencyKind::kAutomatic});
  }
  if (dependencies.size() == (parent != 0 ? 1 : 0))
    Need(dependencies, {{table}, DependencyKind::kAutomatic});
  for (const KeyColumn& key : keys) NeedReferences(dependencies, key.expression, table);
  NeedReferences(dependencies, predicate, table);
  return dependencies;
}

std::vector<Dependency> Constraint::Dependencies() const {
  std::vector<Dependency> dependencies;
  for (const std::vector<int>* list : {&columns, &included}) {
    for (const int column : *list) {
      Need(dependencies, {ColumnRef(table, column), DependencyKind::kAutomatic});
    }
  }
  if (columns.empty()) {
    Need(dependencies, {{table != 0 ? table : domain}, DependencyKind::kAutomatic});
  }
  Need(dependencies, {{parent}, DependencyKind::kPartition});
  for (const ObjectRef& reference : check.references) {
    if (reference.oid != table) Need(dependencies, {reference});
  }
  if (type == ConstraintKind::kForeignKey) {
    for (const int column : referenced_columns) {
      Need(dependencies, {ColumnRef(referenced_table, column)});
    }
    Need(dependencies, {{index}});
  }
  return dependencies;
}

std::vector<Dependency> Table::Dependencies() const {
  std::vector<Dependency> dependencies;
  if (relation_kind == RelationKind::kCompositeType) {
    Need(dependencies, {{row_type}, DependencyKind::kInternal});
  } else {
    Need(dependencies, {{schema}});
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    const Column& column = columns[i];
    if (column.dropped) continue;
    const auto attnum = static_cast<int16_t>(i + 1);
    Need(dependencies, {{column.type}, DependencyKind::kNormal, attnum});
    for (const ObjectRef& reference : column.default_value.references) {
      Need(dependencies, {reference, DependencyKind::kNormal, attnum, !column.generated});
    }
  }
  for (const ObjectRef& reference : query.references) Need(dependencies, {reference});
  Need(dependencies, {{parent}, DependencyKind::kAutomatic});
  // The table cannot outlive a column of its partition key.
  for (const KeyColumn& key : partition_key) {
    if (key.column >= 0) Need(dependencies, {{key.type}});
    for (const ObjectRef& reference : key.expression.references) {
      if (reference.oid != oid) {
        Need(dependencies, {reference});
      } else if (reference.attnum > 0) {
        Need(dependencies, {{columns[reference.attnum - 1].type}});
      }
    }
  }
  Need(dependencies, {sequence.owned_by, sequence.is_identity ? DependencyKind::kInternal
                                                              : DependencyKind::kAutomatic});
  return dependencies;
}

int Table::FindColumn(std::string_view column_name) const {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].dropped && columns[i].name == column_name) return static_cast<int>(i);
  }
  return -1;
}

const Constraint* Table::FindConstraint(std::string_view constraint_name) const {
  for (const auto& constraint : constraints) {
    if (constraint->name == constraint_name) return constraint.get();
  }
  return nullptr;
}

const Trigger* Table::FindTrigger(std::string_view trigger_name) const {
  const auto found = std::ranges::find(triggers, trigger_name, &Trigger::name);
  return found != triggers.end() ? found->get() : nullptr;
}

bool Table::HasInsteadTrigger(TriggerEvent event) const {
  return std::ranges::any_of(triggers, [event](const auto& trigger) {
    return trigger->timing == TriggerTiming::kInstead && trigger->Has(event);
  });
}

bool Table::HasFlag(std::string_view option) const {
  const auto found = std::ranges::find(options, option, &Options::value_type::first);
  if (found == options.end()) return false;
  const std::string& word = found->second;
  return word.find_first_of("tTyY1") == 0 || (word.size() == 2 && word.find_first_of("nN") == 1);
}

const Constraint* Table::FindNotNull(int column) const {
  for (const auto& constraint : constraints) {
    if (constraint->type == ConstraintKind::kNotNull && constraint->columns[0] == column)
      return constraint.get();
  }
  return nullptr;
}

const Constraint* Table::primary_key() const {
  for (const auto& constraint : constraints) {
    if (constraint->type == ConstraintKind::kPrimaryKey) return constraint.get();
  }
  return nullptr;
}

std::vector<Dependency> UserType::Dependencies() const {
  if (type_kind == UserTypeKind::kArray) return {{{element}, DependencyKind::kInternal}};
  if (is_row_type) return {{{relation}, DependencyKind::kInternal}};
  std::vector<Dependency> dependencies = Object::Dependencies();
  Need(dependencies, {{base}});
  Need(dependencies, {{extension}, DependencyKind::kExtension});
  NeedReferences(dependencies, default_value, 0);
  return dependencies;
}

std::vector<Dependency> Routine::Dependencies() const {
  std::vector<Dependency> dependencies = Object::Dependencies();
  Need(dependencies, {{result}});
  for (const RoutineParameter& parameter : parameters) {
    Need(dependencies, {{parameter.type}});
    NeedReferences(dependencies, parameter.default_value, 0);
  }
  NeedReferences(dependencies, standard_body, 0);
  for (const Oid part : {aggregate.state_type, aggregate.step.routine, aggregate.finish.routine,
                         aggregate.combine.routine})
    Need(dependencies, {{part}});
  Need(dependencies, {{extension}, DependencyKind::kExtension});
  return dependencies;
}

std::vector<Dependency> Trigger::Dependencies() const {
  std::vector<Dependency> dependencies;
  Need(dependencies, {{table}, DependencyKind::kAutomatic});
  Need(dependencies, {{referenced_table}, DependencyKind::kAutomatic});
  Need(dependencies, {{parent}, DependencyKind::kPartition});
  Need(dependencies, {{function}});
  for (const int column : columns) Need(dependencies, {ColumnRef(table, column)});
  NeedReferences(dependencies, condition, 0);
  return dependencies;
}

std::vector<Dependency> Extension::Dependencies() const {
  std::vector<Dependency> dependencies;
  Need(dependencies, {{home}});
  return dependencies;
}

std::string_view KindName(const Object& object) {
  switch (object.kind) {
    case ObjectKind::kDatabase:
      return "database";
    case ObjectKind::kRole:
      return "role";
    case ObjectKind::kTablespace:
      return "tablespace";
    case ObjectKind::kSchema:
      return "schema";
    case ObjectKind::kIndex:
      return "index";
    case ObjectKind::kConstraint:
      return "constraint";
    case ObjectKind::kType:
      return "type";
    case ObjectKind::kDefaultPrivileges:
      return "default privileges";
    case ObjectKind::kRoutine:
      return object.As<Routine>()->is_procedure ? "procedure" : "function";
    case ObjectKind::kTrigger:
      return "trigger";
    case ObjectKind::kExtension:
      return "extension";
    case ObjectKind::kTable:
      break;
  }
  switch (object.As<Table>()->relation_kind) {
    case RelationKind::kView:
      return "view";
    case RelationKind::kMaterializedView:
      return "materialized view";
    case RelationKind::kSequence:
      return "sequence";
    case RelationKind::kCompositeType:
      return "composite type";
    default:
      return "table";
  }
}

}  // namespace throngdb::inline catalog_layer
