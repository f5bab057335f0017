// Waits that park a fiber and leave its worker free. They block a plain thread instead.
// No latch may be held while waiting; waking never yields, and is allowed under a latch.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/function_ref.h"
#include "runtime/clock.h"
#include "runtime/sync/latch.h"

namespace throngdb::inline runtime_layer {

// A one-shot signal from any thread to one fiber. A Wake that comes before the Park is kept.
//
// Once woken, the owner may destroy it at once, even before Wake has returned. After a timeout or
// an interrupt, the owner must first make sure that nobody can still call Wake.
class Waiter {
 public:
  void Park() { ParkUntil(kNever); }
  // These return false on timeout.
  bool ParkUntil(Instant deadline);
  // Also throws the fiber's pending interrupt, unless it was woken first.
  bool ParkInterruptibly(Instant deadline = kNever);

  // A woken fiber runs before its worker takes new requests.
  void Wake();

  bool woken() const { return state_.load() == kWoken; }
  // Makes it usable again. Only the owner may call.
  void Reset() { state_.exchange(kIdle); }

 private:
  friend class Interrupts;
  friend class Fiber;
  friend class ThreadTask;

  static constexpr uintptr_t kIdle = 0;
  static constexpr uintptr_t kWoken = 1;
  static constexpr uintptr_t kRoused = 2;

  // Ends the wait without waking.
  void Rouse();
  void Suspend(Instant deadline);

  // Or the parked Task, which is resumed by whoever replaces it here.
  std::atomic<uintptr_t> state_ = kIdle;
};

// While it lives, this thread's wakes are queued but sleeping workers are not signalled, so that
// each finds all of its fibers ready at once. Do not wait or yield meanwhile.
class WakeBatch {
 public:
  WakeBatch();
  WakeBatch(const WakeBatch&) = delete;
  WakeBatch& operator=(const WakeBatch&) = delete;
  ~WakeBatch();
};

// Tells one background loop that there is work. A notification is kept until a wait consumes it.
class Event {
 public:
  // One load, unless the loop has waited since the last call. Publish the work first, with a
  // sequentially consistent store or a read-modify-write (releasing a latch is one).
  void Notify() {
    if (!waiter_.woken()) waiter_.Wake();
  }

  void Wait() { WaitUntil(kNever); }
  // These return false on timeout.
  bool WaitFor(Duration timeout) { return WaitUntil(MonotonicNow() + timeout); }
  bool WaitUntil(Instant deadline) {
    if (!waiter_.ParkUntil(deadline)) return false;
    waiter_.Reset();
    return true;
  }

 private:
  Waiter waiter_;
};

// Lets any number of fibers wait for a state that is kept elsewhere.
class Condition {
 public:
  // Returns once `ready` holds, or false at the deadline. `ready` runs with no latch held.
  bool Await(FunctionRef<bool()> ready, Instant deadline = kNever);
  bool AwaitInterruptibly(FunctionRef<bool()> ready, Instant deadline = kNever);

  // One load if nobody waits. Change the state first, as for Event::Notify.
  void NotifyAll() {
    if (first_.load() != nullptr) WakeAll();
  }

 private:
  class Entry;

  void WakeAll();

  Latch latch_;
  std::atomic<Entry*> first_ = nullptr;
};

// A first-come, first-served mutex that may be held across yields. Use it with std::lock_guard.
class FiberMutex {
 public:
  bool try_lock() {
    uintptr_t unlocked = kUnlocked;
    return state_.compare_exchange_strong(unlocked, kLocked);
  }
  void lock() {
    NotePossibleYield();
    SimulationPoint();
    if (!try_lock()) Enqueue();
  }
  void unlock() {
    uintptr_t locked = kLocked;
    if (queue_ != nullptr || !state_.compare_exchange_strong(locked, kUnlocked)) HandOver();
  }

 private:
  struct Entry;

  static constexpr uintptr_t kUnlocked = 0;
  static constexpr uintptr_t kLocked = 1;

  void Enqueue();
  void HandOver();

  std::atomic<uintptr_t> state_ = kUnlocked;  // Or the newest of a stack of arrivals.
  Entry* queue_ = nullptr;                    // Earlier arrivals, oldest first. The holder's.
};

// Counts unfinished jobs, for one owner to wait on. It may be destroyed as soon as Wait returns.
class WaitGroup {
 public:
  // Called by the owner, or by a job that is itself still counted.
  void Add(int jobs = 1) { count_ += jobs; }
  void Done() {
    if (--count_ == 0) waiter_.Wake();
  }
  void Wait();

 private:
  std::atomic<int> count_ = 1;  // The extra one is dropped by Wait.
  Waiter waiter_;
};

}  // namespace throngdb::inline runtime_layer
