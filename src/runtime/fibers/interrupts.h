#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>

#include "runtime/fibers/thread_state.h"

namespace throngdb::inline runtime_layer {

class Waiter;

// In rising order of precedence.
enum class Interrupt : uint8_t {
  kCancel,              // 57014
  kStatementTimeout,    // 57014
  kOutOfStacks,         // 53000. Another request needs this fiber; see FiberPool.
  kOutOfMemory,         // 53200
  kTransactionTimeout,  // 25P04. Stays pending once thrown.
  kTerminate,           // 57P01. Stays pending once thrown.
};

// A session's pending requests to stop. Any thread may raise one; the session's fiber sees it at
// its next CheckInterrupts() or interruptible wait.
class Interrupts {
 public:
  void Raise(Interrupt interrupt);
  // For the session's own fiber, which is not waiting. It takes no lock.
  void RaiseOwn(Interrupt interrupt) { pending_.fetch_or(Bit(interrupt)); }

  // Forgets a cancellation or timeout that came too late for its statement.
  void ClearCancellation() {
    if (pending()) pending_.fetch_and(FatalBits());
  }
  // Forgets what was meant for a statement while there was none. A timeout that is due stays.
  void ClearIdleRequests() {
    if (pending()) pending_.fetch_and(~(Bit(Interrupt::kCancel) | Bit(Interrupt::kOutOfStacks)));
  }

  // Whether the session's fiber is in a wait that Raise would end. Only its worker may ask.
  bool is_waiting() const { return waiter_ != nullptr; }
  bool pending() const { return pending_.load(std::memory_order_relaxed) != 0; }  // Only a flag.
  bool terminating() const { return (pending_.load() & FatalBits()) != 0; }

  // Throws the error of the foremost pending interrupt, of which there must be one.
  [[noreturn]] void Throw();

 private:
  friend class Waiter;

  static constexpr uint32_t Bit(Interrupt interrupt) { return 1U << static_cast<int>(interrupt); }
  static constexpr uint32_t FatalBits() {
    return Bit(Interrupt::kTransactionTimeout) | Bit(Interrupt::kTerminate);
  }

  std::atomic<uint32_t> pending_ = 0;
  std::mutex mutex_;  // Keeps `waiter_` alive while Raise rouses it.
  Waiter* waiter_ = nullptr;
};

inline void CheckInterrupts() {
  Interrupts* interrupts = internal::thread_state.interrupts;
  if (interrupts != nullptr && interrupts->pending()) [[unlikely]] {
    interrupts->Throw();
  }
}

// Attaches a session's interrupts to the current fiber.
class InterruptScope {
 public:
  explicit InterruptScope(Interrupts* interrupts)
      : outer_(std::exchange(internal::thread_state.interrupts, interrupts)) {}
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope() { internal::thread_state.interrupts = outer_; }

 private:
  Interrupts* outer_;
};

// While it lives, no interrupt is thrown and no wait is cut short. For commit and rollback.
class DeferInterrupts : private InterruptScope {
 public:
  DeferInterrupts() : InterruptScope(nullptr) {}
};

}  // namespace throngdb::inline runtime_layer
