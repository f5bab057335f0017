// What the row lock table knows of one heap page. The latch of its bucket guards all of it.
#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <memory>
#include <vector>

#include "transaction/locks/lock_owner.h"

namespace throngdb {

struct LockedPage;

// The rows of one page that one owner has locked in one mode, between two savepoints.
struct RowLockSet {
  bool Has(uint16_t slot) const {
    return slot / 64U < bits.size() && (bits[slot / 64] >> (slot % 64) & 1) != 0;
  }
  void Add(uint16_t slot) {
    if (slot / 64U >= bits.size()) bits.resize(slot / 64 + 1);
    bits[slot / 64] |= uint64_t{1} << (slot % 64);
  }

  LockOwner* owner = nullptr;
  RowLockMode mode{};
  std::vector<uint64_t> bits;
  LockedPage* page = nullptr;
  std::list<RowLockSet>::iterator position;
  size_t acquisition = 0;       // Its place in the owner's list.
  RowLockSet* older = nullptr;  // The owner's previous set on this page.
};

// Those who wait for one row. At most one has the turn: it is awake, and about to try again.
struct RowQueue {
  bool empty() const { return upgraders.empty() && waiters.empty() && watchers.empty(); }

  // These set and clear the owner's LockWait, except for its `latch`.
  void Add(LockOwner& owner, RowLockMode mode, bool upgrading);
  void AddWatcher(LockOwner& owner);
  void Remove(LockOwner& owner);

  void ForgetWriter();
  // Gives the turn, if nobody has it, to the first who can now take the row.
  void Advance();
  // Whether the waiter with the turn has lost it before, and must not be overtaken in `mode`.
  bool IsReservedAgainst(RowLockMode mode) const;

  // `all`: also those ahead whose blockers are reached anyway through another blocker.
  void ForEachBlocker(LockOwner& waiter, bool all, BlockerVisitor visit) const;

  LockedPage* page = nullptr;
  uint16_t slot = 0;
  LockOwner* writer = nullptr;  // The implicit holder, as last seen in the row.
  RowLockMode writer_mode{};
  LockOwner* turn = nullptr;
  OwnerList upgraders;  // They hold the row already, so they wait for holders alone.
  OwnerList waiters;
  OwnerList watchers;  // Of `writer`.
  std::array<uint32_t, kRowLockModes> waiter_counts{};

 private:
  bool IsBlockedByHolder(const LockOwner& waiter) const;
  LockOwner* FirstUnblocked() const;
};

struct LockedPage {
  bool empty() const;
  RowQueue* FindQueue(uint16_t slot);
  RowQueue& AddQueue(uint16_t slot);
  void DropEmptyQueues();

  // Whether another's explicit lock conflicts. Locks in compatible modes cost it nothing.
  bool Blocks(const LockOwner& owner, uint16_t slot, RowLockMode mode) const;

  PageKey key = 0;
  std::unique_ptr<LockedPage> next;                       // In the bucket.
  std::array<std::list<RowLockSet>, kRowLockModes> sets;  // By mode.
  std::list<RowQueue> queues;
};

}  // namespace throngdb
