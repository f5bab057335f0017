#include "executor/constraints/deferred_checks.h"

#include <algorithm>

#include "base/override.h"
#include "executor/constraints/checker.h"

namespace throngdb::inline executor_layer {

bool DeferredChecks::IsDeferred(Oid constraint, bool initially) const {
  const auto change =
      std::find_if(mode_changes_.rbegin(), mode_changes_.rend(), [&](const ModeChange& each) {
        return each.constraint == kAllConstraints || each.constraint == constraint;
      });
  return change != mode_changes_.rend() ? change->deferred : initially;
}

uint64_t DeferredChecks::SettledUntil(Oid constraint) const {
  const auto change =
      std::find_if(mode_changes_.rbegin(), mode_changes_.rend(), [&](const ModeChange& each) {
        return !each.deferred &&
               (each.constraint == kAllConstraints || each.constraint == constraint);
      });
  return change != mode_changes_.rend() ? change->queue_size : 0;
}

void DeferredChecks::Add(Oid table, const PendingCheck& check) {
  if (batches_.empty() || batches_.back().stamp != marks_ || batches_.back().table != table) {
    batches_.push_back({.stamp = marks_, .begin = queue_.size(), .table = table});
  }
  queue_.Add(check);
  Batch& batch = batches_.back();
  batch.end = queue_.size();
  if (std::ranges::count(batch.constraints, check.constraint) == 0) {
    batch.constraints.push_back(check.constraint);
  }
}

void DeferredChecks::RollBack(size_t mark) {
  while (!batches_.empty() && batches_.back().stamp >= mark) batches_.pop_back();
  while (!mode_changes_.empty() && mode_changes_.back().stamp >= mark) mode_changes_.pop_back();
}

void DeferredChecks::SetMode(std::span<const Oid> constraints, bool deferred) {
  if (constraints.empty()) constraints = {&kAllConstraints, 1};
  for (const Oid constraint : constraints) {
    if (!deferred) Settle(constraint);
    mode_changes_.push_back({Mark(), constraint, deferred, queue_.size()});
  }
}

// A trigger may add checks, which are then made too.
void DeferredChecks::Settle(Oid constraint) {
  if (settling_) throw Unsupported("SET CONSTRAINTS ... IMMEDIATE in a deferred trigger");
  const Override settling(settling_, true);
  Checker checker(session_);
  Arena keys;
  const uint64_t settled = SettledUntil(constraint);
  for (size_t batch = 0; batch < batches_.size();
       ++batch) {  // NOLINT(modernize-loop-convert): it grows.
    for (uint64_t i = std::max(batches_[batch].begin, settled); i < batches_[batch].end; ++i) {
      keys.Reset();
      const PendingCheck check = queue_.Read(i, keys);
      if (constraint == kAllConstraints || constraint == check.constraint)
        checker.RunDeferred(check);
    }
  }
}

bool DeferredChecks::IsWaitingOn(Oid table) const {
  return std::ranges::any_of(batches_, [&](const Batch& batch) {
    return batch.table == table && std::ranges::any_of(batch.constraints, [&](Oid constraint) {
             return SettledUntil(constraint) < batch.end;
           });
  });
}

}  // namespace throngdb::inline executor_layer
