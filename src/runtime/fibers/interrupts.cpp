#include "runtime/fibers/interrupts.h"

#include "base/error.h"
#include "runtime/memory_account.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline runtime_layer {

void Interrupts::Raise(Interrupt interrupt) {
  const std::lock_guard lock(mutex_);
  pending_.fetch_or(Bit(interrupt));
  if (waiter_ != nullptr) waiter_->Rouse();
}

void Interrupts::Throw() {
  const uint32_t pending = pending_.fetch_and(FatalBits());
  if ((pending & Bit(Interrupt::kTerminate)) != 0) {
    throw Error(sqlstate::kAdminShutdown, "terminating connection due to administrator command");
  }
  if ((pending & Bit(Interrupt::kTransactionTimeout)) != 0) {
    throw Error(sqlstate::kTransactionTimeout, "terminating connection due to transaction timeout");
  }
  if ((pending & Bit(Interrupt::kOutOfMemory)) != 0) throw MemoryLimitExceeded();
  if ((pending & Bit(Interrupt::kOutOfStacks)) != 0) {
    throw Error(sqlstate::kInsufficientResources, "too many statements are running or waiting")
        .Detail("The server has no stack left for another request.")
        .Hint("Use fewer connections, or raise the server's ulimit -v and vm.max_map_count.");
  }
  if ((pending & Bit(Interrupt::kStatementTimeout)) != 0) {
    throw Error(sqlstate::kQueryCanceled, "canceling statement due to statement timeout");
  }
  throw Error(sqlstate::kQueryCanceled, "canceling statement due to user request");
}

}  // namespace throngdb::inline runtime_layer
