#pragma once

#include <functional>
#include <utility>

#include "binder/tree/workspace.h"
#include "catalog/routine.h"
#include "planner/bound_tree.h"
#include "planner/planner.h"
#include "planner/rewrite/rewrites.h"

namespace throngdb::planner {

// The workspace in which a statement is bound, with the plan that is made of it.
class Workspace : public binder::Workspace {
 public:
  // What one call of a routine costs, in calls of a built-in operator.
  using RoutineCosts = std::function<double(const Routine&)>;

  Workspace(PlanHost& host, Plan& plan, RoutineCosts routine_costs = &Routine::cost,
            RewriteSet disabled = {})
      : binder::Workspace(host, plan),
        plan_host_(host),
        plan_(plan),
        routine_costs_(std::move(routine_costs)),
        disabled_(disabled) {}

  Plan& plan() const { return plan_; }
  TableStatistics& statistics() const { return plan_host_.statistics(); }
  Csn snapshot_csn() const { return plan_host_.snapshot_csn(); }
  double CostOf(const Routine& routine) const { return routine_costs_(routine); }
  bool Allows(throngdb::Rewrite rewrite) const { return !disabled_.Has(rewrite); }

 private:
  PlanHost& plan_host_;
  Plan& plan_;
  RoutineCosts routine_costs_;
  RewriteSet disabled_;
};

}  // namespace throngdb::planner
