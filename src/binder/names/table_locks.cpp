#include "binder/names/table_locks.h"

#include <algorithm>

#include "runtime/fibers/fiber.h"

namespace throngdb::binder {

void RetryWhileCatalogMoves(FunctionRef<void(HeldLocks&)> attempt) {
  for (HeldLocks locked;; YieldPoint()) {
    try {
      attempt(locked);
      return;
    } catch (const CatalogMoved&) {
      continue;
    }
  }
}

void TableLocks::Lock(const Table& table, PlanLockMode mode) {
  if (locked_ == nullptr || table.computed != nullptr) return;
  std::vector<PlanLock>& locks = work_.statement().locks;
  const auto held = std::ranges::find(locks, &table, &PlanLock::table);
  if (held == locks.end()) {
    locks.push_back({&table, mode});
  } else {
    held->mode = std::max(held->mode, mode);
  }
  if (std::ranges::find(*locked_, std::pair(table.oid, mode)) != locked_->end()) return;
  work_.host().LockTable(table, mode);
  locked_->emplace_back(table.oid, mode);
  if (work_.host().catalog().version() != work_.catalog().version()) throw CatalogMoved();
}

}  // namespace throngdb::binder
