#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "runtime/clock.h"

namespace throngdb::inline runtime_layer {

class TimerQueue;

// Calls back once, on the worker that started it, between two fibers. The callback must not wait
// or throw. While it is running, only that worker may start, cancel or destroy the timer.
class Timer {
 public:
  explicit Timer(std::function<void()> callback) : callback_(std::move(callback)) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { Cancel(); }

  // Replaces any earlier deadline.
  void Start(Duration delay);
  void Cancel();
  bool running() const { return queue_ != nullptr; }

 private:
  friend class TimerQueue;

  std::function<void()> callback_;
  Instant deadline_;
  TimerQueue* queue_ = nullptr;
  size_t position_ = 0;
};

// One worker's timers: a binary heap in which each knows its place, so cancelling leaves nothing.
class TimerQueue {
 public:
  ~TimerQueue();

  void Add(Timer& timer, Instant deadline);
  void Remove(Timer& timer);
  void FireDue(Instant now);
  Instant next_deadline() const { return heap_.empty() ? kNever : heap_.front()->deadline_; }

 private:
  void Settle(Timer& timer, size_t position);

  std::vector<Timer*> heap_;
};

}  // namespace throngdb::inline runtime_layer
