#include "runtime/fibers/timer.h"

#include "base/check.h"
#include "runtime/fibers/worker.h"

namespace throngdb::inline runtime_layer {

void Timer::Start(Duration delay) {
  Worker* worker = internal::thread_state.worker;
  THRONG_CHECK(worker != nullptr);
  Cancel();
  worker->timers().Add(*this, MonotonicNow() + delay);
}

void Timer::Cancel() {
  if (queue_ == nullptr) return;
  Worker* worker = internal::thread_state.worker;  // Null when a stopped worker is destroyed.
  THRONG_CHECK(worker == nullptr || queue_ == &worker->timers());
  queue_->Remove(*this);
}

TimerQueue::~TimerQueue() {
  for (Timer* timer : heap_) timer->queue_ = nullptr;
}

void TimerQueue::Add(Timer& timer, Instant deadline) {
  heap_.push_back(&timer);
  timer.deadline_ = deadline;
  timer.queue_ = this;
  Settle(timer, heap_.size() - 1);
}

void TimerQueue::Remove(Timer& timer) {
  Timer* last = heap_.back();
  heap_.pop_back();
  timer.queue_ = nullptr;
  if (last != &timer) Settle(*last, timer.position_);
}

void TimerQueue::FireDue(Instant now) {
  while (next_deadline() <= now) {
    Timer& timer = *heap_.front();
    Remove(timer);
    timer.callback_();
  }
}

// Moves the hole at `position` up or down to where `timer` belongs, and fills it.
void TimerQueue::Settle(Timer& timer, size_t position) {
  const auto move_hole_to = [&](size_t from) {
    heap_[position] = heap_[from];
    heap_[position]->position_ = position;
    position = from;
  };
  while (position > 0 && timer.deadline_ < heap_[(position - 1) / 2]->deadline_) {
    move_hole_to((position - 1) / 2);
  }
  for (size_t child = 2 * position + 1; child < heap_.size(); child = 2 * position + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1]->deadline_ < heap_[child]->deadline_) ++child;
    if (timer.deadline_ <= heap_[child]->deadline_) break;
    move_hole_to(child);
  }
  heap_[position] = &timer;
  timer.position_ = position;
}

}  // namespace throngdb::inline runtime_layer
