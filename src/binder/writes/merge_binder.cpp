#include "binder/writes/merge_binder.h"

#include <fmt/format.h>

#include <vector>

#include "base/override.h"
#include "catalog/access.h"

namespace throngdb::binder {

WriteAction MergeBinder::BindMergeAction(const ast::MergeWhen& syntax, const WriteTarget& old_row,
                                         const WriteTarget& new_row) {
  // Without a match there is no row of the target to refer to.
  Namespace names = scopes_.current().names;
  if (!syntax.matched) names.erase(names.begin());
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
  action.condition = condition;
  action.matched = syntax.matched;
  return action;
}

Query* MergeBinder::BindMerge(const ast::Merge& syntax) {
  Query* query = scopes_.NewQuery(CommandKind::kMerge);
  Scopes::Level level(scopes_, query);
  if (syntax.with.recursive) {
    throw Error(sqlstate::kSyntaxError, "WITH RECURSIVE is not supported for MERGE statement");
  }
  with_.BindWith(syntax.with);
  const Table& relation = objects_.OpenTable(syntax.table.name, PlanLockMode::kRowExclusive);
  if (relation.is_view() || relation.is_materialized()) {
    throw Error(sqlstate::kFeatureNotSupported, R"(cannot execute MERGE on relation "{}")",
                relation.name)
        .Detail(fmt::format("This operation is not supported for {}s.", KindName(relation)));
  }
  const WriteTarget old_row = targets_.NameWriteTarget(relation, syntax.table.alias);
  const WriteTarget new_row = targets_.NameWriteTarget(relation, syntax.table.alias);
  targets_.UseRows(old_row, new_row);
  level.scope.sources.push_back(old_row.named);
  Source* join = sources_.NewSource(SourceKind::kJoin, "unnamed_join");
  Namespace names;
  join->left = from_.BindFromItem(*syntax.source, names);
  join->right = old_row.table;
  if (join->left->name == old_row.named->name) {
    throw Error(sqlstate::kDuplicateAlias, R"(name "{}" specified more than once)",
                join->left->name)
        .Detail("The name is used both as MERGE target table and data source.");
  }
  scopes_.AddNames({{old_row.named}});
  scopes_.AddNames(names);
  join->on = operands_.BindCondition(clause::kJoin, syntax.on, "JOIN/ON");
  query->from = {join};
  // Even DO NOTHING reveals which rows match.
  demands_.DemandOn(*old_row.named, PrivilegeMask("arwd"), Demand::kAnyColumn);
  for (const ast::MergeWhen& when : syntax.whens) {
    for (const WriteAction& earlier : query->actions) {
      if (earlier.matched != when.matched || earlier.condition != nullptr) continue;
      throw Error(sqlstate::kSyntaxError,
                  "unreachable WHEN clause specified after unconditional WHEN clause");
    }
    if (!when.matched) join->join = JoinKind::kLeft;
    query->actions.push_back(BindMergeAction(when, old_row, new_row));
  }
  return query;
}

}  // namespace throngdb::binder
