#include "commands/tables/materialized_views.h"

#include <algorithm>
#include <optional>

#include "binder/definitions.h"
#include "catalog/catalog_session.h"
#include "commands/indexes/index_build.h"
#include "commands/objects/lookup.h"
#include "commands/tables/columns.h"
#include "commands/tables/table_data.h"
#include "commands/tables/tables.h"
#include "compiler/compiler.h"
#include "executor/execution.h"
#include "executor/spill/packed_row.h"
#include "executor/spill/sorter.h"
#include "table/transaction.h"

namespace throngdb::ddl {
namespace {

uint64_t Populate(CommandContext& session, const Table& view) {
  const Maintenance maintenance(session, view.owner);
  return InsertResults(session, view, *PlanStoredQuery(session, view.query));
}

void ReplaceContents(CommandContext& session, const Table& view, bool with_data) {
  CatalogSession& catalog = session.catalog_session();
  EmptyTable(session, view);
  catalog.Alter<Table>(view.oid, [&](Table& edited) { edited.is_populated = with_data; });
  if (!with_data) return;
  // Building an index afterwards is much faster than keeping it up.
  for (const auto& index : view.indexes)
    catalog.Alter<Index>(index->oid, [](Index& edited) { edited.ready = false; });
  Populate(session, catalog.view().Get<Table>(view.oid));
  for (const auto& index : view.indexes) RebuildIndex(session, index->oid, /*heap_is_new=*/true);
}

void DeleteRows(CommandContext& session, const Table& view) {
  const std::unique_ptr<Plan> plan =
      PlanSql(session, "DELETE FROM " + FullName(session.catalog(), view), {.internal = true});
  Arena arena;
  Execution(session, *plan, {}, session.transaction().BeginCommand(), arena).Next();
}

// Two equal rows without a null break any unique index, and have an error of their own.
void RequireDistinctRows(CommandContext& session, const Table& view) {
  const Maintenance maintenance(session, view.owner);
  const std::unique_ptr<Plan> plan = PlanStoredQuery(session, view.query);
  Arena arena;
  Execution rows(session, *plan, {}, session.transaction().BeginCommand(), arena);
  Sorter sorter(session.statement().spill_space());
  for (std::string buffer; rows.Next();) {
    if (std::ranges::none_of(rows.row(), &Value::is_null))
      sorter.Add(packed::WriteRow(rows.row(), buffer), {});
  }
  sorter.Finish();
  for (std::string previous; sorter.Next(); previous = sorter.key()) {
    if (sorter.key() != previous) continue;
    throw Error(
        sqlstate::kCardinalityViolation,
        "new data for materialized view \"{}\" contains duplicate rows without any null columns",
        view.name);
  }
}

// Readers go on seeing the old rows, as with any change to a table.
void ReplaceRows(CommandContext& session, const Table& view) {
  std::optional<Error> duplicate;
  try {
    DeleteRows(session, view);
    Populate(session, view);
    return;
  } catch (Error& error) {
    if (!error.Is(sqlstate::kUniqueViolation)) throw;
    duplicate = std::move(error);
  }
  RequireDistinctRows(session, view);
  throw std::move(*duplicate);
}

void RequireRefreshableConcurrently(CommandContext& session, const Table& view, bool with_data) {
  if (!view.is_populated)
    throw Error(sqlstate::kFeatureNotSupported,
                "CONCURRENTLY cannot be used when the materialized view is not populated");
  if (!with_data)
    throw Error(sqlstate::kSyntaxError,
                "CONCURRENTLY and WITH NO DATA options cannot be used together");
  if (std::ranges::any_of(view.indexes, [](const auto& index) {
        return index->unique && index->valid && index->predicate.empty() &&
               !index->has_expressions();
      }))
    return;
  throw Error(sqlstate::kObjectNotInPrerequisiteState,
              "cannot refresh materialized view \"{}\" concurrently",
              FullName(session.catalog(), view))
      .Hint(
          "Create a unique index with no WHERE clause on one or more columns of the materialized "
          "view.");
}

}  // namespace

std::optional<uint64_t> CreateMaterializedView(CommandContext& session,
                                               const ast::CreateTableAs& statement) {
  const std::vector<std::string> names(statement.columns.begin(), statement.columns.end());
  BoundView bound = BindView(session, *statement.query, names);
  if (names.size() > bound.columns.size())
    throw Error(sqlstate::kSyntaxError, "too many column names were specified");
  if (bound.uses_temporary)
    throw Error(sqlstate::kFeatureNotSupported,
                "materialized views must not use temporary tables or views");
  if (statement.table.persistence == ast::Persistence::kUnlogged)
    throw Error(sqlstate::kFeatureNotSupported, "materialized views cannot be unlogged");
  std::optional<Table> draft = DraftTable(session, statement.table);
  if (!draft.has_value()) return std::nullopt;
  draft->relation_kind = RelationKind::kMaterializedView;
  draft->query = std::move(bound.sql);
  draft->rule_oid = session.catalog_session().catalog().AllocateOid();
  draft->is_populated = statement.with_data;
  for (const Column& column : bound.columns)
    draft->columns.push_back(
        MakeColumn(session, column.name, {column.type, column.typmod, column.collation}));
  const Table& view = AddTable(session, std::move(*draft));
  return statement.with_data ? std::optional(Populate(session, view)) : std::nullopt;
}

void Refresh(CommandContext& session, const ast::Refresh& statement) {
  const Object& relation = OpenRelation(
      session, statement.name,
      statement.concurrently ? TableLockMode::kExclusive : TableLockMode::kAccessExclusive,
      kNeedsMaintainer);
  if (!HoldsRows(relation))
    throw Error(sqlstate::kWrongObjectType, "\"{}\" is not a table or materialized view",
                relation.name);
  if (!IsOfType(relation, ast::ObjectType::kMaterializedView))
    throw Error(sqlstate::kFeatureNotSupported, "\"{}\" is not a materialized view", relation.name);
  const Table& view = *relation.As<Table>();
  if (!statement.concurrently) return ReplaceContents(session, view, statement.with_data);
  RequireRefreshableConcurrently(session, view, statement.with_data);
  ReplaceRows(session, view);
}

}  // namespace throngdb::ddl
