#include "runtime/sync/waiter.h"

#include "base/check.h"
#include "runtime/fibers/worker.h"
#include "runtime/sync/futex.h"

namespace throngdb::inline runtime_layer {

// A plain thread, for the length of one wait.
class ThreadTask final : public Task {
 public:
  void Resume() override {
    const void* word = &resumed_;  // The task may be gone as soon as the flag is set.
    resumed_ = 1;
    FutexWakeAll(word);
  }

  void SuspendOn(Waiter& waiter, Instant deadline) {
    while (resumed_ == 0) {
      if (deadline != kNever && MonotonicNow() >= deadline) {
        waiter.Rouse();
        deadline = kNever;
      } else {
        FutexWait(&resumed_, 0, deadline);
      }
    }
  }

 private:
  std::atomic<uint32_t> resumed_ = 0;
};

void Waiter::Suspend(Instant deadline) {
  NoteYield();
  const auto suspend = [&](auto& task) {
    uintptr_t state = kIdle;
    if (state_.compare_exchange_strong(state,
                                       reinterpret_cast<uintptr_t>(static_cast<Task*>(&task)))) {
      task.SuspendOn(*this, deadline);
    }
  };
  SimulationPoint();
  if (Worker* worker = internal::thread_state.worker) {
    THRONG_CHECK(worker->current_fiber() != nullptr);
    suspend(*worker->current_fiber());
  } else {
    ThreadTask task;
    suspend(task);
  }
}

bool Waiter::ParkUntil(Instant deadline) {
  if (woken()) return true;
  Suspend(deadline);
  uintptr_t state = kRoused;
  state_.compare_exchange_strong(state, kIdle);
  return state == kWoken;
}

bool Waiter::ParkInterruptibly(Instant deadline) {
  Interrupts* interrupts = internal::thread_state.interrupts;
  if (interrupts == nullptr) return ParkUntil(deadline);

  const auto watch = [&](Waiter* waiter) {
    const std::lock_guard lock(interrupts->mutex_);
    interrupts->waiter_ = waiter;
  };
  watch(this);
  if (!interrupts->pending()) Suspend(deadline);
  watch(nullptr);

  uintptr_t state = kRoused;
  state_.compare_exchange_strong(state, kIdle);
  if (state == kWoken) return true;
  CheckInterrupts();
  return false;
}

// NOLINTBEGIN(performance-no-int-to-ptr): these words hold either a small number or a pointer.
void Waiter::Wake() {
  const uintptr_t state = state_.exchange(kWoken);
  if (state > kRoused) reinterpret_cast<Task*>(state)->Resume();
}

void Waiter::Rouse() {
  uintptr_t state = state_.load();
  while (state != kWoken && !state_.compare_exchange_weak(state, kRoused)) {
  }
  if (state > kRoused) reinterpret_cast<Task*>(state)->Resume();
}

struct FiberMutex::Entry {
  Entry* next = nullptr;
  Waiter turn;
};

void FiberMutex::Enqueue() {
  Entry entry;
  uintptr_t state = state_.load();
  for (;;) {
    if (state == kUnlocked) {
      if (state_.compare_exchange_weak(state, kLocked)) return;
      continue;
    }
    entry.next = state == kLocked ? nullptr : reinterpret_cast<Entry*>(state);
    if (state_.compare_exchange_weak(state, reinterpret_cast<uintptr_t>(&entry))) break;
  }
  entry.turn.Park();
}

void FiberMutex::HandOver() {
  if (queue_ == nullptr) {
    auto* arrival = reinterpret_cast<Entry*>(state_.exchange(kLocked));
    while (arrival != nullptr) {
      Entry* earlier = std::exchange(arrival->next, queue_);
      queue_ = std::exchange(arrival, earlier);
    }
  }
  std::exchange(queue_, queue_->next)->turn.Wake();
}
// NOLINTEND(performance-no-int-to-ptr)

// A place in a condition's list, given up on destruction unless WakeAll has taken it away.
class Condition::Entry {
 public:
  explicit Entry(Condition& condition) : condition_(condition) {
    const ExclusiveGuard guard(condition_.latch_, LockClass::kOther);
    next_ = condition_.first_.exchange(this);
    if (next_ != nullptr) next_->previous_ = this;
  }
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;

  ~Entry() {
    const ExclusiveGuard guard(condition_.latch_, LockClass::kOther);
    if (waiter_.woken()) return;
    if (next_ != nullptr) next_->previous_ = previous_;
    if (previous_ != nullptr) {
      previous_->next_ = next_;
    } else {
      condition_.first_ = next_;
    }
  }

  Waiter& waiter() { return waiter_; }
  Entry* next() const { return next_; }

 private:
  Condition& condition_;
  Entry* previous_ = nullptr;
  Entry* next_ = nullptr;
  Waiter waiter_;
};

bool Condition::Await(FunctionRef<bool()> ready, Instant deadline) {
  const DeferInterrupts defer;
  return AwaitInterruptibly(ready, deadline);
}

bool Condition::AwaitInterruptibly(FunctionRef<bool()> ready, Instant deadline) {
  while (!ready()) {
    Entry entry(*this);
    if (ready()) break;
    if (!entry.waiter().ParkInterruptibly(deadline)) return ready();
  }
  return true;
}

void Condition::WakeAll() {
  const WakeBatch batch;
  const ExclusiveGuard guard(latch_, LockClass::kOther);
  for (Entry* entry = first_.exchange(nullptr); entry != nullptr; entry = entry->next()) {
    entry->waiter().Wake();
  }
}

void WaitGroup::Wait() {
  if (--count_ != 0) waiter_.Park();
  waiter_.Reset();
  count_ = 1;
}

}  // namespace throngdb::inline runtime_layer
