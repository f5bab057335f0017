// Every worker, background thread and helper thread is a SimulatedWorker. The outside thread picks
// one at random and runs it until its fiber waits, yields or is preempted.

#include <algorithm>
#include <vector>

#include "base/check.h"
#include "runtime/fibers/background_slots.h"
#include "runtime/fibers/worker.h"
#include "runtime/io/socket.h"
#include "runtime/runtime.h"
#include "runtime/simulation/seeded_random.h"
#include "runtime/simulation/simulation.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline runtime_layer {
namespace {

using std::chrono::microseconds;

constexpr Duration kStepTime = microseconds(2);
// A preempted worker is sometimes left out for this long, as if it had lost its core.
constexpr Duration kLongestStall = microseconds(3000);
constexpr uint64_t kStallOdds = 16;
constexpr Duration kLongestSpinPause = microseconds(50);
constexpr Duration kLongestSpin = std::chrono::seconds(60);
constexpr uint64_t kYieldOdds = 4;

class SimulatedRuntime;

class SimulatedWorker final : public Worker {
 public:
  // `is_thread`: it stands for a plain thread, on which RunBlocking simply calls.
  SimulatedWorker(SimulatedRuntime& runtime, const internal::ThreadState& state, bool is_thread)
      : Worker(state), runtime_(runtime), is_thread_(is_thread) {}

  void Post(internal::Job& job) override { Enqueue(job, /*urgent=*/true); }
  void RunBlocking(FunctionRef<void()> call) override;
  bool SliceIsOver() override;

  bool idle() const { return !has_jobs() && !has_yielded() && !has_unfinished_fibers(); }
  // When it next has something to do.
  Instant ready_at();
  void Step();

  // Leaves the current fiber without letting any other of this worker run.
  void Preempt(Duration stall);
  void Spin();

  SimulatedRuntime& runtime() const { return runtime_; }

 private:
  SimulatedRuntime& runtime_;
  bool is_thread_;
  Fiber* preempted_ = nullptr;
  Instant stalled_until_;
  Duration spun_{};  // Since a fiber last gave up the worker.
};

class SimulatedRuntime final : public Runtime {
 public:
  SimulatedRuntime(int worker_count, uint64_t seed)
      : Runtime(worker_count), random_(seed), preemption_odds_(uint64_t{4} << random_.Below(7)) {
    for (int index = 0; index < slot_count(); ++index) {
      AddWorker({.counters = lock_statistics().CountersOf(index), .worker_index = index},
                /*is_thread=*/index >= worker_count);
    }
  }

  ~SimulatedRuntime() override {
    Drive([this] { return std::ranges::all_of(workers_, &SimulatedWorker::idle); });
  }

  void Spawn(int worker, std::function<void()> body) override {
    workers_[worker]->Post(*new FunctionJob(std::move(body)));
  }

  void RunOn(int worker, FunctionRef<void()> body) override {
    RunAndWait(*workers_[worker], body, [this](Waiter& finished) { Await(finished); });
  }

  std::unique_ptr<Thread> StartThread(std::string_view /*name*/,
                                      std::function<void()> body) override {
    auto thread = std::make_unique<SimulatedThread>(*this);
    const int slot = background_slots_.Take();
    Spawn(worker_count() + slot,
          [this, slot, &finished = thread->finished(), body = std::move(body)] {
            body();
            background_slots_.GiveBack(slot);
            finished.Wake();
          });
    return thread;
  }

  void Attach(int /*worker*/, std::unique_ptr<Socket> /*socket*/) override {
    Panic("a simulation has no sockets");
  }

  SimulatedWorker& IdleHelper() {
    const auto helper = std::find_if(workers_.begin() + slot_count(), workers_.end(),
                                     [](const auto& worker) { return worker->idle(); });
    return helper != workers_.end() ? **helper : AddWorker({}, /*is_thread=*/true);
  }

  Instant now() const { return now_; }
  SeededRandom& random() { return random_; }
  Duration RandomDuration(Duration longest) { return Duration(random_.Below(longest.count()) + 1); }
  bool ShouldPreempt() { return random_.OneIn(preemption_odds_); }

 private:
  class SimulatedThread final : public Thread {
   public:
    explicit SimulatedThread(SimulatedRuntime& runtime) : runtime_(runtime) {}
    ~SimulatedThread() override { Join(); }

    void Join() override { runtime_.Await(finished_); }
    Waiter& finished() { return finished_; }

   private:
    SimulatedRuntime& runtime_;
    Waiter finished_;
  };

  SimulatedWorker& AddWorker(internal::ThreadState state, bool is_thread) {
    state.simulated = true;
    return *workers_.emplace_back(std::make_unique<SimulatedWorker>(*this, state, is_thread));
  }

  void Await(Waiter& waiter) {
    if (internal::thread_state.simulated) {
      waiter.Park();
    } else {
      Drive([&] { return waiter.woken(); });
    }
  }

  void Drive(FunctionRef<bool()> done) {
    const internal::ThreadState outside = internal::thread_state;
    while (!done()) {
      SimulatedWorker& worker = ChooseWorker();
      internal::thread_state = worker.thread_state();
      worker.Step();
      now_ += kStepTime;
    }
    internal::thread_state = outside;
  }

  // Moves the clock on if nobody is ready.
  SimulatedWorker& ChooseWorker() {
    SimulatedWorker* chosen = nullptr;
    Instant earliest = kNever;
    uint64_t equals = 0;
    for (const auto& worker : workers_) {
      const Instant ready_at = std::max(worker->ready_at(), now_);
      if (ready_at == kNever || ready_at > earliest) continue;
      equals = ready_at == earliest ? equals + 1 : 1;
      earliest = ready_at;
      if (random_.OneIn(equals)) chosen = worker.get();
    }
    if (chosen == nullptr) Panic("the simulation is stuck: every fiber waits, and no timer is set");
    now_ = earliest;
    return *chosen;
  }

  SeededRandom random_;
  uint64_t preemption_odds_;
  Instant now_{std::chrono::hours(1)};
  BackgroundSlots background_slots_;
  std::vector<std::unique_ptr<SimulatedWorker>> workers_;  // Workers, background slots, helpers.
};

void SimulatedWorker::RunBlocking(FunctionRef<void()> call) {
  if (is_thread_) {
    call();
  } else {
    RunAndWait(runtime_.IdleHelper(), call, [](Waiter& finished) { finished.Park(); });
  }
}

bool SimulatedWorker::SliceIsOver() { return !is_thread_ && runtime_.random().OneIn(kYieldOdds); }

Instant SimulatedWorker::ready_at() {
  if (preempted_ != nullptr) return stalled_until_;
  return has_jobs() || has_yielded() ? Instant() : timers().next_deadline();
}

void SimulatedWorker::Step() {
  if (preempted_ != nullptr) {
    Run(*std::exchange(preempted_, nullptr));
    return;
  }
  spun_ = {};
  if (timers().next_deadline() <= runtime_.now()) {
    // On a fiber, so that a callback can be preempted at a latch.
    Post(*new FunctionJob([this] { timers().FireDue(runtime_.now()); }));
  }
  RequeueYielded();
  RunNextJob();
}

void SimulatedWorker::Preempt(Duration stall) {
  stalled_until_ = runtime_.now() + stall;
  preempted_ = current_fiber();
  preempted_->Suspend();
}

void SimulatedWorker::Spin() {
  const Duration pause = runtime_.RandomDuration(kLongestSpinPause);
  spun_ += pause;
  if (spun_ > kLongestSpin) Panic("the simulation is stuck: a worker spins for ever");
  Preempt(pause);
}

SimulatedWorker& CurrentWorker() {
  return *static_cast<SimulatedWorker*>(internal::thread_state.worker);
}

}  // namespace

}  // namespace throngdb::inline runtime_layer

namespace throngdb::internal {

void SwitchSimulatedWorker(bool forced) {
  SimulatedWorker& worker = CurrentWorker();
  SimulatedRuntime& runtime = worker.runtime();
  if (forced) {
    worker.Spin();
  } else if (runtime.ShouldPreempt()) {
    const bool stall = runtime.random().OneIn(kStallOdds);
    worker.Preempt(stall ? runtime.RandomDuration(kLongestStall) : Duration());
  }
}

}  // namespace throngdb::internal

namespace throngdb::inline runtime_layer {

Instant SimulatedNow() { return CurrentWorker().runtime().now(); }

void SimulateDelay(Duration longest) {
  if (!internal::thread_state.simulated) return;
  SimulatedWorker& worker = CurrentWorker();
  worker.Preempt(worker.runtime().RandomDuration(longest));
}

std::unique_ptr<Runtime> MakeSimulatedRuntime(int worker_count, uint64_t seed) {
  return std::make_unique<SimulatedRuntime>(worker_count, seed);
}

}  // namespace throngdb::inline runtime_layer
