#include "runtime/fibers/fiber.h"

#include <thread>

#include "base/error.h"
#include "runtime/fibers/worker.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline runtime_layer {
namespace {

constexpr int kCallsPerClockCheck = 16;

// The worker, if the caller is one of its fibers.
Worker* WorkerOfFiber() {
  Worker* worker = internal::thread_state.worker;
  return worker != nullptr && worker->current_fiber() != nullptr ? worker : nullptr;
}

}  // namespace

}  // namespace throngdb::inline runtime_layer

namespace throngdb::internal {

void YieldIfSliceIsOver() {
  thread_state.calls_until_clock_check = kCallsPerClockCheck;
  Worker* worker = WorkerOfFiber();
  if (worker != nullptr && worker->SliceIsOver()) Yield();
}

void ThrowStackDepthExceeded() {
  throw Error(sqlstate::kStatementTooComplex, "stack depth limit exceeded");
}

}  // namespace throngdb::internal

namespace throngdb::inline runtime_layer {

void Yield() {
  NoteYield();
  if (Worker* worker = WorkerOfFiber()) {
    worker->YieldCurrentFiber();
  } else {
    std::this_thread::yield();
  }
}

void SleepFor(Duration duration) {
  const Instant now = MonotonicNow();
  Waiter never_woken;
  never_woken.ParkInterruptibly(duration < kNever - now ? now + duration : kNever);
}

void RunBlocking(FunctionRef<void()> call) {
  NoteYield();
  if (Worker* worker = WorkerOfFiber()) {
    worker->RunBlocking(call);
  } else {
    call();
  }
}

}  // namespace throngdb::inline runtime_layer
