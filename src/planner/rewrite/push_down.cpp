#include "planner/rewrite/push_down.h"

#include <algorithm>
#include <vector>

#include "planner/paths/chooser.h"
#include "planner/statistics/evaluation_cost.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

bool BlockHolds(const Block* block, const Source* source) {
  CheckStack();
  return block != nullptr && std::ranges::any_of(block->relations, [&](const Relation& relation) {
           return relation.source == source || BlockHolds(relation.inner, source) ||
                  BlockHolds(relation.outer, source);
         });
}

// Whether testing it elsewhere, or more often, makes no difference. A subquery that has one value
// for the whole statement is as good as a constant.
bool IsMovable(const Workspace& work, Expr* condition) {
  return !IsVolatile(condition) &&
         FindOwnPart(condition, [&](const Expr& part) {
           return part.subquery != nullptr &&
                  (!part.args.empty() || IsCorrelated(work, *part.subquery->query));
         }) == nullptr;
}

// Whether it reads `source`, and otherwise only what stays the same while `whole` runs.
bool ReadsOnly(const Workspace& work, const Block& whole, const Source& source, Expr* condition) {
  bool reads_source = false;
  bool reads_other = false;
  Visit(condition, [&](Expr& part) {
    if (part.kind != ExprKind::kSlot) return part.subquery == nullptr;
    const Source* origin = work.OriginOf(part.slot).source;
    if (std::ranges::count(source.columns, part.slot, &SourceColumn::slot) > 0) {
      reads_source = true;
    } else if (origin == nullptr || BlockHolds(&whole, origin)) {
      reads_other = true;
    }
    return false;
  });
  return reads_source && !reads_other;
}

// Whether a condition on the target keeps or drops the whole of each window's partition.
bool PartitionsEveryWindow(Workspace& work, const Query& query, Expr* value) {
  return std::ranges::all_of(query.window_calls, [&](const Expr* call) {
    return std::ranges::any_of(call->details->window->partition,
                               [&](Expr* key) { return work.Equal(key, value); });
  });
}

bool IsColumnOfTable(const Workspace& work, Expr* value) {
  value = StripRelabels(value);
  const Source* origin =
      value->kind == ExprKind::kSlot ? work.OriginOf(value->slot).source : nullptr;
  return origin != nullptr && origin->kind == SourceKind::kTable;
}

bool CanTestEarly(Workspace& work, const Query& query, size_t target) {
  Expr* value = query.targets[target].value;
  return !IsVolatile(value) && !HasSubquery(value) && !ReturnsSet(value) &&
         (!query.is_barrier || IsColumnOfTable(work, value)) &&
         (!query.distinct_on || std::ranges::count(query.distinct, target) > 0) &&
         PartitionsEveryWindow(work, query, value);
}

// Adds a condition on the query's results to the query, if that gives the same rows.
void Restrict(Workspace& work, Query& query, const Source& source, Expr* condition) {
  if (query.limit != nullptr || query.offset != nullptr) return;
  if (query.is_barrier && !IsLeakproof(condition)) return;
  bool safe = true;
  Expr* inner = ReplaceColumns(work, condition, source, [&](size_t target) {
    Expr* value = query.targets[target].value;
    const SlotType& column = work.plan().slots[source.columns[target].slot];
    safe = safe && value->type == column.type && CanTestEarly(work, query, target);
    return value;
  });
  Expr*& clause = query.is_grouped() ? query.having : query.where;
  if (safe) clause = work.And({clause, inner});
}

}  // namespace

Expr* ReplaceColumns(Workspace& work, Expr* expr, const Source& source,
                     FunctionRef<Expr*(size_t)> value_of) {
  return work.Rewrite(expr, [&](Expr& part) -> Expr* {
    if (part.kind == ExprKind::kConst) return &part;
    if (part.kind != ExprKind::kSlot) return nullptr;
    const auto column = std::ranges::find(source.columns, part.slot, &SourceColumn::slot);
    return column != source.columns.end() ? value_of(column - source.columns.begin()) : &part;
  });
}

void PushDown(Workspace& work, const Block& whole, const Source& source, Expr* condition) {
  if (!ReadsOnly(work, whole, source, condition) || !IsMovable(work, condition)) return;
  if (Query* query = InlineQueryOf(source)) Restrict(work, *query, source, condition);
  if (source.set_operator == SetOperator::kExcept) return;
  for (const SetBranch& branch : source.branches) Restrict(work, *branch.query, source, condition);
}

void FilterBeforeGrouping(Workspace& work, Query& query) {
  std::vector<Expr*> conditions;
  SplitConjuncts(query.having, conditions);
  if (conditions.empty()) return;
  std::vector<Expr*> early{query.where};
  std::vector<Expr*> late;
  for (Expr* condition : conditions) {
    const bool moves = IsMovable(work, condition) && FindOwnPart(condition, [](const Expr& part) {
                                                       return part.kind == ExprKind::kAggregate;
                                                     }) == nullptr;
    if (moves) early.push_back(condition);
    // Without keys there is a group even if no row passes.
    if (!moves || query.group_by.empty()) late.push_back(condition);
  }
  query.where = work.And(std::move(early));
  query.having = work.And(std::move(late));
}

}  // namespace throngdb::planner
