// A Locker as the lock tables see it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <unordered_map>
#include <vector>

#include "base/function_ref.h"
#include "runtime/sync/latch.h"
#include "runtime/sync/waiter.h"
#include "transaction/locks/lock_tag.h"
#include "transaction/locks/mode_set.h"

namespace throngdb::inline transaction_layer {

struct LockOwner;
struct ObjectLock;
struct RowLockSet;
struct RowQueue;

// The high bits of the result are well mixed.
constexpr uint64_t MixBits(uint64_t key) { return key * 0x9e3779b97f4a7c15; }

struct LockTagHash {
  size_t operator()(const LockTag& tag) const {
    return MixBits(tag.id + MixBits(uint64_t{tag.database} << 8 | Raw(tag.kind)));
  }
};

struct TaggedMode {
  LockTag tag;
  TableLockMode mode;

  bool operator==(const TaggedMode&) const = default;
};

struct TaggedModeHash {
  size_t operator()(const TaggedMode& key) const { return LockTagHash()(key.tag) + Raw(key.mode); }
};

// A heap page: the file in the high half, the page number in the low.
using PageKey = uint64_t;

struct RowAddress {
  PageKey page = 0;
  uint16_t slot = 0;

  bool operator==(const RowAddress&) const = default;
};

using OwnerList = std::list<LockOwner*>;

// Called with someone who stands in a waiter's way. `soft`: only by being ahead in an object's
// queue.
using BlockerVisitor = FunctionRef<void(LockOwner& blocker, bool soft)>;

// The one thing that an owner waits for. The latch that `latch` points to guards all of it.
struct LockWait {
  // Null unless queued. It changes only under that latch, so readers lock it and look again.
  std::atomic<Latch*> latch = nullptr;
  OwnerList::iterator position;
  bool watching = false;  // Waits for others to finish, and wants no lock.
  Waiter waiter;

  ObjectLock* object = nullptr;
  TableLockMode object_mode{};
  std::vector<LockOwner*> watched;

  RowQueue* row = nullptr;
  RowLockMode row_mode{};
  bool upgrading = false;
  bool overtaken = false;  // Was woken, and found the row taken again.
};

struct alignas(64) LockOwner {
  struct FastLock {
    TaggedMode lock;
    bool transferred = false;  // Also entered in the shared table.
  };

  struct Claims {
    bool by_transaction = false;
    uint64_t by_session = 0;
  };

  struct Acquisition {
    TaggedMode lock;
    bool fast = false;
    RowLockSet* rows = nullptr;  // Instead of `lock`. Owned by its page.
  };

  // Fixed once the owner is in the manager's list.
  LockOwner* next = nullptr;
  uint32_t number = 0;

  std::atomic<int32_t> pid = 0;
  std::atomic<LockClass> awaited_class = LockClass::kOther;  // kOther while it is not waiting.
  // When its wait is due to be checked for a deadlock; kNever once that has been done.
  std::atomic<Instant> check_due = kNever;
  LockWait wait;

  // Guards the next three. Nothing else is latched under it. The owner itself reads the tags and
  // modes of `fast_locks` without it.
  Latch latch;
  std::vector<FastLock> fast_locks;
  std::vector<RowAddress> contested_rows;  // Whose queues name this owner as the writer.
  std::atomic<bool> has_contested_rows = false;

  // The owner's alone.
  std::vector<Acquisition> acquisitions;  // The transaction's, in order.
  size_t newest_mark = 0;
  std::unordered_map<TaggedMode, Claims, TaggedModeHash> table_locks;
  std::unordered_map<PageKey, RowLockSet*> newest_row_sets;
  RowAddress queued_row;
};

// Every owner there has ever been. It only grows, so any thread may walk it without a latch.
class OwnerRegistry {
 public:
  // Callers take turns.
  void Add(LockOwner& owner) {
    owner.next = first_;
    owner.number = owner.next == nullptr ? 0 : owner.next->number + 1;
    first_ = &owner;
  }

  void ForEach(FunctionRef<void(LockOwner&)> visit) const {
    for (LockOwner* owner = first_; owner != nullptr; owner = owner->next) visit(*owner);
  }

 private:
  std::atomic<LockOwner*> first_ = nullptr;
};

}  // namespace throngdb::inline transaction_layer
