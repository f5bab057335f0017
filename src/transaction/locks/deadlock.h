#pragma once

#include <string>

#include "base/error.h"
#include "transaction/locks/lock_owner.h"

namespace throngdb::inline transaction_layer {

// The latch of the owner's wait must be held. For `all`, see RowQueue::ForEachBlocker.
void ForEachBlocker(LockOwner& waiter, bool all, BlockerVisitor visit);
// What it waits for, as pg_locks shows it. The same latch must be held.
TaggedMode AwaitedLock(const LockOwner& waiter);

Error DeadlockError(std::string detail);

// Looks for cycles of waits, over rows and objects alike. Any fiber may call; they take turns.
class DeadlockDetector {
 public:
  explicit DeadlockDetector(const OwnerRegistry& owners) : owners_(owners) {}

  // If `waiter` is on a cycle that no reordering of queues can break, calls `withdraw` to take it
  // out of its queue, and throws 40P01.
  void Check(LockOwner& waiter, FunctionRef<void()> withdraw);

 private:
  const OwnerRegistry& owners_;
  FiberMutex mutex_;
};

}  // namespace throngdb::inline transaction_layer
