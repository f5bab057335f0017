#include "executor/constraints/foreign_key_plans.h"

#include <algorithm>

namespace throngdb::inline executor_layer {
namespace {

bool HasIndexNewerThan(const Plan& plan, Csn snapshot) {
  return std::ranges::any_of(plan.locks, [snapshot](const PlanLock& lock) {
    return std::ranges::any_of(lock.table->indexes, [snapshot](const auto& index) {
      return index->usable_from > snapshot;
    });
  });
}

}  // namespace

std::shared_ptr<const Plan> ForeignKeyPlans::Prepare(const Constraint& foreign_key,
                                                     ForeignKeyStep step) {
  while (true) {
    if (catalog_.version() != session_.catalog().version()) {
      plans_.clear();
      catalog_ = session_.catalog();
    }
    std::shared_ptr<const Plan>& plan = plans_[{foreign_key.oid, step}];
    if (plan == nullptr || IsOutgrown(session_, *plan) ||
        HasIndexNewerThan(*plan, session_.snapshot_csn())) {
      plan = PlanForeignKeyStep(session_, catalog_.Get<Constraint>(foreign_key.oid), step);
    }
    for (const PlanLock& lock : plan->locks) session_.LockTable(*lock.table, lock.mode);
    if (catalog_.version() == session_.catalog().version()) return plan;
  }
}

}  // namespace throngdb::inline executor_layer
