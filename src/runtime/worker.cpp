#include "runtime/worker.h"

#include <algorithm>
#include <exception>
#include <new>

#include "base/check.h"
#include "runtime/waiter.h"

namespace throngdb {
namespace {

// After this many urgent jobs in a row, an ordinary one gets its turn.
constexpr int kMaxUrgentStreak = 32;
// Idle fibers beyond these are unmapped once they have gone unused for a whole interval.
constexpr size_t kFibersAlwaysKept = 16;
constexpr Duration kTrimInterval = std::chrono::seconds(1);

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

Worker::Worker(const internal::ThreadState& state)
    : thread_state_(state), trim_timer_([this] { TrimPool(); }) {
  thread_state_.worker = this;
}

Worker::~Worker() = default;

void Worker::Execute(internal::Job& job) {
  THRONG_CHECK(job.job_kind == internal::Job::Kind::kFunction);
  const std::unique_ptr<FunctionJob> function(static_cast<FunctionJob*>(&job));
  function->body();
}

void Worker::YieldCurrentFiber() {
  yielded_.Push(*current_);
  current_->Suspend();
}

void Worker::RequeueYielded() {
  while (!yielded_.empty()) ordinary_.Push(yielded_.Pop());
}

internal::Job& Worker::PopJob() {
  if (ordinary_.empty()) return urgent_.Pop();
  if (!urgent_.empty() && ++urgent_streak_ <= kMaxUrgentStreak) return urgent_.Pop();
  urgent_streak_ = 0;
  return ordinary_.Pop();
}

void Worker::RunNextJob() {
  internal::Job& job = PopJob();
  if (job.job_kind == internal::Job::Kind::kFiber) {
    Run(static_cast<Fiber&>(job));
  } else if (Fiber* fiber = BorrowFiber()) {
    fiber->job_ = &job;
    Run(*fiber);
  } else {
    yielded_.Push(job);  // Until another job gives its stack back.
  }
}

void Worker::Run(Fiber& fiber) {
  current_ = &fiber;
  fiber.context_.Enter();
  current_ = nullptr;
  if (fiber.job_ == nullptr) ReturnFiber(fiber);
}

Fiber* Worker::BorrowFiber() {
  if (idle_fibers_.empty()) {
    try {
      idle_fibers_.push_back(std::make_unique<Fiber>(*this));
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }
  Fiber* fiber = idle_fibers_.back().release();
  idle_fibers_.pop_back();
  fewest_idle_since_trim_ = std::min(fewest_idle_since_trim_, idle_fibers_.size());
  ++busy_fibers_;
  return fiber;
}

void Worker::ReturnFiber(Fiber& fiber) {
  --busy_fibers_;
  idle_fibers_.emplace_back(&fiber);
  if (idle_fibers_.size() > kFibersAlwaysKept && !trim_timer_.running()) {
    fewest_idle_since_trim_ = idle_fibers_.size();
    trim_timer_.Start(kTrimInterval);
  }
}

void Worker::TrimPool() {
  if (fewest_idle_since_trim_ > kFibersAlwaysKept) {
    idle_fibers_.erase(idle_fibers_.begin(),
                       idle_fibers_.begin() + (fewest_idle_since_trim_ - kFibersAlwaysKept));
  }
  fewest_idle_since_trim_ = idle_fibers_.size();
  if (idle_fibers_.size() > kFibersAlwaysKept) trim_timer_.Start(kTrimInterval);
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

}  // namespace throngdb
