#include "commands/tables/constraints.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "catalog/stored_tree.h"
#include "commands/indexes/indexes.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/partitions/propagation.h"
#include "commands/tables/not_null.h"
#include "commands/tables/table_data.h"
#include "commands/types/types.h"
#include "executor/row_evaluator.h"
#include "types/resolution/resolution.h"

namespace throngdb::ddl {
namespace {

using Clause = ast::Constraint;

bool IsKey(const Clause& clause) {
  return clause.type == Clause::Type::kPrimaryKey || clause.type == Clause::Type::kUnique;
}

Constraint Draft(const Table& table, ConstraintKind kind, std::string_view name) {
  if (!name.empty()) RequireFreeConstraintName(table, name);
  Constraint constraint;
  constraint.type = kind;
  constraint.name = name;
  constraint.schema = table.schema;
  constraint.table = table.oid;
  return constraint;
}

std::vector<std::string> NamesOf(const Table& table, const std::vector<int>& columns) {
  std::vector<std::string> names;
  for (const int column : columns) names.push_back(table.columns[column].name);
  return names;
}

void AddCheck(CommandContext& session, const Table& table, const Clause& clause,
              bool table_is_new) {
  BoundExpression bound = BindExpression(session, *clause.check, {ExpressionUse::kCheck, &table});
  if (const Constraint* same = table_is_new ? table.FindConstraint(clause.name) : nullptr) {
    if (same->parent != 0 && (same->enforced != clause.enforced ||
                              !HaveSameMeaning(table, same->check, table, bound.sql)))
      RequireFreeConstraintName(table, clause.name);
    if (same->parent == 0)
      throw Error(sqlstate::kDuplicateObject, "check constraint \"{}\" already exists",
                  clause.name);
    return Notice(session,
                  fmt::format("merging constraint \"{}\" with inherited definition", clause.name));
  }
  Constraint check = Draft(table, ConstraintKind::kCheck, clause.name);
  check.check = std::move(bound.sql);
  check.columns = std::move(bound.columns);
  if (clause.no_inherit && table.is_partitioned())
    throw Error(sqlstate::kInvalidTableDefinition,
                "cannot add NO INHERIT constraint to partitioned table \"{}\"", table.name);
  check.no_inherit = clause.no_inherit;
  check.enforced = clause.enforced;
  check.validated = clause.enforced && (table_is_new || !clause.not_valid);
  if (check.name.empty()) {
    std::vector<std::string> columns = NamesOf(table, check.columns);
    if (columns.size() > 1 || check.check.reads_whole_row) columns.clear();
    check.name = ChooseConstraintName(session, table.schema, table.name, columns, "check");
  }
  const Constraint& added = session.catalog_session().Create(std::move(check));
  if (added.validated && !table_is_new) VerifyCheck(session, added);
}

std::vector<int> KeyColumns(const Table& table, const Clause& clause, ast::Names names,
                            bool table_is_new) {
  std::vector<int> columns;
  for (const std::string_view name : names) {
    if (!table_is_new && clause.type == Clause::Type::kPrimaryKey) ColumnOf(table, name);
    columns.push_back(table.FindColumn(name));
    if (columns.back() < 0) {
      throw Error(sqlstate::kUndefinedColumn, "column \"{}\" named in key does not exist", name)
          .At(table_is_new ? clause.offset : -1);
    }
  }
  return columns;
}

void RequireNoPrimaryKey(const Table& table, int offset = -1) {
  if (table.primary_key() == nullptr) return;
  throw Error(sqlstate::kInvalidTableDefinition,
              "multiple primary keys for table \"{}\" are not allowed", table.name)
      .At(offset);
}

void MakeNotNull(CommandContext& session, const Table& table, std::vector<int> columns) {
  std::erase_if(columns, [&](int column) { return table.columns[column].not_null; });
  for (const int column : columns) {
    if (table.FindNotNull(column) == nullptr) continue;
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "cannot create primary key on column \"{}\"", table.columns[column].name)
        .Hint("Validate its NOT NULL first, with ALTER TABLE ... VALIDATE CONSTRAINT.");
  }
  if (columns.empty()) return;
  VerifyNotNull(session, table, columns);
  session.catalog_session().Alter<Table>(table.oid, [&](Table& edited) {
    for (const int column : columns) edited.columns[column].not_null = true;
  });
}

const Constraint& AddConstraintFor(CommandContext& session, const Table& table, const Index& index,
                                   bool initially_deferred) {
  Constraint key = Draft(
      table, index.primary ? ConstraintKind::kPrimaryKey : ConstraintKind::kUnique, index.name);
  for (const KeyColumn& column : index.keys) key.columns.push_back(column.column);
  key.included = index.included;
  key.index = index.oid;
  key.deferrable = index.deferrable;
  key.initially_deferred = initially_deferred;
  return session.catalog_session().Create(std::move(key));
}

void CheckAdoptable(const Table& table, const Index& index, int offset) {
  const auto refuse_if = [&](bool unfit, SqlState state, std::string_view message) {
    if (unfit) throw Error(state, fmt::runtime(message), index.name, table.name).At(offset);
  };
  const SqlState state = sqlstate::kObjectNotInPrerequisiteState;
  refuse_if(index.constraint != 0, state, R"(index "{}" is already associated with a constraint)");
  refuse_if(index.table != table.oid, state, R"(index "{}" does not belong to table "{}")");
  refuse_if(!index.valid, state, R"(index "{}" is not valid)");
  const SqlState wrong = sqlstate::kWrongObjectType;
  refuse_if(!index.unique, wrong, R"("{}" is not a unique index)");
  refuse_if(index.has_expressions(), wrong, R"(index "{}" contains expressions)");
  refuse_if(!index.predicate.empty(), wrong, R"("{}" is a partial index)");
  for (size_t i = 0; i < index.keys.size(); ++i) {
    const KeyColumn& key = index.keys[i];
    refuse_if(key.descending || key.nulls_first || !key.operator_class.empty() ||
                  key.collation != table.columns[key.column].collation,
              wrong,
              fmt::format("index \"{{}}\" column number {} does not have default sorting behavior",
                          i + 1));
  }
}

void AdoptIndex(CommandContext& session, const Table& table, const Clause& clause) {
  const Object* relation = session.catalog().FindRelation(table.schema, clause.using_index);
  if (relation == nullptr) {
    throw Missing(session, ast::ObjectType::kIndex, {clause.using_index}).At(clause.offset);
  }
  RequireType(*relation, ast::ObjectType::kIndex);
  Index index = *relation->As<Index>();
  CheckAdoptable(table, index, clause.offset);
  index.primary = clause.type == Clause::Type::kPrimaryKey;
  index.deferrable = clause.deferrable;
  if (index.primary) RequireNoPrimaryKey(table);
  if (!clause.name.empty() && clause.name != index.name) {
    Notice(session,
           fmt::format(R"(ALTER TABLE / ADD CONSTRAINT USING INDEX will rename index "{}" to "{}")",
                       index.name, clause.name));
    ClaimRelationName(session, table.schema, clause.name);
    index.name = clause.name;
  }
  const Constraint& key = AddConstraintFor(session, table, index, clause.initially_deferred);
  index.constraint = key.oid;
  session.catalog_session().Alter<Index>(index.oid, [&](Index& edited) { edited = index; });
  if (index.primary) MakeNotNull(session, table, key.columns);
}

void AddKey(CommandContext& session, const Table& table, const Clause& clause, bool table_is_new) {
  if (!clause.using_index.empty()) {
    if (table.is_partitioned())
      throw Unsupported("ADD CONSTRAINT USING INDEX on a partitioned table");
    if (!table_is_new) return AdoptIndex(session, table, clause);
    throw Error(sqlstate::kFeatureNotSupported, "cannot use an existing index in CREATE TABLE")
        .At(clause.offset);
  }
  Index index = DraftIndex(session, table, clause.index_tablespace, clause.index_options);
  index.name = clause.name;
  index.unique = true;
  index.primary = clause.type == Clause::Type::kPrimaryKey;
  index.nulls_not_distinct = clause.nulls_not_distinct;
  index.deferrable = clause.deferrable;
  if (index.primary) RequireNoPrimaryKey(table, table_is_new ? clause.offset : -1);
  const std::vector<int> columns = KeyColumns(table, clause, clause.columns, table_is_new);
  for (const int column : columns) {
    if (std::ranges::count(columns, column) > 1) {
      throw Error(sqlstate::kDuplicateColumn, "column \"{}\" appears twice in {} constraint",
                  table.columns[column].name, index.primary ? "primary key" : "unique")
          .At(clause.offset);
    }
    index.keys.push_back(KeyOn(table, column));
  }
  index.included = KeyColumns(table, clause, clause.include, table_is_new);
  CheckKeys(session, index);
  AddKeyConstraint(session, std::move(index), clause.initially_deferred);
}

std::vector<int> ForeignKeyColumns(const Table& table, ast::Names names) {
  if (names.size() > kMaxIndexColumns) {
    throw Error(sqlstate::kTooManyColumns, "cannot have more than {} keys in a foreign key",
                kMaxIndexColumns);
  }
  std::vector<int> columns;
  for (const std::string_view name : names) {
    columns.push_back(table.FindColumn(name));
    if (columns.back() < 0) {
      throw Error(sqlstate::kUndefinedColumn,
                  "column \"{}\" referenced in foreign key constraint does not exist", name);
    }
  }
  return columns;
}

const Constraint& ReferencedPrimaryKey(const Table& parent) {
  const Constraint* key = parent.primary_key();
  if (key == nullptr) {
    throw Error(sqlstate::kUndefinedObject, "there is no primary key for referenced table \"{}\"",
                parent.name);
  }
  if (key->deferrable) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "cannot use a deferrable primary key for referenced table \"{}\"", parent.name);
  }
  return *key;
}

Oid ReferencedIndex(const Table& parent, std::vector<int> columns) {
  std::ranges::sort(columns);
  if (std::ranges::adjacent_find(columns) != columns.end()) {
    throw Error(sqlstate::kInvalidForeignKey,
                "foreign key referenced-columns list must not contain duplicates");
  }
  bool found_deferrable = false;
  for (const auto& index : parent.indexes) {
    if (!index->unique || !index->valid || !index->predicate.empty()) continue;
    std::vector<int> keys;
    for (const KeyColumn& key : index->keys) keys.push_back(key.column);
    std::ranges::sort(keys);
    if (keys != columns) continue;
    if (!index->deferrable) return index->oid;
    found_deferrable = true;
  }
  if (found_deferrable) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "cannot use a deferrable unique constraint for referenced table \"{}\"",
                parent.name);
  }
  throw Error(sqlstate::kInvalidForeignKey,
              "there is no unique constraint matching given keys for referenced table \"{}\"",
              parent.name);
}

const Table& OpenParent(CommandContext& session, const Table& child, const Clause& clause) {
  const Object& relation = OpenRelation(session, clause.referenced_table,
                                        TableLockMode::kShareRowExclusive, kNeedsNothing);
  if (!IsOfType(relation, ast::ObjectType::kTable)) {
    throw Error(sqlstate::kWrongObjectType, "referenced relation \"{}\" is not a table",
                relation.name);
  }
  RequireUserObject(relation);
  const Table& parent = *relation.As<Table>();
  LockFamily(session, parent.oid, TableLockMode::kShareRowExclusive);
  if (child.persistence == parent.persistence) return parent;
  if (child.persistence == Persistence::kUnlogged && parent.persistence == Persistence::kLogged) {
    return parent;
  }
  const char* kind = child.persistence == Persistence::kLogged ? "permanent" : "temporary";
  const bool unlogged = child.persistence == Persistence::kUnlogged;
  throw Error(sqlstate::kInvalidTableDefinition,
              "constraints on {} tables may reference only {} tables", unlogged ? "unlogged" : kind,
              unlogged ? "permanent or unlogged" : kind);
}

ReferentialAction ActionOf(ast::ReferentialAction action) {
  using enum ReferentialAction;
  static constexpr ReferentialAction kActions[] = {kNoAction, kRestrict, kCascade, kSetNull,
                                                   kSetDefault};
  return kActions[Raw(action)];
}

void CheckActions(const Table& table, const Constraint& key) {
  for (const int column : key.on_delete_columns) {
    if (std::ranges::count(key.columns, column) > 0) continue;
    throw Error(sqlstate::kInvalidColumnReference,
                "column \"{}\" referenced in ON DELETE SET action must be part of foreign key",
                table.columns[column].name);
  }
  if (std::ranges::none_of(key.columns, [&](int i) { return table.columns[i].generated; })) return;
  const auto sets = [](ReferentialAction action) {
    return action == ReferentialAction::kSetNull || action == ReferentialAction::kSetDefault;
  };
  const bool on_update = sets(key.on_update) || key.on_update == ReferentialAction::kCascade;
  if (on_update || sets(key.on_delete)) {
    throw Error(sqlstate::kSyntaxError,
                "invalid ON {} action for foreign key constraint containing generated column",
                on_update ? "UPDATE" : "DELETE");
  }
}

void AddForeignKey(CommandContext& session, const Table& table, const Clause& clause,
                   bool table_is_new) {
  Constraint key = Draft(table, ConstraintKind::kForeignKey, clause.name);
  const Table& parent = OpenParent(session, table, clause);
  key.columns = ForeignKeyColumns(table, clause.columns);
  key.referenced_table = parent.oid;
  if (clause.referenced_columns.empty()) {
    const Constraint& primary = ReferencedPrimaryKey(parent);
    key.referenced_columns = primary.columns;
    key.index = primary.index;
  } else {
    key.referenced_columns = ForeignKeyColumns(parent, clause.referenced_columns);
    key.index = ReferencedIndex(parent, key.referenced_columns);
  }
  if (key.columns.size() != key.referenced_columns.size()) {
    throw Error(sqlstate::kInvalidForeignKey,
                "number of referencing and referenced columns for foreign key disagree");
  }
  for (const int column : key.referenced_columns) {
    if ((session.access().Held(parent, column) & privilege::kReferences) == 0)
      throw PermissionDenied(parent);
  }
  key.on_update = ActionOf(clause.on_update);
  key.on_delete = ActionOf(clause.on_delete);
  for (const int column : ForeignKeyColumns(table, clause.on_delete_columns)) {
    if (std::ranges::count(key.on_delete_columns, column) == 0)
      key.on_delete_columns.push_back(column);
  }
  key.match_full = clause.match_full;
  key.deferrable = clause.deferrable;
  key.initially_deferred = clause.initially_deferred;
  key.enforced = clause.enforced;
  key.validated = clause.enforced && (table_is_new || !clause.not_valid);
  if (key.name.empty()) {
    key.name = ChooseConstraintName(session, table.schema, table.name, NamesOf(table, key.columns),
                                    "fkey");
  }
  CheckActions(table, key);
  if (std::ranges::any_of(key.columns, [&](int i) { return table.columns[i].is_virtual; })) {
    throw Error(sqlstate::kFeatureNotSupported,
                "foreign key constraints on virtual generated columns are not supported");
  }
  CheckForeignKeyTypes(session, key);
  const Constraint& added = session.catalog_session().Create(std::move(key));
  // Each partition checks its own rows as it takes its copy.
  if (added.validated && !table_is_new && table.is_stored()) ValidateForeignKey(session, added);
}

bool IsSameKey(const Clause& first, const Clause& second) {
  return IsKey(first) && second.type == Clause::Type::kUnique &&
         std::ranges::equal(first.columns, second.columns) &&
         std::ranges::equal(first.include, second.include) &&
         first.nulls_not_distinct == second.nulls_not_distinct &&
         first.deferrable == second.deferrable &&
         first.initially_deferred == second.initially_deferred;
}

}  // namespace

void AddConstraints(CommandContext& session, Oid table,
                    std::span<const ast::Constraint* const> constraints, bool table_is_new) {
  std::multimap<Clause::Type, const Clause*> ordered;
  for (const Clause* clause : constraints) ordered.emplace(clause->type, clause);
  std::vector<Clause> distinct;
  for (const auto& entry : ordered) {
    const Clause* clause = entry.second;
    const auto same = std::ranges::find_if(
        distinct, [&](const Clause& earlier) { return IsSameKey(earlier, *clause); });
    if (!table_is_new || same == distinct.end()) {
      distinct.push_back(*clause);
    } else if (same->name.empty()) {
      same->name = clause->name;
    }
  }
  for (const Clause& clause : distinct) {
    const auto& newest = session.catalog().Get<Table>(table);
    if (IsKey(clause)) {
      AddKey(session, newest, clause, table_is_new);
    } else if (clause.type == Clause::Type::kCheck) {
      AddCheck(session, newest, clause, table_is_new);
    } else if (clause.type == Clause::Type::kNotNull) {
      AddNotNull(session, newest, clause, table_is_new);
    } else {
      AddForeignKey(session, newest, clause, table_is_new);
    }
  }
}

Oid AddKeyConstraint(CommandContext& session, Index index, bool initially_deferred) {
  const auto& table = session.catalog().Get<Table>(index.table);
  const bool primary = index.primary;
  if (primary) RequireNoPrimaryKey(table);
  NameIndex(session, table, index, /*for_constraint=*/true);
  index.oid = session.catalog_session().catalog().AllocateOid();
  const Constraint& key = AddConstraintFor(session, table, index, initially_deferred);
  index.constraint = key.oid;
  AddIndex(session, std::move(index));
  if (primary) MakeNotNull(session, table, key.columns);
  return key.index;
}

ExpressionScope CheckScope(const CatalogView& catalog, const Constraint& constraint) {
  if (constraint.table != 0) return {ExpressionUse::kCheck, &catalog.Get<Table>(constraint.table)};
  return DomainScope(catalog.Get<UserType>(constraint.domain), ExpressionUse::kCheck);
}

void VerifyConstraint(CommandContext& session, const Constraint& constraint) {
  if (constraint.type == ConstraintKind::kCheck) {
    VerifyCheck(session, constraint);
  } else if (constraint.type == ConstraintKind::kForeignKey) {
    ValidateForeignKey(session, constraint);
  }
}

void CheckForeignKeyTypes(CommandContext& session, const Constraint& foreign_key) {
  const CatalogView& catalog = session.catalog();
  for (size_t i = 0; i < foreign_key.columns.size(); ++i) {
    const Column& child = catalog.Get<Table>(foreign_key.table).columns[foreign_key.columns[i]];
    const Column& parent =
        catalog.Get<Table>(foreign_key.referenced_table).columns[foreign_key.referenced_columns[i]];
    const Type& from = catalog.BaseTypeOf(child.type);
    const Type& to = catalog.BaseTypeOf(parent.type);
    const bool same_family =
        from.category == to.category &&
        (from.category == TypeCategory::kDateTime
             ? from.oid != oid::kTime && to.oid != oid::kTime
             : from.kind == TypeKind::kBase && !from.is_array() && from.ordering == to.ordering);
    if (from.oid == to.oid || same_family ||
        FindCoercion(*session.context().registry, catalog, from.oid, to.oid,
                     CastContext::kImplicit)) {
      continue;
    }
    throw Error(sqlstate::kDatatypeMismatch, "foreign key constraint \"{}\" cannot be implemented",
                foreign_key.name)
        .Detail(fmt::format(R"(Key columns "{}" and "{}" are of incompatible types: {} and {}.)",
                            child.name, parent.name, TypeName(session, child.type),
                            TypeName(session, parent.type)));
  }
}

const Constraint& ConstraintOf(const Table& table, std::string_view name) {
  if (const Constraint* constraint = table.FindConstraint(name)) return *constraint;
  throw Error(sqlstate::kUndefinedObject, R"(constraint "{}" of relation "{}" does not exist)",
              name, table.name);
}

void RequireFreeConstraintName(const Table& table, std::string_view name) {
  if (table.FindConstraint(name) == nullptr) return;
  throw Error(sqlstate::kDuplicateObject, R"(constraint "{}" for relation "{}" already exists)",
              name, table.name);
}

}  // namespace throngdb::ddl
