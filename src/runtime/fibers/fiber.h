// What running code may ask of the scheduler. All of it also works on plain threads.
#pragma once

#include <cstdint>

#include "base/check.h"
#include "base/function_ref.h"
#include "runtime/clock.h"
#include "runtime/fibers/interrupts.h"
#include "runtime/fibers/thread_state.h"

namespace throngdb::internal {
void YieldIfSliceIsOver();
void SwitchSimulatedWorker(bool forced);
[[noreturn]] void ThrowStackDepthExceeded();
}  // namespace throngdb::internal

namespace throngdb::inline runtime_layer {

// Below worker_count() on a fiber, and below slot_count() on a background thread. There is none
// inside a fiber's RunBlocking, or on threads that the runtime did not start.
inline int CurrentWorkerIndex() {
  THRONG_DEBUG_CHECK(internal::thread_state.worker_index >= 0);
  return internal::thread_state.worker_index;
}

// For an object that only one worker may use.
inline void CheckOnWorker(int owner) { THRONG_CHECK(owner == internal::thread_state.worker_index); }

inline void CheckNoLatchHeld() { THRONG_CHECK(internal::thread_state.latches_held == 0); }

// If two calls return the same, the caller did not yield in between.
inline uint32_t YieldCount() { return internal::thread_state.yields; }

// Comes before every yield and wait.
inline void NoteYield() {
  CheckNoLatchHeld();
  ++internal::thread_state.yields;
}

// Marks a place that seldom yields. A build without NDEBUG holds it to the rules every time.
inline void NotePossibleYield() {
#ifndef NDEBUG
  NoteYield();
#endif
}

// Lets the worker poll and run its other fibers. No latch may be held.
void Yield();

// Yields if this fiber has run for about a millisecond. Cheap enough to call for each row.
inline void MaybeYield() {
  NotePossibleYield();
  if (--internal::thread_state.calls_until_clock_check < 0) [[unlikely]] {
    internal::YieldIfSliceIsOver();
  }
}

// What a long loop calls each time round. It may throw.
inline void YieldPoint() {
  MaybeYield();
  CheckInterrupts();
}

// Throws if the fiber is interrupted meanwhile.
void SleepFor(Duration duration);

// Runs `call`, which may block in the kernel or compute at length, on a helper thread while this
// fiber is parked, and rethrows what it throws. Off a fiber it simply calls. Not interruptible.
void RunBlocking(FunctionRef<void()> call);

// Throws 54001 if the stack is nearly used up. Recursion over client input calls it at each level.
inline void CheckStack() {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < internal::thread_state.stack_limit)
      [[unlikely]] {
    internal::ThrowStackDepthExceeded();
  }
}

// Marks a place between two atomic steps where a simulation may preempt this worker and run others.
// It is not a yield: no other fiber of this worker runs, and latches may be held.
inline void SimulationPoint() {
  if (internal::thread_state.simulated) [[unlikely]] {
    internal::SwitchSimulatedWorker(/*forced=*/false);
  }
}

// The body of a loop that spins until another worker makes progress. It is not a yield either.
inline void SpinPause() {
  if (internal::thread_state.simulated) [[unlikely]] {
    internal::SwitchSimulatedWorker(/*forced=*/true);
    return;
  }
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace throngdb::inline runtime_layer
