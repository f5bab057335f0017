#include "transaction/locks/lock_manager.h"

#include <algorithm>

#include "transaction/locks/lock_tables.h"

namespace throngdb::inline transaction_layer {
namespace {

constexpr Duration kDefaultDeadlockTimeout = std::chrono::seconds(1);

// Calls `visit` with the owner's queue latched, if it is in one.
void IfQueued(LockOwner& owner, FunctionRef<void()> visit) {
  Latch* latch = owner.wait.latch;
  if (latch == nullptr) return;
  const ExclusiveGuard guard(*latch, LockClass::kOther);
  if (owner.wait.latch == latch) visit();
}

}  // namespace

std::string_view LockModeName(TableLockMode mode) {
  constexpr std::array<std::string_view, kTableLockModes> kNames = {
      "AccessShareLock", "RowShareLock",          "RowExclusiveLock", "ShareUpdateExclusiveLock",
      "ShareLock",       "ShareRowExclusiveLock", "ExclusiveLock",    "AccessExclusiveLock",
  };
  return kNames[Raw(mode)];
}

LockManager::LockManager() : tables_(std::make_unique<LockTables>()) {}

LockManager::~LockManager() = default;

Locker& LockManager::TakeLocker(int32_t pid) {
  const ExclusiveGuard guard(pool_latch_, LockClass::kOther);
  if (unused_lockers_.empty()) {
    lockers_.push_back(std::unique_ptr<Locker>(new Locker(*tables_)));
    tables_->owners.Add(OwnerOf(*lockers_.back()));
    unused_lockers_.push_back(lockers_.back().get());
  }
  Locker& locker = *unused_lockers_.back();
  unused_lockers_.pop_back();
  OwnerOf(locker).pid = pid;
  locker.lock_timeout = Duration::zero();
  locker.deadlock_timeout = kDefaultDeadlockTimeout;
  return locker;
}

void LockManager::ReturnLocker(Locker& locker) {
  locker.ReleaseAll();
  locker.UnlockAllSession();
  const ExclusiveGuard guard(pool_latch_, LockClass::kOther);
  unused_lockers_.push_back(&locker);
}

std::vector<int32_t> LockManager::BlockingPids(int32_t pid) const {
  std::vector<int32_t> pids;
  tables_->owners.ForEach([&](LockOwner& owner) {
    if (owner.pid != pid) return;
    IfQueued(owner, [&] {
      ForEachBlocker(owner, /*all=*/true,
                     [&](LockOwner& blocker, bool /*soft*/) { pids.push_back(blocker.pid); });
    });
  });
  std::ranges::sort(pids);
  pids.erase(std::unique(pids.begin(), pids.end()), pids.end());
  return pids;
}

std::vector<LockInfo> LockManager::ListLocks() const {
  std::vector<LockInfo> locks;
  tables_->objects.List(locks);
  tables_->owners.ForEach([&](LockOwner& owner) {
    IfQueued(owner, [&] {
      if (owner.wait.row == nullptr) return;
      const TaggedMode lock = AwaitedLock(owner);
      locks.push_back({.tag = lock.tag, .mode = lock.mode, .pid = owner.pid});
    });
  });
  return locks;
}

}  // namespace throngdb::inline transaction_layer
