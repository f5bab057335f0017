#include "binder/updatability.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

#include "binder/binder.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline binder_layer {
namespace {

constexpr uint8_t kEveryWrite =
    Raw(TriggerEvent::kInsert) | Raw(TriggerEvent::kUpdate) | Raw(TriggerEvent::kDelete);

// An insert or update must be able to assign one of `columns`. `open` are the views above.
uint8_t WritesTo(BindHost& host, const Table& relation, bool with_triggers,
                 std::vector<int> columns, std::vector<Oid> open) {
  CheckStack();
  if (!relation.is_view())
    return relation.relation_kind == RelationKind::kTable || relation.is_partitioned() ? kEveryWrite
                                                                                       : 0;
  if (relation.query.empty() || std::ranges::count(open, relation.oid) > 0) return 0;
  uint8_t by_triggers = 0;
  for (const TriggerEvent event : kTriggerEvents) {
    if (with_triggers && relation.HasInsteadTrigger(event)) by_triggers |= Raw(event);
  }
  BoundStatement statement;
  binder::Workspace work(host, statement);
  const binder::Query& query = *binder::Binder(work).BindStoredQuery(relation.query);
  if (!binder::WhyNotUpdatable(work, query, /*assigns=*/false).empty()) return by_triggers;
  for (int& column : columns) column = binder::BaseColumnOf(work, query, column);
  std::erase_if(columns, [](int column) { return column < 0; });
  const uint8_t own = columns.empty() ? Raw(TriggerEvent::kDelete) : kEveryWrite;
  open.push_back(relation.oid);
  return by_triggers | (own & WritesTo(host, *query.from[0]->row.table, with_triggers,
                                       std::move(columns), std::move(open)));
}

}  // namespace

uint8_t PossibleWrites(BindHost& host, const Table& relation, bool with_triggers,
                       std::optional<int> column) {
  std::vector<int> columns(relation.columns.size());
  std::iota(columns.begin(), columns.end(), 0);
  if (column) std::erase_if(columns, [&](int each) { return each != *column; });
  return WritesTo(host, relation, with_triggers, std::move(columns), {});
}

void RequireCheckable(BindHost& host, const Table& view) {
  if (view.view_check == ViewCheck::kNone) return;
  BoundStatement statement;
  binder::Workspace work(host, statement);
  const binder::Query& query = *binder::Binder(work).BindStoredQuery(view.query);
  const std::string_view reason = binder::WhyNotUpdatable(work, query, /*assigns=*/true);
  if (reason.empty()) return;
  throw Error(sqlstate::kFeatureNotSupported,
              "WITH CHECK OPTION is supported only on automatically updatable views")
      .Hint(fmt::format("Views {} are not automatically updatable.", reason));
}

}  // namespace throngdb::inline binder_layer

namespace throngdb::binder {

int BaseColumnOf(Workspace& work, const Query& view, size_t column) {
  const Expr* value = view.targets[column].value;
  return value->kind == ExprKind::kSlot ? work.OriginOf(value->slot).column : -1;
}

std::string_view WhyNotUpdatable(Workspace& work, const Query& view, bool assigns) {
  const Source* only = view.from.size() == 1 ? view.from[0] : nullptr;
  const Table* base = only != nullptr ? only->row.table : nullptr;
  const auto is_assignable = [&](size_t column) { return BaseColumnOf(work, view, column) >= 0; };
  const std::pair<bool, std::string_view> obstacles[] = {
      {!view.distinct.empty(), "containing DISTINCT"},
      {view.has_group_by, "containing GROUP BY"},
      {view.having != nullptr, "containing HAVING"},
      {only != nullptr && only->kind == SourceKind::kSetOperation,
       "containing UNION, INTERSECT, or EXCEPT"},
      {!view.ctes.empty(), "containing WITH"},
      {view.limit != nullptr || view.offset != nullptr, "containing LIMIT or OFFSET"},
      {!view.aggregates.empty(), "that return aggregate functions"},
      {!view.window_calls.empty(), "that return window functions"},
      {view.returns_sets, "that return set-returning functions"},
      {base == nullptr || base->is_materialized() || base->relation_kind == RelationKind::kSequence,
       "that do not select from a single table or view"},
      {assigns && std::ranges::none_of(std::views::iota(size_t{0}, view.width), is_assignable),
       "that have no updatable columns"}};
  for (const auto& [present, reason] : obstacles) {
    if (present) return reason;
  }
  return {};
}

}  // namespace throngdb::binder
