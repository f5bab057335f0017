#include "commands/ddl/materialized_views.h"

#include <algorithm>

#include "catalog/catalog_session.h"
#include "commands/ddl/columns.h"
#include "commands/ddl/index_build.h"
#include "commands/ddl/lookup.h"
#include "commands/ddl/table_data.h"
#include "commands/ddl/tables.h"
#include "executor/execution.h"
#include "planner/definitions.h"
#include "table/transaction.h"

namespace throngdb::ddl {
namespace {

uint64_t Populate(ExecutionContext& session, const Table& view) {
  const Maintenance maintenance(session, view.owner);
  return InsertResults(session, view, *PlanStoredQuery(session, view.query));
}

void ReplaceContents(ExecutionContext& session, const Table& view, bool with_data) {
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

void DeleteRows(ExecutionContext& session, const Table& view) {
  const std::unique_ptr<Plan> plan =
      PlanSql(session, "DELETE FROM " + FullName(session.catalog(), view), {.internal = true});
  Arena arena;
  Execution(session, *plan, {}, session.transaction().BeginCommand(), arena).Next();
}

void RequireRefreshableConcurrently(ExecutionContext& session, const Table& view, bool with_data) {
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

std::optional<uint64_t> CreateMaterializedView(ExecutionContext& session,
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

void Refresh(ExecutionContext& session, const ast::Refresh& statement) {
  const Object& relation = OpenRelation(
      session, statement.name,
      statement.concurrently ? TableLockMode::kExclusive : TableLockMode::kAccessExclusive);
  if (!HoldsRows(relation))
    throw Error(sqlstate::kWrongObjectType, "\"{}\" is not a table or materialized view",
                relation.name);
  if (!IsOfType(relation, ast::ObjectType::kMaterializedView))
    throw Error(sqlstate::kFeatureNotSupported, "\"{}\" is not a materialized view", relation.name);
  const Table& view = *relation.As<Table>();
  if (!statement.concurrently) return ReplaceContents(session, view, statement.with_data);
  // Readers go on seeing the old rows, as with any change to a table.
  RequireRefreshableConcurrently(session, view, statement.with_data);
  DeleteRows(session, view);
  Populate(session, view);
}

}  // namespace throngdb::ddl
