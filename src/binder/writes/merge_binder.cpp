#include "binder/writes/merge_binder.h"

#include <algorithm>
#include <vector>

#include "base/override.h"
#include "binder/tree/walk.h"
#include "catalog/access.h"

namespace throngdb::binder {
namespace {

MergeMatch MatchOf(const ast::MergeWhen& when) {
  if (when.matched) return MergeMatch::kBoth;
  return when.by_source ? MergeMatch::kOnlyTarget : MergeMatch::kOnlySource;
}

bool KeepsTarget(ast::List<ast::MergeWhen> whens) {
  return std::ranges::count(whens, MergeMatch::kOnlyTarget, MatchOf) > 0;
}

// These conditions will stand in ON and in actions too, so the planner must not make joins of them.
void KeepSubqueriesWhole(Workspace& work, std::vector<ViewFilter>& filters) {
  for (ViewFilter& filter : filters) {
    if (!HasSubquery(filter.condition)) continue;
    filter.condition = work.NewExpr(ExprKind::kIsTrue, oid::kBool, {filter.condition});
  }
}

// The source is its left side. A row without a match is kept if some action may want it.
JoinKind JoinFor(ast::List<ast::MergeWhen> whens) {
  const bool keeps_source = std::ranges::count(whens, MergeMatch::kOnlySource, MatchOf) > 0;
  if (KeepsTarget(whens)) return keeps_source ? JoinKind::kFull : JoinKind::kRight;
  return keeps_source ? JoinKind::kLeft : JoinKind::kInner;
}

void RejectUnreachable(ast::List<ast::MergeWhen> whens) {
  std::vector<MergeMatch> settled;
  for (const ast::MergeWhen& when : whens) {
    if (std::ranges::count(settled, MatchOf(when)) > 0) {
      throw Error(sqlstate::kSyntaxError,
                  "unreachable WHEN clause specified after unconditional WHEN clause");
    }
    if (when.condition == nullptr) settled.push_back(MatchOf(when));
  }
}

}  // namespace

WriteAction MergeBinder::BindMergeAction(const ast::MergeWhen& syntax, const WriteTarget& old_row,
                                         const WriteTarget& new_row) {
  // The side that has no row cannot be referred to.
  const MergeMatch match = MatchOf(syntax);
  Namespace names = scopes_.current().names;
  if (match == MergeMatch::kOnlySource) names.pop_back();
  if (match == MergeMatch::kOnlyTarget) names = {names.back()};
  const Override visible(scopes_.current().names, names);
  Expr* condition = operands_.BindCondition(clause::kMergeWhen, syntax.condition, "WHEN");
  WriteAction action;
  if (syntax.action == ast::MergeWhen::Action::kInsert) {
    const std::vector<ast::ColumnTarget> columns = actions_.InsertColumns(new_row, syntax.columns);
    const Override in_values(scopes_.current().clause, clause::kValues);
    action = actions_.MakeInsert(new_row, columns, lists_.BindList(syntax.values, true),
                                 syntax.overriding);
  } else if (syntax.action == ast::MergeWhen::Action::kUpdate) {
    action = actions_.BindAssignments(old_row, new_row, syntax.assignments);
  } else if (syntax.action == ast::MergeWhen::Action::kDelete) {
    action.kind = WriteKind::kDelete;
    targets_.DemandWrite(old_row, privilege::kDelete, Demand::kWholeObject);
  }
  // The join also keeps the rows of the table that a view leaves out.
  action.condition =
      match == MergeMatch::kOnlyTarget ? targets_.AmongShownRows(old_row, condition) : condition;
  action.match = match;
  return action;
}

// Afterwards the target is the last name in scope.
void MergeBinder::JoinSource(const ast::Merge& syntax, const WriteTarget& target) {
  Query& query = *scopes_.current().query;
  scopes_.current().sources.push_back(target.named);
  Source* join = sources_.NewSource(SourceKind::kJoin, "unnamed_join");
  Namespace names;
  join->join = JoinFor(syntax.whens);
  join->left = from_.BindFromItem(*syntax.source, names);
  join->right = target.table;
  if (join->left->name == target.named->name) {
    throw Error(sqlstate::kDuplicateAlias, R"(name "{}" specified more than once)",
                join->left->name)
        .Detail("The name is used both as MERGE target table and data source.");
  }
  scopes_.AddNames(names);
  scopes_.AddNames({{target.named}});
  join->on =
      targets_.AmongShownRows(target, operands_.BindCondition(clause::kJoin, syntax.on, "JOIN/ON"));
  query.from = {join};

  // The id of a table's row tells even after a re-check.
  const Slot row_id = target.table->row.row_id;
  query.merge.has_target =
      row_id != kNoSlot ? work_.NewExpr(ExprKind::kIsNotNull, oid::kBool, {work_.Read(row_id)})
                        : columns_.IsPresent(*target.table);
  if (!KeepsTarget(syntax.whens)) return;
  MarkNullable(*join->left);
  query.merge.has_source = columns_.IsPresent(*join->left);
}

Query* MergeBinder::BindMerge(const ast::Merge& syntax) {
  Query* query = scopes_.NewQuery(CommandKind::kMerge);
  Scopes::Level level(scopes_, query);
  level.scope.merge_whens = syntax.whens;
  if (syntax.with.recursive) {
    throw Error(sqlstate::kSyntaxError, "WITH RECURSIVE is not supported for MERGE statement");
  }
  with_.BindWith(syntax.with);
  RejectUnreachable(syntax.whens);
  const Table& relation = objects_.OpenTable(syntax.table.name, PlanLockMode::kRowExclusive);
  if (relation.is_materialized()) {
    throw Error(sqlstate::kFeatureNotSupported, R"(cannot execute MERGE on relation "{}")",
                relation.name)
        .Detail("This operation is not supported for materialized views.");
  }
  WriteTarget old_row = targets_.NameWriteTarget(relation, syntax.table.alias);
  const WriteTarget new_row = targets_.NameWriteTarget(relation, syntax.table.alias);
  old_row.table->only = syntax.table.name.only;
  if (old_row.table->row.table->is_view()) targets_.ReadFromView(old_row);
  if (KeepsTarget(syntax.whens)) KeepSubqueriesWhole(work_, old_row.filters);
  targets_.UseRows(old_row, new_row);
  JoinSource(syntax, old_row);
  // Even DO NOTHING reveals which rows match.
  demands_.DemandOn(*old_row.named, PrivilegeMask("arwd"), Demand::kAnyColumn);
  for (const ast::MergeWhen& when : syntax.whens) {
    query->actions.push_back(BindMergeAction(when, old_row, new_row));
  }
  returning_.BindReturning(syntax.returning, syntax.returning_aliases, *old_row.named,
                           *new_row.named);
  if (std::ranges::count(query->actions, WriteKind::kDelete, &WriteAction::kind) == 0) return query;
  // A deleted row is shown as the new one, so the scan must give these too, or refuse to.
  if (new_row.table->row.xmin != kNoSlot) work_.SystemSlot(*old_row.table, kXminColumn);
  if (new_row.table->row.xmax != kNoSlot) work_.SystemSlot(*old_row.table, kXmaxColumn);
  return query;
}

}  // namespace throngdb::binder
