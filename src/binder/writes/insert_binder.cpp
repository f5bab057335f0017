#include "binder/writes/insert_binder.h"

#include <utility>

#include "binder/tree/walk.h"

namespace throngdb::binder {

std::vector<Expr*> InsertBinder::BindInsertSource(const ast::Insert& syntax,
                                                  const WriteTarget& target,
                                                  std::span<const ast::ColumnTarget> columns) {
  if (syntax.source == nullptr) return {};
  const ast::Select& select = *syntax.source;
  Query* rows = nullptr;
  if (select.values.empty() || !select.order_by.empty() || select.limit != nullptr ||
      select.skip != nullptr || !select.locking.empty() || !select.with.tables.empty()) {
    rows = queries_.BindSelect(select, true);
  } else {
    std::vector<std::vector<Expr*>> values = lists_.BindRows(select.values, true);
    if (values.size() > 1) {
      return actions_.BindInsertRows(std::move(values), target, columns, syntax.overriding);
    }
    if (!std::exchange(scopes_.current().query->returns_sets, false)) return values[0];
    rows = scopes_.NewQuery(CommandKind::kSelect);
    rows->returns_sets = true;
    for (Expr* value : values[0]) rows->targets.push_back({value, "?column?"});
    rows->width = rows->targets.size();
  }
  // What has no type yet is left out of the query, to take its column's.
  std::vector<Expr*> values(rows->width);
  for (size_t i = 0; i < rows->width; ++i) {
    Expr*& value = rows->targets[i].value;
    if (value->type == oid::kUnknown) values[i] = std::exchange(value, work_.True());
  }
  Source* source = sources_.NewSubquerySource(rows, "*SELECT*");
  scopes_.current().query->from = {source};
  for (size_t i = 0; i < rows->width; ++i) {
    if (values[i] != nullptr) continue;
    values[i] = work_.Read(source->columns[i].slot, StartOf(rows->targets[i].value));
  }
  return values;
}

Query* InsertBinder::BindInsert(const ast::Insert& syntax) {
  Query* query = scopes_.NewQuery(CommandKind::kInsert);
  Scopes::Level level(scopes_, query);
  with_.BindWith(syntax.with);
  const Table& relation = objects_.OpenTable(syntax.table.name, PlanLockMode::kRowExclusive);
  const WriteTarget old_row = targets_.NameWriteTarget(relation, syntax.table.alias);
  const WriteTarget new_row = targets_.NameWriteTarget(relation, syntax.table.alias);
  targets_.UseRows(old_row, new_row);
  level.scope.sources.push_back(new_row.named);
  const std::vector<ast::ColumnTarget> columns = actions_.InsertColumns(new_row, syntax.columns);
  const std::vector<Expr*> values = BindInsertSource(syntax, new_row, columns);
  query->actions.push_back(actions_.MakeInsert(new_row, columns, values, syntax.overriding));
  if (syntax.on_conflict != nullptr)
    on_conflict_.BindOnConflict(*syntax.on_conflict, old_row, new_row);
  returning_.BindReturning(syntax.returning, syntax.returning_aliases, *old_row.named,
                           *new_row.named);
  return query;
}

}  // namespace throngdb::binder
