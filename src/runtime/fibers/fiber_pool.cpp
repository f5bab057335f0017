#include "runtime/fibers/fiber_pool.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <new>

#include "runtime/fibers/interrupts.h"
#include "runtime/fibers/worker.h"

namespace throngdb::inline runtime_layer {
namespace {

// Idle fibers beyond these are unmapped once they have gone unused for a whole interval.
constexpr size_t kFibersAlwaysKept = 16;
constexpr Duration kTrimInterval = std::chrono::seconds(1);

constexpr Duration kWatchInterval = std::chrono::milliseconds(100);
constexpr int kLooksBeforeInterrupting = 5;

}  // namespace

FiberPool::FiberPool(Worker& worker, size_t limit)
    : worker_(worker),
      limit_(std::max(limit, 2 * kFibersAlwaysKept)),
      trim_timer_([this] { Trim(); }),
      watch_timer_([this] { WatchWaitingJobs(); }) {}

FiberPool::~FiberPool() = default;

Fiber* FiberPool::Lend(internal::Job& job, bool urgent) {
  if (idle_.size() > kKeptForFunctions) return &Assign(job);
  const bool is_function = job.job_kind == internal::Job::Kind::kFunction;
  if (is_function ? Grow(0, SIZE_MAX) : waiting_jobs_ == 0 && Grow(kKeptForFunctions, limit_))
    return &Assign(job);

  (is_function ? waiting_functions_ : urgent ? waiting_urgent_ : waiting_ordinary_).Push(job);
  ++waiting_jobs_;
  if (!watch_timer_.running()) {
    looks_without_progress_ = 0;
    watch_timer_.Start(kWatchInterval);
  }
  return nullptr;
}

Fiber& FiberPool::LendToWaitingJob() {
  --waiting_jobs_;
  if (!waiting_functions_.empty()) return Assign(waiting_functions_.Pop());
  return Assign((waiting_urgent_.empty() ? waiting_ordinary_ : waiting_urgent_).Pop());
}

bool FiberPool::Grow(size_t spare, size_t limit) {
  try {
    while (idle_.size() <= spare && all_.size() < limit) {
      auto fiber = std::make_unique<Fiber>(worker_);
      // TakeBack must never allocate.
      if (idle_.capacity() <= all_.size()) idle_.reserve(2 * all_.size() + 1);
      all_.insert(fiber.get());
      idle_.push_back(std::move(fiber));
    }
  } catch (const std::bad_alloc&) {
    return false;
  }
  return idle_.size() > spare;
}

Fiber& FiberPool::Assign(internal::Job& job) {
  Fiber& fiber = *idle_.back().release();
  idle_.pop_back();
  fewest_idle_since_trim_ = std::min(fewest_idle_since_trim_, idle_.size());
  fiber.job_ = &job;
  fiber.loan_number_ = ++loans_;
  fiber.counts_as_progress_ = job.job_kind == internal::Job::Kind::kSocket;
  return fiber;
}

void FiberPool::TakeBack(Fiber& fiber) {
  idle_.emplace_back(&fiber);
  if (fiber.counts_as_progress_) looks_without_progress_ = 0;
  if (idle_.size() > kFibersAlwaysKept && !trim_timer_.running()) {
    fewest_idle_since_trim_ = idle_.size();
    trim_timer_.Start(kTrimInterval);
  }
}

void FiberPool::WatchWaitingJobs() {
  if (waiting_jobs_ == 0) return;
  watch_timer_.Start(kWatchInterval);
  if (Grow(kKeptForFunctions, limit_)) return;  // Memory has come free elsewhere.
  if (++looks_without_progress_ >= kLooksBeforeInterrupting) InterruptNewest();
}

// The older half is spared: they have done the most, and hold the locks that the rest wait for.
void FiberPool::InterruptNewest() {
  std::vector<Fiber*> candidates;
  for (Fiber* fiber : all_) {
    const Interrupts* interrupts = fiber->context_.interrupts();
    if (fiber->job_ != nullptr && interrupts != nullptr &&
        (interrupts->is_waiting() || fiber->has_yielded_))
      candidates.push_back(fiber);
  }
  std::ranges::sort(candidates, std::greater(), &Fiber::loan_number_);
  candidates.resize(std::min(waiting_jobs_, (candidates.size() + 1) / 2));
  for (Fiber* fiber : candidates) {
    fiber->counts_as_progress_ = false;
    fiber->context_.interrupts()->Raise(Interrupt::kOutOfStacks);
  }
}

void FiberPool::Trim() {
  if (fewest_idle_since_trim_ > kFibersAlwaysKept)
    Unmap(fewest_idle_since_trim_ - kFibersAlwaysKept);
  fewest_idle_since_trim_ = idle_.size();
  if (idle_.size() > kFibersAlwaysKept) trim_timer_.Start(kTrimInterval);
}

void FiberPool::DestroyIdleFibers() { Unmap(idle_.size()); }

// Those that have been idle for longest.
void FiberPool::Unmap(size_t count) {
  for (size_t i = 0; i < count; ++i) all_.erase(idle_[i].get());
  idle_.erase(idle_.begin(), idle_.begin() + count);
}

}  // namespace throngdb::inline runtime_layer
