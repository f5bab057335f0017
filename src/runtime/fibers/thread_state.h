// The runtime's per-thread state. It is in a header only so that the fast paths can be inlined.
#pragma once

#include <cstdint>

namespace throngdb::inline runtime_layer {

class Interrupts;

class MemoryAccount;
class Worker;
struct LockCounters;

}  // namespace throngdb::inline runtime_layer

namespace throngdb::internal {

// Describes whatever runs on this thread now. A fiber switch saves and restores it whole, and a
// fiber never moves to another thread.
struct ThreadState {
  Worker* worker = nullptr;          // Null on a plain thread.
  LockCounters* counters = nullptr;  // One for each LockClass; null where there is no index.
  Interrupts* interrupts = nullptr;  // Null while interrupts are deferred.
  MemoryAccount* memory = nullptr;   // Null outside a session.
  uintptr_t stack_limit = 0;
  int worker_index = -1;
  int calls_until_clock_check = 0;
  int latches_held = 0;
  uint32_t yields = 0;
  bool simulated = false;
};

inline constinit thread_local ThreadState thread_state;

}  // namespace throngdb::internal
