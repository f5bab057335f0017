#include "transaction/locks/row_lock_table.h"

#include <optional>

namespace throngdb::inline transaction_layer {
namespace {

constexpr LockClass kRowLatchClass = LockClass::kRowLockTable;

// Asks `writer` to visit the row's queue when it ends or rolls back.
void NameWriter(RowQueue& queue, LockOwner& writer, RowLockMode mode) {
  queue.writer_mode = mode;
  if (queue.writer == &writer) return;
  queue.ForgetWriter();
  queue.writer = &writer;
  const ExclusiveGuard guard(writer.latch, kRowLatchClass);
  writer.contested_rows.push_back({.page = queue.page->key, .slot = queue.slot});
  writer.has_contested_rows = true;
}

// Brings the queue up to date with the row's header. False if the holder has ended meanwhile.
bool NoteHolder(RowQueue& queue, const ImplicitHolder& holder) {
  if (holder.locker != nullptr) {
    NameWriter(queue, OwnerOf(*holder.locker), holder.mode);
    // The holder clears its id and then looks for contested rows, so one of us sees the other.
    if (holder.locker->running_xid == holder.xid) return true;
  }
  queue.ForgetWriter();
  return holder.locker == nullptr;
}

RowLockSet* NewestSet(const LockOwner& owner, PageKey page) {
  const auto newest = owner.newest_row_sets.find(page);
  return newest == owner.newest_row_sets.end() ? nullptr : newest->second;
}

std::optional<RowLockMode> StrongestHeld(const LockOwner& owner, RowAddress row) {
  std::optional<RowLockMode> strongest;
  for (const RowLockSet* set = NewestSet(owner, row.page); set != nullptr; set = set->older) {
    if (set->slots.Has(row.slot)) strongest = std::max(strongest.value_or(set->mode), set->mode);
  }
  return strongest;
}

void Record(LockOwner& owner, LockedPage& page, uint16_t slot, RowLockMode mode) {
  RowLockSet*& newest = owner.newest_row_sets[page.key];
  for (RowLockSet* set = newest; set != nullptr && set->acquisition >= owner.newest_mark;
       set = set->older) {
    if (set->mode == mode) {
      page.Grant(*set, slot);
      return;
    }
  }
  std::list<RowLockSet>& sets = page.sets[Raw(mode)];
  const auto set = sets.insert(sets.end(), {.owner = &owner,
                                            .mode = mode,
                                            .page = &page,
                                            .acquisition = owner.acquisitions.size(),
                                            .older = newest});
  set->position = set;
  page.Grant(*set, slot);
  newest = &*set;
  owner.acquisitions.push_back({.rows = newest});
}

}  // namespace

// Latches a row's bucket and finds or makes its page. On the way out it drops what is left empty.
class RowLockTable::PageVisit {
 public:
  PageVisit(RowLockTable& table, RowAddress row)
      : slot_(row.slot),
        bucket_(table.buckets_[IndexOf(row.page)]),
        occupied_(table.occupied_[IndexOf(row.page)]),
        guard_(bucket_.latch, kRowLatchClass),
        link_(&bucket_.first) {
    while (*link_ && (*link_)->key != row.page) link_ = &(*link_)->next;
    if (!*link_) {
      *link_ = std::make_unique<LockedPage>();
      (*link_)->key = row.page;
    }
  }
  PageVisit(const PageVisit&) = delete;
  PageVisit& operator=(const PageVisit&) = delete;

  ~PageVisit() {
    page().DropQueueIfEmpty(slot_);
    if (page().empty()) *link_ = std::move(page().next);
    const bool occupied = bucket_.first != nullptr;
    if (occupied_ != occupied) occupied_ = occupied;
  }

  LockedPage& page() const { return **link_; }
  Latch& latch() const { return bucket_.latch; }

 private:
  WakeBatch batch_;  // Sleeping workers are signalled after the latch is released.
  uint16_t slot_;
  Bucket& bucket_;
  std::atomic<bool>& occupied_;
  ExclusiveGuard guard_;
  std::unique_ptr<LockedPage>* link_;
};

RowLockResult RowLockTable::TryLock(LockOwner& owner, const RowLockRequest& request) {
  const RowAddress row = AddressOf(request.file, request.row);
  if (owner.wait.latch != nullptr &&
      (owner.wait.watching || owner.queued_row != row || owner.wait.row_mode != request.mode)) {
    LeaveQueue(owner);
  }
  const Locker* holder = request.holder.locker;
  if (!request.record && (holder == nullptr || &OwnerOf(*holder) == &owner) &&
      !occupied_[IndexOf(row.page)]) {
    return RowLockResult::kGranted;
  }
  PageVisit visit(*this, row);
  const RowLockResult result = Decide(owner, request, visit);
  if (RowQueue* queue = visit.page().FindQueue(row.slot)) queue->Advance();
  return result;
}

RowLockResult RowLockTable::Decide(LockOwner& owner, const RowLockRequest& request,
                                   PageVisit& visit) {
  const RowAddress row = AddressOf(request.file, request.row);
  const ImplicitHolder& holder = request.holder;
  LockedPage& page = visit.page();
  RowQueue* queue = page.FindQueue(row.slot);
  const bool queued = owner.wait.latch != nullptr;
  const bool is_writer = holder.locker != nullptr && &OwnerOf(*holder.locker) == &owner;
  const std::optional<RowLockMode> held = StrongestHeld(owner, row);
  const bool upgrading = is_writer || held.has_value();

  bool blocked = holder.locker != nullptr && !is_writer && Conflict(request.mode, holder.mode);
  if (blocked && holder.locker->running_xid != holder.xid) return RowLockResult::kRetry;
  // An exclusive lock of one's own, if it is strong enough, shuts out all that could conflict.
  const bool covered = held >= std::max(request.mode, RowLockMode::kNoKeyUpdate);
  blocked = blocked || (!covered && page.Blocks(owner, row.slot, request.mode, upgrading));
  if (queued) {
    blocked = blocked || queue->turn != &owner;
  } else if (queue != nullptr && !upgrading) {
    blocked = blocked || queue->IsReservedAgainst(request.mode);
  }

  if (!blocked) {
    if (queued) {
      queue->Remove(owner);
      owner.wait.latch = nullptr;
    }
    if (request.record) {
      if (held < request.mode) Record(owner, page, row.slot, request.mode);
    } else if (queue != nullptr && !queue->empty()) {
      NameWriter(*queue, owner, is_writer ? std::max(holder.mode, request.mode) : request.mode);
    }
    return RowLockResult::kGranted;
  }

  if (!queued && !request.enqueue) return RowLockResult::kMustWait;
  if (queue == nullptr) queue = &page.AddQueue(row.slot);
  if (!NoteHolder(*queue, holder)) return RowLockResult::kRetry;
  if (!queued) {
    queue->Add(owner, request.mode, upgrading);
    owner.wait.latch = &visit.latch();
  } else if (queue->turn == &owner) {
    queue->turn = nullptr;
    owner.wait.overtaken = true;
    owner.wait.waiter.Reset();
  }
  return RowLockResult::kMustWait;
}

void RowLockTable::WatchWriter(LockOwner& owner, RowAddress row, const ImplicitHolder& holder) {
  if (holder.locker == nullptr) return;
  const PageVisit visit(*this, row);
  RowQueue* queue = visit.page().FindQueue(row.slot);
  if (queue == nullptr) queue = &visit.page().AddQueue(row.slot);
  if (NoteHolder(*queue, holder)) {
    queue->AddWatcher(owner);
    owner.wait.latch = &visit.latch();
  }
  queue->Advance();
}

void RowLockTable::LeaveQueue(LockOwner& owner) {
  const PageVisit visit(*this, owner.queued_row);
  RowQueue& queue = *owner.wait.row;
  queue.Remove(owner);
  owner.wait.latch = nullptr;
  queue.Advance();
}

void RowLockTable::WakeWaitersOf(LockOwner& writer) {
  std::vector<RowAddress> rows;
  {
    const ExclusiveGuard guard(writer.latch, kRowLatchClass);
    rows.swap(writer.contested_rows);
    writer.has_contested_rows = false;
  }
  for (const RowAddress row : rows) {
    const PageVisit visit(*this, row);
    RowQueue* queue = visit.page().FindQueue(row.slot);
    if (queue == nullptr || queue->writer != &writer) continue;
    queue->ForgetWriter();
    queue->Advance();
  }
}

void RowLockTable::Release(RowLockSet& set) {
  LockedPage& page = *set.page;
  if (set.older != nullptr) {
    set.owner->newest_row_sets[page.key] = set.older;
  } else {
    set.owner->newest_row_sets.erase(page.key);
  }
  const PageVisit visit(*this, {.page = page.key});
  page.Release(set);
}

}  // namespace throngdb::inline transaction_layer
