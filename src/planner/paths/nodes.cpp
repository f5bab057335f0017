#include "planner/paths/nodes.h"

#include <algorithm>
#include <cmath>

#include "planner/statistics/evaluation_cost.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planner {

double SortCost(double rows) { return 5 + rows * (1.5 + 0.1 * std::log2(rows + 1)); }

double ClampRows(double rows) { return std::clamp(rows, 1.0, 1e100); }

void SetInputs(PlanNode& node, NodeKind kind, std::vector<PlanNode*> inputs) {
  node.kind = kind;
  node.inputs = std::move(inputs);
  if (!node.inputs.empty()) node.rows = node.inputs[0]->rows;
  for (const PlanNode* input : node.inputs) node.cost += input->cost + input->rows * cost::kPass;
}

PlanNode* AddProjection(Workspace& work, PlanNode* input, std::vector<Assignment> assignments) {
  if (assignments.empty()) return input;
  auto* project = NewNode<ProjectNode>(work, NodeKind::kProject, {input});
  project->assignments = std::move(assignments);
  return project;
}

PlanNode* AddFilter(Workspace& work, PlanNode* input, std::vector<Expr*> conditions,
                    double selectivity) {
  if (conditions.empty()) return input;
  auto* project = NewNode<ProjectNode>(work, NodeKind::kProject, {input});
  project->filter = Conjunction(work, std::move(conditions));
  project->rows = ClampRows(input->rows * selectivity);
  return project;
}

SortNode* AddSort(Workspace& work, PlanNode* input, std::vector<SortKey> keys) {
  auto* sort = NewNode<SortNode>(work, NodeKind::kSort, {input});
  sort->keys = std::move(keys);
  sort->cost += SortCost(input->rows);
  return sort;
}

DistinctNode* AddDistinct(Workspace& work, PlanNode* input, std::vector<Expr*> keys, double rows) {
  auto* distinct = NewNode<DistinctNode>(work, NodeKind::kDistinct, {input});
  distinct->keys = std::move(keys);
  distinct->rows = std::min(rows, input->rows);
  distinct->cost += input->rows * cost::kHashLookUp;
  return distinct;
}

Expr* Conjunction(Workspace& work, std::vector<Expr*> conditions) {
  OrderByCost(work, conditions);
  return work.And(std::move(conditions));
}

bool IsLookUp(const PlanNode& node) {
  if (node.kind != NodeKind::kScan || node.As<ScanNode>().probes.size() != 1) return false;
  const IndexProbe& probe = node.As<ScanNode>().probes[0];
  return probe.index.index->unique &&
         std::ranges::count(probe.prefix, KeyMatch::Kind::kEqual, &KeyMatch::kind) ==
             std::ssize(probe.index.keys);
}

void ForgetGuessesOfLookUps(Plan& plan, const PlanNode& root) {
  CheckStack();
  for (const PlanNode* input : root.inputs) ForgetGuessesOfLookUps(plan, *input);
  if (!IsLookUp(root)) return;
  std::erase_if(plan.guesses, [&](const Guess& guess) {
    return guess.kind == Guess::Kind::kEqual &&
           std::ranges::count(root.As<ScanNode>().probes[0].prefix, guess.first, &KeyMatch::value) >
               0;
  });
}

}  // namespace throngdb::planner
