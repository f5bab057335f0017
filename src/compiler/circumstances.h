#pragma once

#include "compiler/routine_cost.h"
#include "planner/planner.h"
#include "planner/statistics/table_statistics.h"
#include "planner/workspace.h"

namespace throngdb::compiler {

inline planner::Circumstances CircumstancesOf(PlanHost& host, RewriteSet disabled_rewrites = {}) {
  return {.statistics = host.statistics(),
          .snapshot_csn = host.snapshot_csn(),
          .routine_cost = [&host](const Routine& routine) { return RoutineCost(host, routine); },
          .disabled_rewrites = disabled_rewrites};
}

}  // namespace throngdb::compiler
