// What a query does with its joined rows: grouping, windows, targets, order and limit.
#include <algorithm>
#include <numeric>

#include "base/downcast.h"
#include "planner/joins/join_order.h"
#include "planner/paths/chooser.h"
#include "planner/paths/nodes.h"
#include "planner/rewrite/folding.h"
#include "planner/rewrite/push_down.h"
#include "planner/rewrite/repeated_ctes.h"
#include "planner/rewrite/single_evaluation.h"
#include "planner/rewrite/unread_columns.h"
#include "planner/statistics/evaluation_cost.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

// Whether it gives the same value each time that it is evaluated within an execution.
bool IsSettled(Expr* expr) {
  return !IsVolatile(expr) && FindPart(expr, [](const Expr& part) {
                                return part.kind == ExprKind::kSlot || part.subquery != nullptr;
                              }) == nullptr;
}

std::vector<size_t> FirstTargets(size_t count) {
  std::vector<size_t> targets(count);
  std::iota(targets.begin(), targets.end(), 0);
  return targets;
}

std::vector<SortKey> OrderOf(const Query& query, std::span<Expr* const> values) {
  std::vector<SortKey> keys;
  for (const OrderItem& item : query.order_by) {
    keys.push_back({values[item.target], item.descending, item.nulls_first});
  }
  return keys;
}

// ORDER BY, then the keys of DISTINCT ON that it lacks. Applications count on that order too.
std::vector<SortKey> FullOrderOf(const Query& query, std::span<Expr* const> values) {
  std::vector<SortKey> keys = OrderOf(query, values);
  if (!query.distinct_on) return keys;
  for (const size_t target : query.distinct) {
    if (std::ranges::count(query.order_by, target, &OrderItem::target) == 0) {
      keys.push_back({values[target]});
    }
  }
  return keys;
}

// Whether it is worth sparing the rows that a limit will leave out.
bool IsCostly(const Workspace& work, Expr* value) {
  constexpr double kCostly = 10;
  return IsVolatile(value) || HasSubquery(value) || EvaluationCost(work, value) > kCostly;
}

}  // namespace

PlanNode* Chooser::PlanStatement(Query& statement, std::vector<Slot>& columns) {
  if (work_.Allows(Rewrite::kCopyRepeatedCtes)) CopyRepeatedCtes(work_);
  if (work_.Allows(Rewrite::kDropUnreadColumns)) DropUnreadColumns(work_, statement);
  return PlanQuery(statement, columns);
}

PlanNode* Chooser::PlanQuery(Query& query, std::vector<Slot>& columns) {
  CheckStack();
  std::vector<const CtePlan*> ctes = PlanCtes(query);
  Output output{.slots = columns};
  output.slots.resize(query.targets.size(), kNoSlot);
  PlanNode* plan = nullptr;
  if (query.command == CommandKind::kSelect) {
    plan = PlanSelect(query, output);
  } else {
    plan = PlanWrite(query);
    for (const Target& target : query.targets) output.values.push_back(Simplify(target.value));
    plan = Compute(plan, output, FirstTargets(query.width));
  }
  columns = output.slots;
  columns.resize(query.width);
  if (ctes.empty()) return plan;
  auto* with = NewNode<WithNode>(work_, NodeKind::kWith, {plan});
  with->ctes = std::move(ctes);
  return with;
}

// How many rows LIMIT and OFFSET are taken to read.
double Chooser::RowsWanted(const LimitNode& limit) {
  if (limit.count == nullptr) return Goal().rows;
  const double skipped = limit.offset != nullptr ? estimator_.Count(limit.offset) : 0;
  return std::max(estimator_.Count(limit.count) + skipped, 1.0);
}

PlanNode* Chooser::PlanSelect(Query& query, Output& output) {
  if (work_.Allows(Rewrite::kFilterBeforeGrouping)) FilterBeforeGrouping(work_, query);
  ShareGroupKeys(work_, query, output.slots);
  std::vector<Assignment> window_keys = ShareWindowKeys(work_, query);
  Block& block = MakeBlock(query);
  for (const Target& target : query.targets) output.values.push_back(Simplify(target.value));
  LimitNode* limit = nullptr;
  if (query.limit != nullptr || query.offset != nullptr) {
    limit = work_.New<LimitNode>();
    limit->count = Simplify(query.limit);
    limit->offset = Simplify(query.offset);
  }

  const double wanted = limit != nullptr ? RowsWanted(*limit) : Goal().rows;
  JoinedRows rows;
  if (query.is_grouped()) {
    rows.plan = PlanGrouping(query, block, output);
  } else {
    Goal goal;
    if (query.window_calls.empty()) goal.order = FullOrderOf(query, output.values);
    if (query.distinct.empty()) goal.rows = wanted;
    rows = PlanJoins(work_, estimator_, block, goal);
  }
  LockRowsNode* lock = NewLockRows(block);
  PlanNode* plan = PlanWindows(query, rows.plan, std::move(window_keys));
  plan = PlanOrdering(query, plan, output, rows.ordered, lock != nullptr);
  const bool stops_sort = limit != nullptr && plan->kind == NodeKind::kSort && lock == nullptr &&
                          plan != rows.plan && !query.returns_sets && !query.with_ties &&
                          IsSettled(limit->count) && IsSettled(limit->offset);
  if (stops_sort) Downcast<SortNode>(*plan).limit = limit;
  if (lock != nullptr) {
    SetInputs(*lock, NodeKind::kLockRows, {plan});
    plan = lock;
  }
  plan = Compute(plan, output, FirstTargets(query.width));
  if (limit == nullptr) return plan;
  SetInputs(*limit, NodeKind::kLimit, {plan});
  if (query.with_ties) limit->ties = OrderOf(query, output.values);
  limit->rows = std::min(plan->rows, wanted);
  if (rows.ordered || (query.order_by.empty() && !query.is_grouped())) {
    limit->cost *= limit->rows / plan->rows;
  }
  return limit;
}

// Targets that are costly or have effects are left for after the sort, so that a limit spares them.
// So are all targets if rows get locked, since that may bring newer versions.
PlanNode* Chooser::PlanOrdering(const Query& query, PlanNode* input, Output& output, bool ordered,
                                bool locks) {
  const bool sorts = (!query.order_by.empty() || query.distinct_on) && !ordered;
  if (!sorts && query.distinct.empty()) return input;
  const auto is_key = [&](size_t target) {
    return std::ranges::count(query.order_by, target, &OrderItem::target) > 0 ||
           std::ranges::count(query.distinct, target) > 0;
  };
  const std::vector<size_t> all = FirstTargets(output.values.size());
  const bool expands_first = std::ranges::any_of(
      all, [&](size_t target) { return is_key(target) && ReturnsSet(output.values[target]); });
  std::vector<size_t> early;
  for (const size_t target : all) {
    Expr* value = output.values[target];
    const bool is_late =
        !query.order_by.empty() && (ReturnsSet(value) ? !expands_first : IsCostly(work_, value));
    if (is_key(target) ? !locks || IsVolatile(value) : !locks && !is_late) early.push_back(target);
  }
  PlanNode* plan = Compute(input, output, early);
  std::vector<Expr*> keys;
  for (const size_t target : query.distinct) keys.push_back(output.values[target]);
  const double groups = estimator_.Groups(keys, plan->rows);
  if (!query.distinct.empty() && !query.distinct_on) plan = AddDistinct(work_, plan, keys, groups);
  if (sorts) plan = AddSort(work_, plan, FullOrderOf(query, output.values));
  if (query.distinct.empty() || !query.distinct_on) return plan;
  DistinctNode* distinct = AddDistinct(work_, plan, keys, groups);
  distinct->sorted = true;
  return distinct;
}

// Calls at one depth of nesting run side by side, the innermost first.
PlanNode* Chooser::ExpandSets(PlanNode* input, Output& output, std::span<const size_t> targets) {
  constexpr double kRowsOfSet = 10;
  while (true) {
    std::vector<CallSource> calls;
    for (const size_t target : targets) {
      if (!ReturnsSet(output.values[target])) continue;
      output.values[target] = work_.Rewrite(output.values[target], [&](Expr& part) -> Expr* {
        if (!ReturnsSet(&part)) return &part;
        if (!IsSetCall(part) || std::ranges::any_of(part.args, ReturnsSet)) return nullptr;
        calls.push_back({&part, {work_.NewSlotFor(part)}});
        return work_.Read(calls.back().columns[0]);
      });
    }
    if (calls.empty()) return input;
    auto* sets = NewNode<FunctionScanNode>(work_, NodeKind::kProjectSet, {input});
    sets->sources = std::move(calls);
    sets->rows = ClampRows(sets->rows * kRowsOfSet);
    input = sets;
  }
}

// Afterwards the values of these targets are reads of their slots.
PlanNode* Chooser::Compute(PlanNode* input, Output& output, std::span<const size_t> targets) {
  input = ExpandSets(input, output, targets);
  std::vector<Assignment> assignments;
  for (const size_t target : targets) {
    Expr*& value = output.values[target];
    Slot& slot = output.slots[target];
    if (value->kind == ExprKind::kSlot && (slot == kNoSlot || slot == value->slot)) {
      slot = value->slot;
      continue;
    }
    if (slot == kNoSlot) slot = work_.NewSlotFor(*value);
    assignments.push_back({slot, value});
    value = work_.Read(slot);
  }
  return AddProjection(work_, input, std::move(assignments));
}

AggregateCall Chooser::MakeAggregateCall(Expr& call) {
  ShareSortedArguments(work_, call);
  Expr* plain = work_.New<Expr>(call);
  plain->kind = ExprKind::kCall;
  plain->args = SimplifyAll(call.args);
  const CallDetails& details = *call.details;
  return {plain, call.slot, details.distinct, Simplify(details.filter),
          SimplifyKeys(details.order)};
}

// If all aggregates are min and max, it is enough to give them the rows at the ends of indexes.
// Null if that cannot be done.
PlanNode* Chooser::PlanExtremes(const Query& query, Block& block) {
  if (!work_.Allows(Rewrite::kReadExtremes) || !query.group_by.empty() ||
      query.aggregates.empty() || block.relations.size() != 1 ||
      block.relations[0].access == nullptr ||
      std::ranges::any_of(block.conditions, [](Expr* test) { return IsVolatile(test); })) {
    return nullptr;
  }
  std::vector<PlanNode*> ends;
  for (Expr* call : query.aggregates) {
    const std::string& name = call->function->name;
    if ((name != "min" && name != "max") || call->site->routine != oid::kNone ||
        call->details->filter != nullptr)
      return nullptr;
    Expr* value = Simplify(call->args[0]);
    std::vector<Expr*> conditions = block.conditions;
    conditions.push_back(work_.NewExpr(ExprKind::kIsNotNull, oid::kBool, {value}));
    PlanNode* scan = nullptr;
    for (const bool nulls_first : {false, true}) {
      const SortKey key{value, name == "max", nulls_first};
      if (scan == nullptr) scan = block.relations[0].access->Ordered(conditions, {&key, 1});
    }
    if (scan == nullptr) return nullptr;
    auto* first = NewNode<LimitNode>(work_, NodeKind::kLimit, {scan});
    first->count = work_.Constant(oid::kInt8, Value::Int(1));
    first->cost = cost::kIndexSeek + scan->cost / scan->rows;
    first->rows = 1;
    ends.push_back(first);
  }
  if (ends.size() == 1) return ends[0];
  auto* all = NewNode<SetNode>(work_, NodeKind::kAppend, std::move(ends));
  all->input_columns.resize(all->inputs.size());
  return all;
}

// Any other use of a grouped expression computes it again, from the group's first row.
PlanNode* Chooser::PlanGrouping(Query& query, Block& block, Output& output) {
  PlanNode* input = PlanJoins(work_, estimator_, block).plan;
  if (PlanNode* ends = PlanExtremes(query, block); ends != nullptr && ends->cost < input->cost) {
    input = ends;
  }
  // HAVING alone makes one group whatever the rows are, and nothing can look at them.
  if (!query.has_group_by && query.aggregates.empty()) input = NewNode(work_, NodeKind::kOneRow);
  std::vector<Expr*> keys;
  for (const size_t target : query.group_by) keys.push_back(output.values[target]);
  const double groups = estimator_.Groups(keys, input->rows);
  input = Compute(input, output, query.group_by);
  auto* node = NewNode<AggregateNode>(work_, NodeKind::kAggregate, {input});
  for (const size_t target : query.group_by) node->keys.push_back(output.values[target]);
  for (Expr* call : query.aggregates) node->aggregates.push_back(MakeAggregateCall(*call));
  if (query.having != nullptr) {
    node->filter = Conjunction(work_, SimplifyConditions({&query.having, 1}));
  }
  node->rows = groups;
  node->cost += input->rows * cost::kHashLookUp;
  return node;
}

PlanNode* Chooser::PlanWindows(const Query& query, PlanNode* input, std::vector<Assignment> held) {
  for (Assignment& key : held) key.value = Simplify(key.value);
  input = AddProjection(work_, input, std::move(held));
  std::vector<SortKey> sorted_by;
  for (const WindowSpec* spec : query.windows) {
    auto* window = work_.New<WindowNode>();
    for (Expr* call : query.window_calls) {
      if (call->details->window == spec) window->calls.push_back(MakeAggregateCall(*call));
    }
    if (window->calls.empty()) continue;
    window->partition = SimplifyAll(spec->partition);
    window->order = SimplifyKeys(spec->order);
    window->frame = spec->frame;
    for (FrameBound* bound : {&window->frame.start, &window->frame.end}) {
      for (Expr** part : {&bound->offset, &bound->edge, &bound->position, &bound->negative}) {
        *part = Simplify(*part);
      }
    }
    std::vector<SortKey> keys;
    for (Expr* key : window->partition) keys.push_back({key});
    keys.insert(keys.end(), window->order.begin(), window->order.end());
    if (keys.size() > sorted_by.size() ||
        !work_.Equal(keys, std::span(sorted_by).first(keys.size()))) {
      input = AddSort(work_, input, keys);
      sorted_by = std::move(keys);
    }
    SetInputs(*window, NodeKind::kWindow, {input});
    input = window;
  }
  return input;
}

}  // namespace throngdb::planner
