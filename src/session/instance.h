#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/pool.h"
#include "catalog/catalog.h"
#include "catalog/extension_set.h"
#include "executor/portal/portal.h"
#include "planner/statistics/table_statistics.h"
#include "routines/compiled_routine.h"
#include "session/activity/backends.h"
#include "session/activity/work_statistics.h"
#include "session/plans/plan_cache.h"
#include "session/settings/settings.h"
#include "session/transaction/notifications.h"
#include "session/transaction/snapshot_exports.h"
#include "system/system.h"
#include "table/table_store.h"
#include "types/core/registry.h"

namespace throngdb::inline session_layer {

// An open data folder, and all that its sessions share. Make, close and destroy it on a fiber.
class Instance {
 public:
  // What the sessions of one worker share, and no other worker touches.
  struct alignas(64) WorkerState {
    PlanCache plans;
    Pool<Workspace> workspaces;
    RoutineCache routines;
    std::shared_ptr<const Settings> settings;  // The server's, as last reloaded.
    WorkStatistics statistics;
  };

  Instance(Runtime& runtime, Disk& disk, Settings settings);

  // Leaves the folder so that the next start has nothing to recover. No session may be open.
  void Close();

  // Sessions take the new settings as they next start a transaction.
  void Reconfigure(const Settings& settings);

  // As they were at the start.
  const Settings& settings() const { return settings_; }
  const Registry& registry() const { return registry_; }
  TableStore& store() { return store_; }
  Catalog& catalog() { return catalog_; }
  TableStatistics& statistics() { return statistics_; }
  Backends& backends() { return backends_; }
  NotificationHub& notifications() { return notifications_; }
  SnapshotExports& snapshot_exports() { return snapshot_exports_; }
  // Of the calling worker.
  WorkerState& worker_state();
  // Calls `visit` on each worker in turn.
  void OnEachWorker(FunctionRef<void(WorkerState&)> visit);
  WorkCounts CountWork();
  int64_t start_time() const { return start_time_; }
  int64_t configuration_time() const { return configuration_time_; }

 private:
  void AdoptCopy();

  Settings settings_;
  ExtensionSet extensions_;
  Registry registry_;
  TableStore store_;
  Catalog catalog_;
  TableStatistics statistics_{store_};
  Backends backends_;
  NotificationHub notifications_;
  SnapshotExports snapshot_exports_;
  std::vector<WorkerState> workers_;
  int64_t start_time_;
  std::atomic<int64_t> configuration_time_ = 0;
};

}  // namespace throngdb::inline session_layer
