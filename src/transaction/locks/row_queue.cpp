#include "transaction/locks/row_queue.h"

#include <algorithm>

namespace throngdb::inline transaction_layer {
namespace {

void BeginWait(RowQueue& queue, OwnerList& list, LockOwner& owner, RowLockMode mode) {
  LockWait& wait = owner.wait;
  wait.position = list.insert(list.end(), &owner);
  wait.watching = &list == &queue.watchers;
  wait.upgrading = &list == &queue.upgraders;
  wait.overtaken = false;
  wait.object = nullptr;
  wait.row = &queue;
  wait.row_mode = mode;
  wait.waiter.Reset();
  owner.queued_row = {.page = queue.page->key, .slot = queue.slot};
}

bool IsExclusive(RowLockMode mode) { return Conflict(mode, mode); }

}  // namespace

void RowQueue::Add(LockOwner& owner, RowLockMode mode, bool upgrading) {
  BeginWait(*this, upgrading ? upgraders : waiters, owner, mode);
  if (!upgrading) ++waiter_counts[Raw(mode)];
}

void RowQueue::AddWatcher(LockOwner& owner) {
  BeginWait(*this, watchers, owner, RowLockMode::kShare);
}

void RowQueue::Remove(LockOwner& owner) {
  LockWait& wait = owner.wait;
  if (wait.watching) {
    watchers.erase(wait.position);
  } else if (wait.upgrading) {
    upgraders.erase(wait.position);
  } else {
    waiters.erase(wait.position);
    --waiter_counts[Raw(wait.row_mode)];
  }
  if (turn == &owner) turn = nullptr;
}

void RowQueue::ForgetWriter() {
  writer = nullptr;
  // A watcher stays listed until it has woken and left.
  for (LockOwner* watcher : watchers) watcher->wait.waiter.Wake();
}

bool RowQueue::IsBlockedByHolder(const LockOwner& waiter) const {
  const RowLockMode mode = waiter.wait.row_mode;
  return (writer != nullptr && writer != &waiter && Conflict(mode, writer_mode)) ||
         page->Blocks(waiter, slot, mode, waiter.wait.upgrading);
}

LockOwner* RowQueue::FirstUnblocked() const {
  for (LockOwner* upgrader : upgraders) {
    if (!IsBlockedByHolder(*upgrader)) return upgrader;
  }
  // Once a waiter is blocked, so are all behind it in its own mode or in a conflicting one.
  ModeSet hopeful = 0;
  for (int mode = 0; mode < kRowLockModes; ++mode) {
    if (waiter_counts[mode] != 0) hopeful |= 1U << mode;
  }
  for (auto waiter = waiters.begin(); hopeful != 0 && waiter != waiters.end(); ++waiter) {
    const RowLockMode mode = (*waiter)->wait.row_mode;
    if ((hopeful & BitOf(mode)) != 0 && !IsBlockedByHolder(**waiter)) return *waiter;
    hopeful &= ~(BitOf(mode) | ConflictsOf(mode));
  }
  return nullptr;
}

void RowQueue::Advance() {
  if (turn != nullptr) return;
  turn = FirstUnblocked();
  if (turn != nullptr) turn->wait.waiter.Wake();
}

bool RowQueue::IsReservedAgainst(RowLockMode mode) const {
  return turn != nullptr && turn->wait.overtaken && Conflict(mode, turn->wait.row_mode);
}

void RowQueue::ForEachBlocker(LockOwner& waiter, bool all, BlockerVisitor visit) const {
  const LockWait& wait = waiter.wait;
  if (wait.waiter.woken()) return;
  if (writer != nullptr && writer != &waiter && Conflict(wait.row_mode, writer_mode)) {
    visit(*writer, /*soft=*/false);
  }
  if (wait.watching) return;

  for (uint8_t mode = 0; mode < kRowLockModes; ++mode) {
    if (!Conflict(wait.row_mode, RowLockMode{mode})) continue;
    for (const RowLockSet& set : page->sets[mode]) {
      if (set.owner != &waiter && set.slots.Has(slot)) visit(*set.owner, /*soft=*/false);
    }
  }
  if (wait.upgrading) return;

  for (OwnerList::const_iterator position = wait.position; position != waiters.begin();) {
    LockOwner& ahead = **--position;
    if (!Conflict(wait.row_mode, ahead.wait.row_mode)) continue;
    visit(ahead, /*soft=*/false);
    if (!all && ahead.wait.row_mode >= wait.row_mode) break;
  }
}

bool LockedPage::empty() const {
  return queue_count == 0 &&
         std::ranges::all_of(sets, [](const auto& list) { return list.empty(); });
}

RowQueue* LockedPage::FindQueue(uint16_t slot) {
  return slot < queues.size() ? queues[slot].get() : nullptr;
}

RowQueue& LockedPage::AddQueue(uint16_t slot) {
  if (slot >= queues.size()) queues.resize(slot + 1);
  queues[slot] = std::make_unique<RowQueue>(RowQueue{.page = this, .slot = slot});
  ++queue_count;
  return *queues[slot];
}

void LockedPage::DropQueueIfEmpty(uint16_t slot) {
  const RowQueue* queue = FindQueue(slot);
  if (queue == nullptr || !queue->empty()) return;
  queues[slot].reset();
  --queue_count;
}

void LockedPage::Grant(RowLockSet& set, uint16_t slot) {
  set.slots.Add(slot);
  if (IsExclusive(set.mode)) held[Raw(set.mode)].Add(slot);
}

void LockedPage::Release(RowLockSet& set) {
  const SlotSet slots = std::move(set.slots);
  held[Raw(set.mode)].Subtract(slots);
  sets[Raw(set.mode)].erase(set.position);
  if (queue_count == 0) return;
  slots.ForEach([this](uint16_t slot) {
    if (RowQueue* queue = FindQueue(slot)) queue->Advance();
  });
}

bool LockedPage::Blocks(const LockOwner& owner, uint16_t slot, RowLockMode mode,
                        bool upgrading) const {
  for (uint8_t other = 0; other < kRowLockModes; ++other) {
    if (!Conflict(mode, RowLockMode{other})) continue;
    if (IsExclusive(RowLockMode{other})) {
      if (!held[other].Has(slot)) continue;
      if (!upgrading) return true;
    }
    for (const RowLockSet& set : sets[other]) {
      if (set.owner != &owner && set.slots.Has(slot)) return true;
    }
  }
  return false;
}

}  // namespace throngdb::inline transaction_layer
