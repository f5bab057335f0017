#include "runtime/memory_account.h"

#include <algorithm>

#include "runtime/fibers/interrupts.h"

namespace throngdb::inline runtime_layer {

int64_t MemoryAccount::Room() const {
  const int64_t grown = bytes_ - statement_start_;
  // Small statements go on when the process is at its limit.
  return std::min(limit_ - grown, std::max(ProcessRoom(), kStepBytes - grown));
}

void MemoryAccount::Check(size_t wanted) {
  constexpr size_t kHugeBytes = size_t{16} << 20;
  next_check_ = bytes_ + kStepBytes;
  Interrupts* interrupts = internal::thread_state.interrupts;
  if (interrupts == nullptr || std::cmp_less_equal(wanted, Room())) return;
  if (wanted >= kHugeBytes) throw MemoryLimitExceeded();
  interrupts->RaiseOwn(Interrupt::kOutOfMemory);
}

int64_t MemoryRoom() {
  const MemoryAccount* account = internal::thread_state.memory;
  return account != nullptr ? std::max<int64_t>(account->Room(), 0) : INT64_MAX;
}

Error MemoryLimitExceeded() {
  return Error(sqlstate::kOutOfMemory, "out of memory")
      .Detail("The statement needs more than query_memory_limit or total_memory_limit allows.");
}

}  // namespace throngdb::inline runtime_layer
