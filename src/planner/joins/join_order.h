// Chooses the order and the methods of a block's joins.
#pragma once

#include "planner/paths/block.h"

namespace throngdb::planner {

struct JoinedRows {
  PlanNode* plan = nullptr;
  bool ordered = false;  // As the goal asks.
};

JoinedRows PlanJoins(Workspace& work, Estimator& estimator, Block& block, const Goal& goal = {});

PlanNode* PlanFullJoin(Workspace& work, Estimator& estimator, const Relation& join);

}  // namespace throngdb::planner
