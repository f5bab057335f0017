#include "executor/execution.h"

#include <utility>

#include "executor/constraints/checker.h"
#include "executor/expression/evaluate.h"
#include "executor/operators/builders.h"

namespace throngdb::inline executor_layer {

Execution::Execution(StatementContext& session, const Plan& plan, std::span<const Value> parameters,
                     Snapshot snapshot, Arena& arena, std::span<NodeMeasurement> measurements)
    : snapshot_(std::move(snapshot)),
      frame_(arena.New<PlanFrame>(session, plan, parameters, snapshot_, arena)),
      row_(arena.NewArray<Value>(plan.columns.size())) {
  if (const Oid role = session.current_role(); role != plan.cleared_role) RequireAccess(plan, role);
  frame_->measurements = measurements;
}

bool Execution::Next() {
  if (finished_) return false;
  const ArenaScope scope(frame_->context);
  const Plan& plan = frame_->plan;
  const StatementContext::Running running(frame_->session, &plan, &snapshot_);
  if (root_ == nullptr) root_ = &StartPlan(*frame_);
  while (root_->Next()) {
    if (!plan.returns_rows) continue;
    for (size_t i = 0; i < row_.size(); ++i) row_[i] = frame_->slots[plan.columns[i].slot];
    ++rows_returned_;
    return true;
  }
  Finish();
  return false;
}

void Execution::Finish() {
  finished_ = true;
  for (const CtePlan* cte : frame_->plan.writing_ctes) FinishCte(*frame_, *cte);
  if (frame_->checks != nullptr) Checker(frame_->session).Drain(*frame_->checks);
}

uint64_t Execution::row_count() const {
  return frame_->plan.modify != nullptr ? frame_->rows_written : rows_returned_;
}

std::optional<PlainExpression> PlainExpression::Of(const Plan& plan) {
  const auto is_bare = [](const PlanNode& node, NodeKind kind) {
    return node.kind == kind && node.filter == nullptr && node.precondition == nullptr;
  };
  const bool is_plain = plan.columns.size() == 1 && plan.call == nullptr &&
                        plan.subqueries.empty() && plan.cte_count == 0 &&
                        is_bare(*plan.root, NodeKind::kProject) &&
                        is_bare(*plan.root->inputs[0], NodeKind::kOneRow);
  return is_plain ? std::optional(PlainExpression(plan)) : std::nullopt;
}

PlainExpression::PlainExpression(const Plan& plan)
    : plan_(&plan),
      slot_count_(plan.slots.size()),
      type_(plan.columns[0].type),
      typmod_(plan.columns[0].typmod),
      has_demands_(!plan.demands.empty()) {
  const std::vector<Assignment>& assignments = plan.root->As<ProjectNode>().assignments;
  if (plan.prelude.empty() && assignments.size() == 1 &&
      assignments[0].slot == plan.columns[0].slot)
    tree_ = assignments[0].value;
}

Value PlainExpression::Evaluate(StatementContext& session, std::span<const Value> parameters,
                                Arena& arena) const {
  if (has_demands_ && session.current_role() != plan_->cleared_role)
    RequireAccess(*plan_, session.current_role());
  const Snapshot none;
  PlanFrame frame(session, *plan_, parameters, none, arena, slot_count_);
  if (tree_ != nullptr) return throngdb::Evaluate(frame, *tree_, arena);
  Assign(frame, plan_->prelude, arena);
  Assign(frame, plan_->root->As<ProjectNode>().assignments, arena);
  return frame.slots[plan_->columns[0].slot];
}

}  // namespace throngdb::inline executor_layer
