#include "runtime/fibers/worker.h"

#include <exception>
#include <memory>

#include "base/check.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline runtime_layer {
namespace {

// After this many urgent jobs in a row, an ordinary one gets its turn.
constexpr int kMaxUrgentStreak = 32;

}  // namespace

Fiber::Fiber(Worker& worker)
    : Job{.job_kind = Kind::kFiber},
      worker_(worker),
      timeout_([this] { timed_waiter_->Rouse(); }),
      context_([](void* self) { static_cast<Fiber*>(self)->Main(); }, this, worker.thread_state()) {
}

Fiber::~Fiber() {
  THRONG_CHECK(job_ == nullptr);
  context_.Enter();  // Without a job, Main returns.
}

void Fiber::Main() noexcept {
  while (job_ != nullptr) {
    worker_.Execute(*job_);
    job_ = nullptr;
    Suspend();
  }
}

void Fiber::Resume() { worker_.Post(*this); }

void Fiber::SuspendOn(Waiter& waiter, Instant deadline) {
  if (deadline == kNever) {
    Suspend();
    return;
  }
  timed_waiter_ = &waiter;
  worker_.timers().Add(timeout_, deadline);
  Suspend();
  timeout_.Cancel();
}

Worker::Worker(const internal::ThreadState& state, size_t fiber_limit)
    : thread_state_(state), fibers_(*this, fiber_limit) {
  thread_state_.worker = this;
}

Worker::~Worker() = default;

void Worker::Execute(internal::Job& job) {
  THRONG_CHECK(job.job_kind == internal::Job::Kind::kFunction);
  const std::unique_ptr<FunctionJob> function(static_cast<FunctionJob*>(&job));
  function->body();
}

void Worker::YieldCurrentFiber() {
  Fiber& fiber = *current_;
  yielded_.Push(fiber);
  fiber.has_yielded_ = true;
  fiber.Suspend();
  fiber.has_yielded_ = false;
}

void Worker::RequeueYielded() {
  while (!yielded_.empty()) ordinary_.Push(yielded_.Pop());
}

JobQueue& Worker::NextQueue() {
  if (ordinary_.empty()) return urgent_;
  if (!urgent_.empty() && ++urgent_streak_ <= kMaxUrgentStreak) return urgent_;
  urgent_streak_ = 0;
  return ordinary_;
}

void Worker::RunNextJob() {
  if (fibers_.can_lend_to_waiting_job()) return Run(fibers_.LendToWaitingJob());
  JobQueue& queue = NextQueue();
  internal::Job& job = queue.Pop();
  if (job.job_kind == internal::Job::Kind::kFiber) {
    Run(static_cast<Fiber&>(job));
  } else if (Fiber* fiber = fibers_.Lend(job, /*urgent=*/&queue == &urgent_)) {
    Run(*fiber);
  }
}

void Worker::Run(Fiber& fiber) {
  current_ = &fiber;
  fiber.context_.Enter();
  current_ = nullptr;
  if (fiber.job_ == nullptr) fibers_.TakeBack(fiber);
}

void RunAndWait(Worker& worker, FunctionRef<void()> body, FunctionRef<void(Waiter&)> wait) {
  Waiter finished;
  std::exception_ptr failure;
  worker.Post(*new FunctionJob([&] {
    try {
      body();
    } catch (...) {
      failure = std::current_exception();
    }
    finished.Wake();
  }));
  wait(finished);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace throngdb::inline runtime_layer
