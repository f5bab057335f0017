#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "catalog/catalog.h"
#include "planner/statistics/table_statistics.h"
#include "session/backends.h"
#include "session/notifications.h"
#include "session/plan_cache.h"
#include "session/pool.h"
#include "session/portal.h"
#include "session/settings.h"
#include "session/snapshot_exports.h"
#include "table/store.h"
#include "types/registry.h"

namespace throngdb {

// An open data folder, and all that its sessions share. Make, close and destroy it on a fiber.
class Instance {
 public:
  // What the sessions of one worker share, and no other worker touches.
  struct alignas(64) WorkerState {
    PlanCache plans;
    Pool<Workspace> workspaces;
  };

  Instance(Runtime& runtime, Disk& disk, Settings settings);

  // Leaves the folder so that the next start has nothing to recover. No session may be open.
  void Close();

  const Settings& settings() const { return settings_; }
  const Registry& registry() const { return registry_; }
  Store& store() { return store_; }
  Catalog& catalog() { return catalog_; }
  TableStatistics& statistics() { return statistics_; }
  Backends& backends() { return backends_; }
  NotificationHub& notifications() { return notifications_; }
  SnapshotExports& snapshot_exports() { return snapshot_exports_; }
  // Of the calling worker.
  WorkerState& worker_state();
  int64_t start_time() const { return start_time_; }

 private:
  Settings settings_;
  Registry registry_;
  Store store_;
  Catalog catalog_;
  TableStatistics statistics_{store_};
  Backends backends_;
  NotificationHub notifications_;
  SnapshotExports snapshot_exports_;
  std::vector<WorkerState> workers_;
  int64_t start_time_;
};

}  // namespace throngdb
