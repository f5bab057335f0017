#pragma once

#include <utility>
#include <vector>

#include "binder/tree/workspace.h"

namespace throngdb::binder {

// Thrown when the catalog changed while a table was being locked. Planning then starts again.
struct CatalogMoved {};

using HeldLocks = std::vector<std::pair<Oid, PlanLockMode>>;

// Runs `attempt` until it throws no CatalogMoved.
void RetryWhileCatalogMoves(FunctionRef<void(HeldLocks&)> attempt);

// Locks the tables that a statement names, and lists them for its later runs.
class TableLocks {
 public:
  // `locked` outlives restarts, and lists the locks already held. If null, none are taken.
  TableLocks(Workspace& work, HeldLocks* locked) : work_(work), locked_(locked) {}

  void Lock(const Table& table, PlanLockMode mode);

 private:
  Workspace& work_;
  HeldLocks* locked_;
};

}  // namespace throngdb::binder
