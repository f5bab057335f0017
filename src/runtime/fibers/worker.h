// What the threaded and the simulated runtime share. Only the runtime includes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "base/function_ref.h"
#include "runtime/clock.h"
#include "runtime/fibers/fiber_context.h"
#include "runtime/fibers/fiber_pool.h"
#include "runtime/fibers/job.h"
#include "runtime/fibers/job_queue.h"
#include "runtime/fibers/timer.h"

namespace throngdb::inline runtime_layer {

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
  friend class FiberPool;
  friend class Worker;

  void Main() noexcept;

  Worker& worker_;
  internal::Job* job_ = nullptr;
  uint64_t loan_number_ = 0;
  bool counts_as_progress_ = false;  // It serves a socket, and has not been told to make room.
  bool has_yielded_ = false;
  Waiter* timed_waiter_ = nullptr;
  Timer timeout_;
  FiberContext context_;
};

// Run queues, timers and a pool of fibers. Only Post may be called from another thread.
class Worker {
 public:
  explicit Worker(const internal::ThreadState& state, size_t fiber_limit = SIZE_MAX);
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
  bool has_jobs() const {
    return !urgent_.empty() || !ordinary_.empty() || fibers_.can_lend_to_waiting_job();
  }
  bool has_yielded() const { return !yielded_.empty(); }
  bool has_unfinished_fibers() const { return fibers_.has_unfinished_jobs(); }

  // Puts the fibers that have yielded behind everything else that is ready.
  void RequeueYielded();
  void RunNextJob();
  // Runs the fiber until it waits, yields or finishes its job.
  void Run(Fiber& fiber);
  void DestroyIdleFibers() { fibers_.DestroyIdleFibers(); }

 private:
  friend class Fiber;

  JobQueue& NextQueue();

  internal::ThreadState thread_state_;
  TimerQueue timers_;
  JobQueue urgent_;
  JobQueue ordinary_;
  JobQueue yielded_;
  int urgent_streak_ = 0;
  Fiber* current_ = nullptr;
  FiberPool fibers_;
};

// Has `worker` run `body`, calls `wait` with what signals its end, and rethrows its exception.
void RunAndWait(Worker& worker, FunctionRef<void()> body, FunctionRef<void(Waiter&)> wait);

}  // namespace throngdb::inline runtime_layer
