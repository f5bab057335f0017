#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "transaction/locks/locker.h"
#include "transaction/locks/row_queue.h"

namespace throngdb::inline transaction_layer {

// Explicit row locks and the queues of rows, by heap page. Each call is made by the owner that it
// names; see Locker for their meaning.
class RowLockTable {
 public:
  RowLockResult TryLock(LockOwner& owner, const RowLockRequest& request);
  void WatchWriter(LockOwner& owner, RowAddress row, const ImplicitHolder& holder);
  void LeaveQueue(LockOwner& owner);
  void WakeWaitersOf(LockOwner& writer);
  // `set` must be its owner's newest on that page.
  void Release(RowLockSet& set);

  static RowAddress AddressOf(FileId file, RowId row) {
    return {.page = uint64_t{Raw(file)} << 32 | Raw(PageOf(row)), .slot = SlotOf(row)};
  }
  static LockTag TagOf(const RowQueue& queue) {
    const PageKey key = queue.page->key;
    return {.kind = LockKind::kRow,
            .database = static_cast<Oid>(key >> 32),
            .id = Raw(MakeRowId(PageNo{static_cast<uint32_t>(key)}, queue.slot))};
  }

 private:
  static constexpr int kBucketBits = 14;

  struct Bucket {
    Latch latch;
    std::unique_ptr<LockedPage> first;
  };
  class PageVisit;

  static size_t IndexOf(PageKey key) { return MixBits(key) >> (64 - kBucketBits); }
  static RowLockResult Decide(LockOwner& owner, const RowLockRequest& request, PageVisit& visit);

  std::array<Bucket, 1 << kBucketBits> buckets_;
  // Whether each bucket has a page: all that an uncontended writer reads. A lock is added only
  // under its heap page's latch, which orders it before the check of any later writer.
  std::array<std::atomic<bool>, 1 << kBucketBits> occupied_{};
};

}  // namespace throngdb::inline transaction_layer
