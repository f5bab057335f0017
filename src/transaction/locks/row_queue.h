// What the row lock table knows of one heap page. The latch of its bucket guards all of it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <list>
#include <memory>
#include <vector>

#include "transaction/locks/lock_owner.h"

namespace throngdb::inline transaction_layer {

struct LockedPage;

class SlotSet {
 public:
  bool Has(uint16_t slot) const {
    return slot / 64U < words_.size() && (words_[slot / 64] >> (slot % 64) & 1) != 0;
  }
  void Add(uint16_t slot) {
    if (slot / 64U >= words_.size()) words_.resize(slot / 64 + 1);
    words_[slot / 64] |= uint64_t{1} << (slot % 64);
  }
  void Subtract(const SlotSet& other) {
    const size_t shared = std::min(words_.size(), other.words_.size());
    for (size_t i = 0; i < shared; ++i) words_[i] &= ~other.words_[i];
  }
  void ForEach(FunctionRef<void(uint16_t slot)> visit) const {
    for (size_t i = 0; i < words_.size(); ++i) {
      for (uint64_t rest = words_[i]; rest != 0; rest &= rest - 1) {
        visit(i * 64 + std::countr_zero(rest));
      }
    }
  }

 private:
  std::vector<uint64_t> words_;
};

// The rows of one page that one owner has locked in one mode, between two savepoints.
struct RowLockSet {
  LockOwner* owner = nullptr;
  RowLockMode mode{};
  SlotSet slots;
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

// No step looks at the queues of other rows, or at their exclusive locks: the rows of a small table
// share a page, and each may be contested.
struct LockedPage {
  bool empty() const;
  RowQueue* FindQueue(uint16_t slot);
  RowQueue& AddQueue(uint16_t slot);
  void DropQueueIfEmpty(uint16_t slot);

  void Grant(RowLockSet& set, uint16_t slot);
  // Forgets the set, and lets those who waited for its rows go on.
  void Release(RowLockSet& set);

  // Whether another's explicit lock conflicts. Locks in compatible modes cost it nothing.
  // `upgrading`: the owner may hold the row itself.
  bool Blocks(const LockOwner& owner, uint16_t slot, RowLockMode mode, bool upgrading) const;

  PageKey key = 0;
  std::unique_ptr<LockedPage> next;                       // In the bucket.
  std::array<std::list<RowLockSet>, kRowLockModes> sets;  // By mode.
  std::array<SlotSet, kRowLockModes> held;  // The union of `sets`, for modes with one holder a row.
  std::vector<std::unique_ptr<RowQueue>> queues;  // By slot.
  size_t queue_count = 0;
};

}  // namespace throngdb::inline transaction_layer
