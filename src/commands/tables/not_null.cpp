#include "commands/tables/not_null.h"

#include <algorithm>
#include <string>
#include <utility>

#include "catalog/partitions.h"
#include "commands/command_context.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/partitions/propagation.h"
#include "commands/tables/constraints.h"
#include "commands/tables/copies.h"
#include "commands/tables/table_data.h"

namespace throngdb::ddl {
namespace {

std::string DefaultNotNullName(CommandContext& session, const Table& table, int column) {
  return ChooseConstraintName(session, table.schema, table.name, {&table.columns[column].name, 1},
                              "not_null");
}

// It is valid as far as the column's flag says so.
const Constraint& CreateNotNull(CommandContext& session, const Table& table, int column,
                                std::string_view name, bool no_inherit = false) {
  RequireFreeConstraintName(table, name);
  Constraint constraint;
  constraint.type = ConstraintKind::kNotNull;
  constraint.name = name.empty() ? DefaultNotNullName(session, table, column) : name;
  constraint.schema = table.schema;
  constraint.table = table.oid;
  constraint.columns = {column};
  constraint.validated = table.columns[column].not_null;
  constraint.no_inherit = no_inherit;
  return session.catalog_session().Create(std::move(constraint));
}

// For a statement that adds what the column already has.
void RequireSameNotNull(CommandContext& session, const Table& table, int column,
                        const ast::Constraint& clause) {
  const SqlState state = sqlstate::kObjectNotInPrerequisiteState;
  const Constraint* own = table.FindNotNull(column);
  const std::string name = own != nullptr ? own->name : DefaultNotNullName(session, table, column);
  if (clause.no_inherit != (own != nullptr && own->no_inherit)) {
    throw Error(state,
                R"(cannot change NO INHERIT status of NOT NULL constraint "{}" on relation "{}")",
                name, table.name);
  }
  if (!clause.not_valid && !table.columns[column].not_null) {
    throw Error(state, R"(incompatible NOT VALID constraint "{}" on relation "{}")", name,
                table.name)
        .Hint("You might need to validate it using ALTER TABLE ... VALIDATE CONSTRAINT.");
  }
  if (!clause.name.empty() && clause.name != name) {
    throw Error(state, R"(cannot create not-null constraint "{}" on column "{}" of table "{}")",
                clause.name, table.columns[column].name, table.name)
        .Detail(fmt::format("A not-null constraint named \"{}\" already exists for this column.",
                            name));
  }
}

// A new partition may give its own name to what it inherits.
void MergeNotNull(CommandContext& session, const Table& table, const Constraint& own,
                  std::string_view name) {
  if (name.empty() || name == own.name) return;
  if (own.parent == 0) {
    throw Error(sqlstate::kSyntaxError, R"(conflicting not-null constraint names "{}" and "{}")",
                own.name, name);
  }
  RequireFreeConstraintName(table, name);
  session.catalog_session().Alter<Constraint>(own.oid,
                                              [&](Constraint& edited) { edited.name = name; });
}

}  // namespace

void SetNotNull(CommandContext& session, Oid table, int column) {
  const auto& before = session.catalog().Get<Table>(table);
  if (before.columns[column].not_null) return;
  VerifyNotNull(session, before, {&column, 1});
  CatalogSession& catalog = session.catalog_session();
  catalog.Alter<Table>(table, [&](Table& edited) { edited.columns[column].not_null = true; });
  if (const Constraint* own = before.FindNotNull(column))
    catalog.Alter<Constraint>(own->oid, [](Constraint& edited) { edited.validated = true; });
}

void DropNotNull(CommandContext& session, const Table& table, int column) {
  const std::string& name = table.columns[column].name;
  if (table.columns[column].identity != Identity::kNone) {
    throw Error(sqlstate::kSyntaxError, R"(column "{}" of relation "{}" is an identity column)",
                name, table.name);
  }
  const Constraint* key = table.primary_key();
  if (key != nullptr && std::ranges::count(key->columns, column) > 0)
    throw Error(sqlstate::kInvalidTableDefinition, "column \"{}\" is in a primary key", name);
  for (const auto& index : table.indexes) {
    if (index->replica_identity &&
        std::ranges::count(index->keys, column, &KeyColumn::column) > 0) {
      throw Error(sqlstate::kInvalidTableDefinition,
                  "column \"{}\" is in index used as replica identity", name);
    }
  }
  CatalogSession& catalog = session.catalog_session();
  if (const Constraint* own = table.FindNotNull(column)) catalog.Drop(own->oid);
  catalog.Alter<Table>(table.oid, [&](Table& edited) { edited.columns[column].not_null = false; });
}

void AddNotNull(CommandContext& session, const Table& table, const ast::Constraint& clause,
                bool is_new) {
  const int column = ColumnOf(table, clause.columns[0], "add not-null constraint on");
  if (clause.no_inherit && table.is_partitioned()) {
    throw Error(sqlstate::kFeatureNotSupported,
                "not-null constraints on partitioned tables cannot be NO INHERIT");
  }
  if (!is_new && RefusesNulls(table, column))
    return RequireSameNotNull(session, table, column, clause);
  const bool validates = is_new || !clause.not_valid;
  if (validates) {
    for (const Table* member : FamilyOf(session.catalog(), table))
      SetNotNull(session, member->oid, member->FindColumn(clause.columns[0]));
  }
  const auto& newest = session.catalog().Get<Table>(table.oid);
  if (const Constraint* own = newest.FindNotNull(column)) {
    MergeNotNull(session, newest, *own, clause.name);
  } else if (!clause.name.empty() || clause.no_inherit || !validates) {
    CreateNotNull(session, newest, column, clause.name, clause.no_inherit);
  }
}

void NameNotNull(CommandContext& session, Oid table, const ast::ColumnDefinition& definition) {
  const auto& newest = session.catalog().Get<Table>(table);
  ast::Constraint clause;
  clause.columns = {&definition.name, 1};
  clause.no_inherit = definition.not_null_no_inherit;
  // PostgreSQL 15 ignores this name, so schemas that were written for it may repeat one.
  if (newest.FindConstraint(definition.not_null_name) == nullptr)
    clause.name = definition.not_null_name;
  if (!clause.name.empty() || clause.no_inherit)
    AddNotNull(session, newest, clause, /*is_new=*/true);
}

void InheritNotNull(CommandContext& session, const Table& partition, const Constraint& source,
                    bool is_attached) {
  const int column =
      MovedColumn(session.catalog().Get<Table>(source.table), partition, source.columns[0]);
  if (is_attached && !RefusesNulls(partition, column)) {
    throw Error(sqlstate::kDatatypeMismatch,
                R"(column "{}" in child table "{}" must be marked NOT NULL)",
                partition.columns[column].name, partition.name);
  }
  const Constraint* own = partition.FindNotNull(column);
  if (own == nullptr) {
    const bool is_taken = partition.FindConstraint(source.name) != nullptr;
    own = &CreateNotNull(session, partition, column, is_taken ? "" : source.name);
  } else if (own->no_inherit) {
    throw Error(sqlstate::kInvalidObjectDefinition,
                R"(constraint "{}" conflicts with non-inherited constraint on child table "{}")",
                own->name, partition.name);
  }
  session.catalog_session().Alter<Constraint>(
      own->oid, [&](Constraint& edited) { edited.parent = source.oid; });
}

bool RefusesNulls(const Table& table, int column) {
  return table.columns[column].not_null || table.FindNotNull(column) != nullptr;
}

const Constraint* FindOrNameConstraint(CommandContext& session, const Table& table,
                                       std::string_view name) {
  if (const Constraint* found = table.FindConstraint(name)) return found;
  if (name.find("_not_null") == std::string_view::npos) return nullptr;
  constexpr TableLockMode kMode = TableLockMode::kShareUpdateExclusive;
  LockFamily(session, table.oid, kMode);
  const auto& locked = session.catalog().Get<Table>(table.oid);
  const auto* parent = session.catalog().Find<Table>(locked.parent);
  for (int column = 0; column < std::ssize(locked.columns); ++column) {
    if (!locked.columns[column].not_null || locked.columns[column].dropped ||
        locked.FindNotNull(column) != nullptr ||
        DefaultNotNullName(session, locked, column) != name)
      continue;
    // What a partition inherits has the name of its parent's.
    if (parent != nullptr && RefusesNulls(*parent, MovedColumn(locked, *parent, column))) break;
    const Constraint& named = CreateNotNull(session, locked, column, name);
    PassDown(session, locked, kMode);
    return &named;
  }
  return locked.FindConstraint(name);
}

}  // namespace throngdb::ddl
