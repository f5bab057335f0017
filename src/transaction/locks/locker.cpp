#include "transaction/locks/locker.h"

#include <algorithm>

#include "base/check.h"
#include "transaction/locks/lock_tables.h"

namespace throngdb::inline transaction_layer {
namespace {

// A larger list of acquisitions is freed when its transaction ends.
constexpr size_t kAcquisitionsKept = 1024;

LockClass ClassOf(const LockTag& tag) {
  return tag.kind >= LockKind::kAdvisory ? LockClass::kAdvisoryLock : LockClass::kTableLock;
}

bool HoldsFast(const LockOwner& owner, const TaggedMode& lock) {
  return std::ranges::any_of(owner.fast_locks,
                             [&](const LockOwner::FastLock& fast) { return fast.lock == lock; });
}

}  // namespace

Locker::Locker(LockTables& tables) : tables_(tables), owner_(std::make_unique<LockOwner>()) {}

Locker::~Locker() = default;

void Locker::Lock(const LockTag& tag, TableLockMode mode, LockScope scope) {
  Acquire(tag, mode, scope, /*wait=*/true);
}

bool Locker::TryLock(const LockTag& tag, TableLockMode mode, LockScope scope) {
  return Acquire(tag, mode, scope, /*wait=*/false);
}

bool Locker::Acquire(const LockTag& tag, TableLockMode mode, LockScope scope, bool wait) {
  const TaggedMode lock{tag, mode};
  if (ObjectLockTable::IsWeak(lock)) {
    THRONG_CHECK(scope == LockScope::kTransaction);
    if (HoldsFast(*owner_, lock)) return true;
    if (!owner_->table_locks.empty() && owner_->table_locks.contains(lock)) return true;
    if (tables_.objects.TryFastPath(*owner_, lock)) {
      owner_->acquisitions.push_back({.fast = true});
      CountAcquisition(LockClass::kTableLock);
      return true;
    }
  }
  return AcquireInTable(tag, mode, scope, wait);
}

bool Locker::AcquireInTable(const LockTag& tag, TableLockMode mode, LockScope scope, bool wait) {
  const TaggedMode lock{tag, mode};
  if (!owner_->table_locks.contains(lock)) {
    LeaveRowQueue();
    switch (tables_.objects.Request(*owner_, lock, wait)) {
      case ObjectLockTable::Outcome::kRefused:
        return false;
      case ObjectLockTable::Outcome::kDeadlock:
        throw DeadlockError(
            fmt::format("Process {} wants {} on an object that another holder is waiting to "
                        "upgrade its lock on.",
                        pid(), LockModeName(mode)));
      case ObjectLockTable::Outcome::kQueued:
        Await(ClassOf(tag), [&] { tables_.objects.Release(*owner_, lock); });
        break;
      case ObjectLockTable::Outcome::kGranted:
        break;
    }
    CountAcquisition(ClassOf(tag));
  }
  LockOwner::Claims& claims = owner_->table_locks[lock];
  if (scope == LockScope::kSession) {
    ++claims.by_session;
  } else if (!std::exchange(claims.by_transaction, true)) {
    owner_->acquisitions.push_back({.lock = lock});
  }
  return true;
}

void Locker::WaitForHolders(const LockTag& tag, TableLockMode mode) {
  LeaveRowQueue();
  if (tables_.objects.Watch(*owner_, {tag, mode})) {
    Await(ClassOf(tag), [&] { tables_.objects.StopWatching(*owner_, tag); });
  }
}

void Locker::Await(LockClass lock_class, FunctionRef<void()> withdraw) {
  LockOwner& owner = *owner_;
  const BlockedScope blocked(lock_class);
  const Instant start = MonotonicNow();
  const Instant check_at = start + deadlock_timeout;
  const Instant give_up_at = lock_timeout == Duration::zero() ? kNever : start + lock_timeout;
  bool withdrawn = false;
  const auto withdraw_once = [&] {
    if (!std::exchange(withdrawn, true)) withdraw();
  };
  const auto stop_waiting = [&] {
    owner.check_due = kNever;
    owner.awaited_class = LockClass::kOther;
  };

  owner.check_due = check_at;
  owner.awaited_class = lock_class;
  try {
    if (check_at < give_up_at && !owner.wait.waiter.ParkInterruptibly(check_at)) {
      tables_.detector.Check(owner, withdraw_once);
    }
    if (!owner.wait.waiter.ParkInterruptibly(give_up_at)) {
      throw Error(sqlstate::kLockNotAvailable, "canceling statement due to lock timeout");
    }
  } catch (...) {
    stop_waiting();
    withdraw_once();
    throw;
  }
  stop_waiting();
}

bool Locker::UnlockSession(const LockTag& tag, TableLockMode mode) {
  const auto held = owner_->table_locks.find({tag, mode});
  if (held == owner_->table_locks.end() || held->second.by_session == 0) return false;
  if (--held->second.by_session == 0 && !held->second.by_transaction) {
    tables_.objects.Release(*owner_, held->first);
    owner_->table_locks.erase(held);
  }
  return true;
}

void Locker::UnlockAllSession() {
  for (auto held = owner_->table_locks.begin(); held != owner_->table_locks.end();) {
    if (held->second.by_transaction) {
      held++->second.by_session = 0;
    } else {
      tables_.objects.Release(*owner_, held->first);
      held = owner_->table_locks.erase(held);
    }
  }
}

RowLockResult Locker::TryLockRow(const RowLockRequest& request) {
  const RowLockResult result = tables_.rows.TryLock(*owner_, request);
  if (result == RowLockResult::kGranted) CountAcquisition(LockClass::kRowLock);
  return result;
}

void Locker::WatchWriter(FileId file, RowId row, const ImplicitHolder& holder) {
  LeaveRowQueue();
  tables_.rows.WatchWriter(*owner_, RowLockTable::AddressOf(file, row), holder);
}

void Locker::WaitForRow() {
  if (owner_->wait.latch == nullptr) return;
  Await(LockClass::kRowLock, [this] { LeaveRowQueue(); });
  if (owner_->wait.watching) LeaveRowQueue();
}

void Locker::LeaveRowQueue() {
  // Between calls, the only queue that an owner can be in is a row's.
  if (owner_->wait.latch != nullptr) tables_.rows.LeaveQueue(*owner_);
}

void Locker::WakeRowWaiters() {
  SimulationPoint();
  if (owner_->has_contested_rows) tables_.rows.WakeWaitersOf(*owner_);
}

size_t Locker::Mark() { return owner_->newest_mark = owner_->acquisitions.size(); }

void Locker::ReleaseTo(size_t mark) {
  LockOwner& owner = *owner_;
  LeaveRowQueue();
  WakeRowWaiters();
  size_t fast_kept = owner.fast_locks.size();
  for (; owner.acquisitions.size() > mark; owner.acquisitions.pop_back()) {
    const LockOwner::Acquisition& last = owner.acquisitions.back();
    if (last.fast) {
      --fast_kept;
    } else if (last.rows != nullptr) {
      tables_.rows.Release(*last.rows);
    } else if (const auto held = owner.table_locks.find(last.lock); held->second.by_session > 0) {
      held->second.by_transaction = false;
    } else {
      tables_.objects.Release(owner, last.lock);
      owner.table_locks.erase(held);
    }
  }
  tables_.objects.ReleaseFast(owner, fast_kept);
  owner.newest_mark = owner.acquisitions.size();
}

void Locker::ReleaseAll() {
  if (running_xid != Xid::kNone) running_xid = Xid::kNone;
  ReleaseTo(0);
  if (owner_->acquisitions.capacity() > kAcquisitionsKept) {
    owner_->acquisitions.shrink_to_fit();
    owner_->newest_row_sets.rehash(0);
  }
}

int32_t Locker::pid() const { return owner_->pid; }

std::optional<LockClass> Locker::awaited_class() const {
  const LockClass awaited = owner_->awaited_class;
  return awaited == LockClass::kOther ? std::nullopt : std::optional(awaited);
}

}  // namespace throngdb::inline transaction_layer
