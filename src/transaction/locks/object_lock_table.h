#pragma once

#include <array>
#include <atomic>
#include <map>
#include <unordered_map>
#include <vector>

#include "transaction/locks/lock_manager.h"
#include "transaction/locks/lock_owner.h"

namespace throngdb::inline transaction_layer {

// Who holds and who awaits one object. Its partition's latch guards it.
struct ObjectLock {
  struct ByNumber {
    bool operator()(const LockOwner* a, const LockOwner* b) const { return a->number < b->number; }
  };

  ModeSet HeldBy(LockOwner& owner) const;
  ModeSet HeldByOthers(LockOwner& owner) const;
  void Grant(LockOwner& owner, TableLockMode mode);
  void Revoke(LockOwner& owner, TableLockMode mode);
  // Grants to each waiter that conflicts with no holder and with nobody ahead of it.
  void GrantToWaiters();
  void ForEachBlocker(LockOwner& waiter, BlockerVisitor visit) const;

  LockTag tag;
  std::map<LockOwner*, ModeSet, ByNumber> holders;
  std::array<uint32_t, kTableLockModes> holder_counts{};
  OwnerList waiters;
  OwnerList watchers;
};

// Locks on tables and other objects. Each call is made by the owner that it names.
//
// A weak lock is noted in its owner's own memory, unless somebody holds or wants a strong one on a
// tag with the same hash. A strong request raises that count first, and then moves every weak lock
// on its tag into the shared table.
class ObjectLockTable {
 public:
  enum class Outcome : uint8_t { kGranted, kQueued, kRefused, kDeadlock };

  explicit ObjectLockTable(const OwnerRegistry& owners) : owners_(owners) {}

  static bool IsWeak(const TaggedMode& lock) {
    return lock.tag.kind <= LockKind::kObject && lock.mode <= TableLockMode::kRowExclusive;
  }

  bool TryFastPath(LockOwner& owner, const TaggedMode& lock);
  // Releases the owner's fast locks after the first `kept`.
  void ReleaseFast(LockOwner& owner, size_t kept);

  // The owner must not hold this very mode yet. kQueued: its waiter is woken with the grant.
  Outcome Request(LockOwner& owner, const TaggedMode& lock, bool wait);
  // Also withdraws a queued request.
  void Release(LockOwner& owner, const TaggedMode& lock);

  // Has the owner woken when the present conflicting holders are gone. False if there are none.
  bool Watch(LockOwner& owner, const TaggedMode& lock);
  void StopWatching(LockOwner& owner, const LockTag& tag);

  void List(std::vector<LockInfo>& locks);

 private:
  static constexpr int kPartitionBits = 8;
  static constexpr int kStrongCountBits = 12;
  static constexpr size_t kMaxFastLocks = 64;

  struct alignas(64) Partition {
    ObjectLock& Enter(const LockTag& tag);
    void DropIfUnused(const ObjectLock& object);

    Latch latch;
    std::unordered_map<LockTag, ObjectLock, LockTagHash> objects;
  };

  static bool IsStrong(const TaggedMode& lock) {
    return lock.tag.kind <= LockKind::kObject && lock.mode >= TableLockMode::kShare;
  }
  static Outcome GrantOrQueue(ObjectLock& object, LockOwner& owner, TableLockMode mode, bool wait);

  Partition& PartitionOf(const LockTag& tag) {
    return partitions_[LockTagHash()(tag) >> (64 - kPartitionBits)];
  }
  std::atomic<uint32_t>& StrongCountOf(const LockTag& tag) {
    return strong_counts_[LockTagHash()(tag) >> (64 - kStrongCountBits)];
  }
  void CollectFastLocks(ObjectLock& object);

  const OwnerRegistry& owners_;
  std::array<Partition, 1 << kPartitionBits> partitions_;
  std::array<std::atomic<uint32_t>, 1 << kStrongCountBits> strong_counts_{};
};

}  // namespace throngdb::inline transaction_layer
