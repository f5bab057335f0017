#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstdint>
#include <ctime>

#include "runtime/clock.h"

namespace throngdb::inline runtime_layer {

inline timespec ToTimespec(Instant instant) {
  constexpr int64_t kNanosPerSecond = 1'000'000'000;
  const int64_t nanos = instant.time_since_epoch().count();
  return {.tv_sec = nanos / kNanosPerSecond, .tv_nsec = nanos % kNanosPerSecond};
}

// Sleeps if the 32 bits at `word` equal `expected`. It may return early for no reason.
inline void FutexWait(const void* word, uint32_t expected, Instant deadline = kNever) {
  const timespec until = ToTimespec(deadline);
  syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
          deadline == kNever ? nullptr : &until, nullptr, FUTEX_BITSET_MATCH_ANY);
}

// The word need not exist any more.
inline void FutexWakeAll(const void* word) {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, nullptr, nullptr, 0);
}

}  // namespace throngdb::inline runtime_layer
