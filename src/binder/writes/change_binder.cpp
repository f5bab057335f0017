#include "binder/writes/change_binder.h"

#include "catalog/access.h"

namespace throngdb::binder {

WriteTarget ChangeBinder::BindChangedRows(const Table& relation, const ast::FromTable& named,
                                          ast::FromItems from, const ast::Expr* where) {
  Query& query = *scopes_.current().query;
  WriteTarget target = targets_.NameWriteTarget(relation, named.alias);
  target.table->only = named.name.only;
  if (target.table->row.table->is_view()) targets_.ReadFromView(target);
  query.from = {target.table};
  scopes_.current().sources.push_back(target.named);
  scopes_.current().names = {
      {.source = target.named, .lateral_only = true, .lateral_allowed = false}};
  from_.BindFrom(from);
  query.where =
      targets_.AmongShownRows(target, operands_.BindCondition(clause::kWhere, where, "WHERE"));
  return target;
}

Query* ChangeBinder::BindUpdate(const ast::Update& syntax) {
  Query* query = scopes_.NewQuery(CommandKind::kUpdate);
  const Scopes::Level level(scopes_, query);
  with_.BindWith(syntax.with);
  const Table& relation = objects_.OpenTable(syntax.table.name, PlanLockMode::kRowExclusive);
  const WriteTarget old_row = BindChangedRows(relation, syntax.table, syntax.from, syntax.where);
  const WriteTarget new_row = targets_.NameWriteTarget(relation, syntax.table.alias);
  targets_.UseRows(old_row, new_row);
  returning_.BindReturning(syntax.returning, syntax.returning_aliases, *old_row.named,
                           *new_row.named);
  query->actions.push_back(actions_.BindAssignments(old_row, new_row, syntax.assignments));
  return query;
}

Query* ChangeBinder::BindDelete(const ast::Delete& syntax) {
  Query* query = scopes_.NewQuery(CommandKind::kDelete);
  const Scopes::Level level(scopes_, query);
  with_.BindWith(syntax.with);
  const Table& relation = objects_.OpenTable(syntax.table.name, PlanLockMode::kRowExclusive);
  const WriteTarget old_row = BindChangedRows(relation, syntax.table, syntax.from, syntax.where);
  targets_.UseRows(old_row, targets_.NameWriteTarget(*old_row.table->row.table, {}));
  returning_.BindReturning(syntax.returning, syntax.returning_aliases, *old_row.named,
                           *old_row.named);
  targets_.DemandWrite(old_row, privilege::kDelete, Demand::kWholeObject);
  query->actions.push_back({.kind = WriteKind::kDelete});
  return query;
}

}  // namespace throngdb::binder
