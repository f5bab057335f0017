// What the threaded and the simulated runtime share. Only the runtime includes it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "base/function_ref.h"
#include "runtime/clock.h"
#include "runtime/fiber_context.h"
#include "runtime/job.h"
#include "runtime/timer.h"

namespace throngdb {

class Waiter;
class Worker;

// What a Waiter parks: a fiber, or a plain thread.
class Task {
 public:
  // Any thread may call, once for each time that the task parks.
  virtual void Resume() = 0;

 protected:
  ~Task() = default;
};

struct FunctionJob : internal::Job {
  explicit FunctionJob(std::function<void()> function)
      : Job{.job_kind = Kind::kFunction}, body(std::move(function)) {}

  std::function<void()> body;
};

class JobQueue {
 public:
  bool empty() const { return first_ == nullptr; }

  void Push(internal::Job& job) {
    job.next_job = nullptr;
    (empty() ? first_ : last_->next_job) = &job;
    last_ = &job;
  }
  internal::Job& Pop() { return *std::exchange(first_, first_->next_job); }

 private:
  internal::Job* first_ = nullptr;
  internal::Job* last_ = nullptr;
};

// Runs one job after another for its worker. As a Job itself, it stands for its own resumption.
class Fiber final : public Task, public internal::Job {
 public:
  explicit Fiber(Worker& worker);
  ~Fiber();

  void Resume() override;

  // Called on the fiber.
  void Suspend() { context_.Leave(); }
  void SuspendOn(Waiter& waiter, Instant deadline);

 private:
  friend class Worker;

  void Main() noexcept;

  Worker& worker_;
  internal::Job* job_ = nullptr;
  Waiter* timed_waiter_ = nullptr;
  Timer timeout_;
  FiberContext context_;
};

// Run queues, timers and a pool of fibers. Only Post may be called from another thread.
class Worker {
 public:
  explicit Worker(const internal::ThreadState& state);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker();

  // Queues a new function or a woken fiber.
  virtual void Post(internal::Job& job) = 0;
  virtual void RunBlocking(FunctionRef<void()> call) = 0;
  // Whether the current fiber has run for long enough.
  virtual bool SliceIsOver() = 0;

  void YieldCurrentFiber();

  Fiber* current_fiber() const { return current_; }
  TimerQueue& timers() { return timers_; }
  const internal::ThreadState& thread_state() const { return thread_state_; }

 protected:
  // Runs on a fiber.
  virtual void Execute(internal::Job& job);

  void Enqueue(internal::Job& job, bool urgent) { (urgent ? urgent_ : ordinary_).Push(job); }
  bool has_jobs() const { return !urgent_.empty() || !ordinary_.empty(); }
  bool has_yielded() const { return !yielded_.empty(); }
  bool has_unfinished_fibers() const { return busy_fibers_ != 0; }

  // Puts the fibers that have yielded behind everything else that is ready.
  void RequeueYielded();
  void RunNextJob();
  // Runs the fiber until it waits, yields or finishes its job.
  void Run(Fiber& fiber);
  void DestroyIdleFibers() { idle_fibers_.clear(); }

 private:
  friend class Fiber;

  internal::Job& PopJob();
  Fiber* BorrowFiber();
  void ReturnFiber(Fiber& fiber);
  void TrimPool();

  internal::ThreadState thread_state_;
  TimerQueue timers_;
  JobQueue urgent_;
  JobQueue ordinary_;
  JobQueue yielded_;
  int urgent_streak_ = 0;
  Fiber* current_ = nullptr;
  size_t busy_fibers_ = 0;
  std::vector<std::unique_ptr<Fiber>> idle_fibers_;
  size_t fewest_idle_since_trim_ = 0;
  Timer trim_timer_;
};

// Has `worker` run `body`, calls `wait` with what signals its end, and rethrows its exception.
void RunAndWait(Worker& worker, FunctionRef<void()> body, FunctionRef<void(Waiter&)> wait);

}  // namespace throngdb
