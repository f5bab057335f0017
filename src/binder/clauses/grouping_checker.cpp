#include "binder/clauses/grouping_checker.h"

#include <algorithm>
#include <string_view>

#include "binder/tree/walk.h"

namespace throngdb::binder {
namespace {

// A column, one that a join merges, or a whole row.
bool IsColumnReference(const Expr& expr) {
  return AsWritten(&expr)->kind == ExprKind::kSlot || WholeRowSource(expr) != nullptr ||
         (expr.kind == ExprKind::kCoalesce && !expr.name.empty());
}

}  // namespace

bool GroupingChecker::IsDeterminedByGroup(const Query& query, const Source& source) {
  const Constraint* key =
      source.kind == SourceKind::kTable ? source.row.table->primary_key() : nullptr;
  if (key == nullptr || key->deferrable) return false;
  const auto is_grouped = [&](int column) {
    return std::ranges::any_of(query.group_by, [&](size_t target) {
      const Expr& value = *query.targets[target].value;
      return value.kind == ExprKind::kSlot && value.slot == source.row.first + column;
    });
  };
  if (!std::ranges::all_of(key->columns, is_grouped)) return false;
  references_.Refer(key->oid);
  return true;
}

void GroupingChecker::CheckGrouped(const Query& query, Expr* expr, bool in_subquery) {
  Visit(expr, [&](Expr& part) {
    if (part.kind == ExprKind::kConst) return false;
    if (part.kind == ExprKind::kAggregate && part.details->level == query.level) {
      for (size_t i = 0; i < part.function->direct_arguments.value_or(0); ++i) {
        CheckGrouped(query, part.args[i], in_subquery);
      }
      return false;
    }
    for (const size_t target : query.group_by) {
      const Expr& key = *query.targets[target].value;
      const bool may_match = !in_subquery || origin_.is_stored() || IsColumnReference(key);
      if (may_match && work_.Equal(&key, &part)) return false;
    }
    if (part.kind == ExprKind::kSubquery && !in_subquery) {
      for (Expr* arg : part.args) CheckGrouped(query, arg, false);
      Visit(*part.subquery->query, [&](Expr& inner) {
        CheckGrouped(query, &inner, true);
        return false;
      });
      return false;
    }
    if (part.kind != ExprKind::kSlot || scopes_.LevelOf(part.slot) != query.level) return true;
    const Source* source = work_.OriginOf(part.slot).source;
    const int column = work_.OriginOf(part.slot).column;
    if (IsDeterminedByGroup(query, *source)) return false;
    const std::string_view name =
        column >= 0 ? source->columns[column].name : SystemColumnName(column);
    if (in_subquery) {
      throw Error(sqlstate::kGroupingError,
                  R"(subquery uses ungrouped column "{}.{}" from outer query)", source->name, name)
          .At(part.offset);
    }
    throw Error(sqlstate::kGroupingError,
                R"(column "{}.{}" must appear in the GROUP BY clause or be used in an aggregate )"
                "function",
                source->name, name)
        .At(part.offset);
  });
}

void GroupingChecker::CheckGrouping(const Query& query) {
  if (!query.is_grouped()) return;
  for (const Target& target : query.targets) CheckGrouped(query, target.value, false);
  CheckGrouped(query, query.having, false);
  for (const WindowSpec* window : query.windows) {
    for (Expr* key : window->partition) CheckGrouped(query, key, false);
    for (const SortKey& key : window->order) CheckGrouped(query, key.value, false);
  }
}

}  // namespace throngdb::binder
