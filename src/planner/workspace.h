#pragma once

#include <functional>
#include <utility>

#include "binder/tree/workspace.h"
#include "catalog/routine.h"
#include "planner/bound_tree.h"
#include "planner/plan.h"
#include "planner/rewrite/rewrites.h"
#include "planner/statistics/statistics.h"

namespace throngdb::planner {

// What a plan depends on besides the bound statement.
struct Circumstances {
  Statistics& statistics;
  Csn snapshot_csn = Csn::kMax;  // An index that is newer may lack rows that the statement sees.
  // Of one call, in calls of a built-in operator.
  std::function<double(const Routine&)> routine_cost = &Routine::cost;
  RewriteSet disabled_rewrites;
};

// The workspace in which a statement is bound, with the plan that is made of it.
class Workspace : public binder::Workspace {
 public:
  Workspace(BindHost& host, Plan& plan, Circumstances circumstances)
      : binder::Workspace(host, plan), plan_(plan), circumstances_(std::move(circumstances)) {}

  Plan& plan() const { return plan_; }
  Statistics& statistics() const { return circumstances_.statistics; }
  Csn snapshot_csn() const { return circumstances_.snapshot_csn; }
  double CostOf(const Routine& routine) const { return circumstances_.routine_cost(routine); }
  bool Allows(throngdb::Rewrite rewrite) const {
    return !circumstances_.disabled_rewrites.Has(rewrite);
  }

 private:
  Plan& plan_;
  Circumstances circumstances_;
};

}  // namespace throngdb::planner
