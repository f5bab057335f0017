// Making plan nodes, and what they are taken to cost. The unit is reading one row of a heap.
#pragma once

#include <vector>

#include "planner/workspace.h"

namespace throngdb::planner {

namespace cost {
inline constexpr double kPass = 0.2;  // Handing a row on.
inline constexpr double kTest = 0.3;  // One condition on one row.
inline constexpr double kIndexSeek = 8;
inline constexpr double kIndexRow = 2.5;
inline constexpr double kHashSetUp = 30;
inline constexpr double kHashInsert = 2.5;
inline constexpr double kHashLookUp = 1;
}  // namespace cost

double SortCost(double rows);

// Keeps an estimate of rows at least 1, and finite.
double ClampRows(double rows);

// It starts out with as many rows as its first input.
void SetInputs(PlanNode& node, NodeKind kind, std::vector<PlanNode*> inputs);

template <typename Node = PlanNode>
Node* NewNode(Workspace& work, NodeKind kind, std::vector<PlanNode*> inputs = {}) {
  Node* node = work.New<Node>();
  SetInputs(*node, kind, std::move(inputs));
  return node;
}

// These leave `input` as it is, since rival plans may share it, and return it if there is no work.
PlanNode* AddProjection(Workspace& work, PlanNode* input, std::vector<Assignment> assignments);
PlanNode* AddFilter(Workspace& work, PlanNode* input, std::vector<Expr*> conditions,
                    double selectivity);

SortNode* AddSort(Workspace& work, PlanNode* input, std::vector<SortKey> keys);
DistinctNode* AddDistinct(Workspace& work, PlanNode* input, std::vector<Expr*> keys, double rows);

// The AND of the conditions, the cheapest first. Null if there are none.
Expr* Conjunction(Workspace& work, std::vector<Expr*> conditions);

// Whether it is a scan for one value of a whole unique key.
bool IsLookUp(const PlanNode& node);
// No value of a unique key suits a look-up better than another, so none need be tested.
void ForgetGuessesOfLookUps(Plan& plan, const PlanNode& root);

}  // namespace throngdb::planner
