#include "binder/writes/change_binder.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "binder/tree/leakproof.h"
#include "binder/tree/walk.h"
#include "catalog/access.h"

namespace throngdb::binder {
namespace {

// The AND of the conditions, the innermost view's first, such that none sees a row that an earlier
// one rejects. The parts that may run before their turn are also given apart, for indexes to use.
Expr* TestInTurn(Workspace& work, std::vector<Expr*> conditions) {
  std::erase(conditions, nullptr);
  if (conditions.size() < 2) return work.And(conditions);
  std::vector<Expr*> tests;
  Expr* in_turn = work.NewExpr(ExprKind::kCase, oid::kBool);
  for (Expr* condition : conditions) {
    std::vector<Expr*> parts;
    SplitConjuncts(condition, parts);
    std::ranges::copy_if(parts, std::back_inserter(tests), [&](Expr* part) {
      return !IsVolatile(part) && !HasSubquery(part) &&
             (condition == conditions.front() || IsLeakproof(work, part));
    });
    in_turn->args.push_back(work.Not(work.NewExpr(ExprKind::kIsTrue, oid::kBool, {condition})));
    in_turn->args.push_back(work.Not(work.True()));
  }
  in_turn->args.push_back(work.True());
  tests.push_back(in_turn);
  return work.And(std::move(tests));
}

}  // namespace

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
  std::vector<Expr*> conditions;
  bool has_barrier = false;
  for (const auto& [view, condition] : target.filters) {
    conditions.push_back(condition);
    has_barrier |= view->HasFlag("security_barrier");
  }
  conditions.push_back(operands_.BindCondition(clause::kWhere, where, "WHERE"));
  query.where = has_barrier ? TestInTurn(work_, conditions) : work_.And(conditions);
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
  returning_.BindReturning(syntax.returning, new_row);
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
  returning_.BindReturning(syntax.returning, old_row);
  targets_.DemandWrite(old_row, privilege::kDelete, Demand::kWholeObject);
  query->actions.push_back({.kind = WriteKind::kDelete});
  return query;
}

}  // namespace throngdb::binder
