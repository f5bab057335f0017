#include "transaction/locks/object_lock_table.h"

#include <algorithm>

namespace throngdb::inline transaction_layer {
namespace {

constexpr LockClass kObjectLatchClass = LockClass::kTableLockTable;

void Enqueue(ObjectLock& object, OwnerList& list, OwnerList::iterator before, LockOwner& owner,
             TableLockMode mode) {
  LockWait& wait = owner.wait;
  wait.position = list.insert(before, &owner);
  wait.watching = &list == &object.watchers;
  wait.object = &object;
  wait.object_mode = mode;
  wait.row = nullptr;
  wait.waiter.Reset();
}

void Dequeue(LockOwner& owner) {
  LockWait& wait = owner.wait;
  (wait.watching ? wait.object->watchers : wait.object->waiters).erase(wait.position);
  wait.latch = nullptr;
}

void DequeueAndWake(LockOwner& owner) {
  Dequeue(owner);
  owner.wait.waiter.Wake();
}

void UpdateWatchers(ObjectLock& object, LockOwner& released) {
  for (auto next = object.watchers.begin(); next != object.watchers.end();) {
    LockOwner& watcher = **next++;
    if ((object.HeldBy(released) & ConflictsOf(watcher.wait.object_mode)) != 0) continue;
    std::erase(watcher.wait.watched, &released);
    if (watcher.wait.watched.empty()) DequeueAndWake(watcher);
  }
}

}  // namespace

ModeSet ObjectLock::HeldBy(LockOwner& owner) const {
  const auto holder = holders.find(&owner);
  return holder == holders.end() ? 0 : holder->second;
}

ModeSet ObjectLock::HeldByOthers(LockOwner& owner) const {
  const ModeSet own = HeldBy(owner);
  ModeSet others = 0;
  for (int mode = 0; mode < kTableLockModes; ++mode) {
    if (holder_counts[mode] > (own >> mode & 1U)) others |= 1U << mode;
  }
  return others;
}

void ObjectLock::Grant(LockOwner& owner, TableLockMode mode) {
  holders[&owner] |= BitOf(mode);
  ++holder_counts[Raw(mode)];
}

void ObjectLock::Revoke(LockOwner& owner, TableLockMode mode) {
  const auto holder = holders.find(&owner);
  holder->second &= ~BitOf(mode);
  if (holder->second == 0) holders.erase(holder);
  --holder_counts[Raw(mode)];
}

void ObjectLock::GrantToWaiters() {
  // Advisory waiters use no mode that could get past a queued kExclusive.
  const ModeSet wall = tag.kind <= LockKind::kObject ? BitOf(TableLockMode::kAccessExclusive)
                                                     : BitOf(TableLockMode::kAccessExclusive) |
                                                           BitOf(TableLockMode::kExclusive);
  ModeSet ahead = 0;
  for (auto next = waiters.begin(); next != waiters.end() && (ahead & wall) == 0;) {
    LockOwner& waiter = **next++;
    const TableLockMode mode = waiter.wait.object_mode;
    if ((ConflictsOf(mode) & ahead) != 0 || (ConflictsOf(mode) & HeldByOthers(waiter)) != 0) {
      ahead |= BitOf(mode);
    } else {
      Grant(waiter, mode);
      DequeueAndWake(waiter);
    }
  }
}

void ObjectLock::ForEachBlocker(LockOwner& waiter, BlockerVisitor visit) const {
  if (waiter.wait.watching) {
    for (LockOwner* watched : waiter.wait.watched) visit(*watched, /*soft=*/false);
    return;
  }
  const ModeSet conflicts = ConflictsOf(waiter.wait.object_mode);
  for (const auto& [holder, modes] : holders) {
    if (holder != &waiter && (modes & conflicts) != 0) visit(*holder, /*soft=*/false);
  }
  for (LockOwner* ahead : waiters) {
    if (ahead == &waiter) break;
    if ((BitOf(ahead->wait.object_mode) & conflicts) != 0 && (HeldBy(*ahead) & conflicts) == 0) {
      visit(*ahead, /*soft=*/true);
    }
  }
}

ObjectLock& ObjectLockTable::Partition::Enter(const LockTag& tag) {
  ObjectLock& object = objects[tag];
  object.tag = tag;
  return object;
}

void ObjectLockTable::Partition::DropIfUnused(const ObjectLock& object) {
  if (object.holders.empty() && object.waiters.empty() && object.watchers.empty()) {
    objects.erase(LockTag(object.tag));
  }
}

bool ObjectLockTable::TryFastPath(LockOwner& owner, const TaggedMode& lock) {
  if (owner.fast_locks.size() == kMaxFastLocks) return false;
  // A strong request raises the count before it takes this latch, so one sees the other.
  const ExclusiveGuard guard(owner.latch, kObjectLatchClass);
  if (StrongCountOf(lock.tag) != 0) return false;
  owner.fast_locks.push_back({.lock = lock});
  return true;
}

void ObjectLockTable::ReleaseFast(LockOwner& owner, size_t kept) {
  while (owner.fast_locks.size() > kept) {
    ExclusiveGuard guard(owner.latch, kObjectLatchClass);
    LockOwner::FastLock last;
    while (owner.fast_locks.size() > kept && !last.transferred) {
      last = owner.fast_locks.back();
      owner.fast_locks.pop_back();
    }
    guard.Release();
    if (last.transferred) Release(owner, last.lock);
  }
}

void ObjectLockTable::CollectFastLocks(ObjectLock& object) {
  owners_.ForEach([&](LockOwner& owner) {
    const ExclusiveGuard guard(owner.latch, kObjectLatchClass);
    for (LockOwner::FastLock& fast : owner.fast_locks) {
      if (fast.transferred || fast.lock.tag != object.tag) continue;
      object.Grant(owner, fast.lock.mode);
      fast.transferred = true;
    }
  });
}

ObjectLockTable::Outcome ObjectLockTable::Request(LockOwner& owner, const TaggedMode& lock,
                                                  bool wait) {
  Partition& partition = PartitionOf(lock.tag);
  const ExclusiveGuard guard(partition.latch, kObjectLatchClass);
  ObjectLock& object = partition.Enter(lock.tag);
  if (IsStrong(lock)) {
    ++StrongCountOf(lock.tag);
    CollectFastLocks(object);
  }
  const Outcome outcome = GrantOrQueue(object, owner, lock.mode, wait);
  if (outcome == Outcome::kQueued) {
    owner.wait.latch = &partition.latch;
  } else if (outcome != Outcome::kGranted && IsStrong(lock)) {
    --StrongCountOf(lock.tag);
  }
  return outcome;
}

// A request joins the end of the queue, unless its owner already blocks a waiter: then it goes just
// before that one, since behind it the two would deadlock.
ObjectLockTable::Outcome ObjectLockTable::GrantOrQueue(ObjectLock& object, LockOwner& owner,
                                                       TableLockMode mode, bool wait) {
  const ModeSet own = wait ? object.HeldBy(owner) : 0;
  const ModeSet conflicts = ConflictsOf(mode);
  bool blocked = (object.HeldByOthers(owner) & conflicts) != 0;
  auto place = object.waiters.begin();
  for (; place != object.waiters.end(); ++place) {
    if (blocked && own == 0) {
      place = object.waiters.end();
      break;
    }
    LockOwner& waiter = **place;
    if ((ConflictsOf(waiter.wait.object_mode) & own) != 0) {
      if ((object.HeldBy(waiter) & conflicts) != 0) return Outcome::kDeadlock;
      break;
    }
    blocked |= Conflict(mode, waiter.wait.object_mode);
  }
  if (!blocked) {
    object.Grant(owner, mode);
    return Outcome::kGranted;
  }
  if (!wait) return Outcome::kRefused;
  Enqueue(object, object.waiters, place, owner, mode);
  return Outcome::kQueued;
}

void ObjectLockTable::Release(LockOwner& owner, const TaggedMode& lock) {
  const WakeBatch batch;
  Partition& partition = PartitionOf(lock.tag);
  const ExclusiveGuard guard(partition.latch, kObjectLatchClass);
  ObjectLock& object = partition.objects.at(lock.tag);
  if ((object.HeldBy(owner) & BitOf(lock.mode)) != 0) {
    object.Revoke(owner, lock.mode);
    UpdateWatchers(object, owner);
  } else {
    Dequeue(owner);
  }
  if (IsStrong(lock)) --StrongCountOf(lock.tag);
  object.GrantToWaiters();
  partition.DropIfUnused(object);
}

bool ObjectLockTable::Watch(LockOwner& owner, const TaggedMode& lock) {
  Partition& partition = PartitionOf(lock.tag);
  const ExclusiveGuard guard(partition.latch, kObjectLatchClass);
  ObjectLock& object = partition.Enter(lock.tag);
  CollectFastLocks(object);
  owner.wait.watched.clear();
  for (const auto& [holder, modes] : object.holders) {
    if (holder != &owner && (modes & ConflictsOf(lock.mode)) != 0) {
      owner.wait.watched.push_back(holder);
    }
  }
  if (owner.wait.watched.empty()) {
    partition.DropIfUnused(object);
    return false;
  }
  Enqueue(object, object.watchers, object.watchers.end(), owner, lock.mode);
  owner.wait.latch = &partition.latch;
  return true;
}

void ObjectLockTable::StopWatching(LockOwner& owner, const LockTag& tag) {
  const ExclusiveGuard guard(PartitionOf(tag).latch, kObjectLatchClass);
  if (owner.wait.latch != nullptr) Dequeue(owner);
}

void ObjectLockTable::List(std::vector<LockInfo>& locks) {
  owners_.ForEach([&](LockOwner& owner) {
    const ExclusiveGuard guard(owner.latch, kObjectLatchClass);
    for (const auto& [lock, transferred] : owner.fast_locks) {
      if (transferred) continue;
      locks.push_back({.tag = lock.tag,
                       .mode = lock.mode,
                       .pid = owner.pid,
                       .granted = true,
                       .fast_path = true});
    }
  });
  for (Partition& partition : partitions_) {
    const ExclusiveGuard guard(partition.latch, kObjectLatchClass);
    for (const auto& [tag, object] : partition.objects) {
      for (const auto& [holder, modes] : object.holders) {
        for (uint8_t mode = 0; mode < kTableLockModes; ++mode) {
          if ((modes >> mode & 1U) == 0) continue;
          locks.push_back(
              {.tag = tag, .mode = TableLockMode{mode}, .pid = holder->pid, .granted = true});
        }
      }
      for (const OwnerList* queue : {&object.waiters, &object.watchers}) {
        for (const LockOwner* waiter : *queue) {
          locks.push_back({.tag = tag, .mode = waiter->wait.object_mode, .pid = waiter->pid});
        }
      }
    }
  }
}

}  // namespace throngdb::inline transaction_layer
