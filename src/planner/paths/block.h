// A FROM clause and its conditions, flattened into relations that may be joined in any order that
// gives each one the slots that it reads.
#pragma once

#include <limits>
#include <vector>

#include "planner/paths/access.h"

namespace throngdb::planner {

struct Block;

// One of: a table, which has `access`; the inner side of a left, semi or anti join, which has
// `inner`; or anything else, which has a finished `plan`.
struct Relation {
  Source* source = nullptr;
  TableAccess* access = nullptr;
  PlanNode* plan = nullptr;
  JoinKind join = JoinKind::kInner;
  Block* inner = nullptr;  // Its conditions include the join's.
  Block* outer = nullptr;  // A full join has both sides, and `on`.
  std::vector<Expr*> on;

  std::vector<Slot> slots;  // That it gives.
  std::vector<Slot> reads;  // That its plan reads, apart from the conditions of `inner`.

  // Of `inner`: without the conditions that read the other relations, and with them.
  PlanNode* alone = nullptr;
  PlanNode* probed = nullptr;
};

struct Block {
  std::vector<Relation> relations;
  std::vector<Expr*> conditions;
};

// What the reader of a block would like.
struct Goal {
  std::vector<SortKey> order;
  double rows = std::numeric_limits<double>::infinity();  // It may stop after these.
};

}  // namespace throngdb::planner
