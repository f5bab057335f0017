#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <thread>
#include <vector>

#include "runtime/concurrently.h"
#include "runtime/fibers/fiber.h"
#include "runtime/fibers/timer.h"
#include "runtime/sqlstate_of.h"
#include "runtime/sync/latch.h"

namespace throngdb {
namespace {

using std::chrono::hours;
using std::chrono::microseconds;
using std::chrono::milliseconds;

constexpr int kWorkers = 3;

// Each test runs on real threads and in a simulation.
class SchedulingTest : public testing::TestWithParam<bool> {
 protected:
  std::unique_ptr<Runtime> runtime_ = GetParam() ? MakeSimulatedRuntime(kWorkers, 1)
                                                 : MakeThreadedRuntime({.worker_count = kWorkers});
};

INSTANTIATE_TEST_SUITE_P(Runtime, SchedulingTest, testing::Bool(),
                         [](const auto& info) { return info.param ? "Simulated" : "Threaded"; });

TEST_P(SchedulingTest, RunOnUsesThatWorkerAndRethrows) {
  int index = -1;
  runtime_->RunOn(2, [&] { index = CurrentWorkerIndex(); });
  EXPECT_EQ(index, 2);
  EXPECT_EQ(SqlStateOf([&] { runtime_->RunOn(1, [] { throw Unsupported("this"); }); }), "0A000");
}

TEST_P(SchedulingTest, DestructionWaitsForFibers) {
  bool finished = false;
  runtime_->Spawn(0, [&, runtime = runtime_.get()] {
    SleepFor(milliseconds(5));
    runtime->RunOn(1, [&] { finished = true; });
  });
  runtime_.reset();
  EXPECT_TRUE(finished);
}

TEST_P(SchedulingTest, LongLoopLetsOthersRun) {
  runtime_->RunOn(0, [&] {
    bool other_ran = false;
    runtime_->Spawn(0, [&] { other_ran = true; });
    while (!other_ran) YieldPoint();
  });
}

TEST_P(SchedulingTest, FibersParkedInsideCatchKeepTheirOwnExceptions) {
  Concurrently(*runtime_, 4 * kWorkers, [](int fiber) {
    std::string rethrown;
    try {
      try {
        throw Error(sqlstate::kInternalError, "{}", fiber);
      } catch (const Error&) {
        SleepFor(milliseconds(1 + fiber));
        throw;
      }
    } catch (const Error& error) {
      rethrown = error.what();
    }
    EXPECT_EQ(rethrown, std::to_string(fiber));
  });
}

int Recurse(int depth) {
  CheckStack();
  volatile char frame[256] = {};
  return depth == INT32_MAX ? 0 : Recurse(depth + 1) + frame[0];
}

TEST_P(SchedulingTest, DeepRecursionIsAnError) {
  EXPECT_EQ(SqlStateOf([&] { runtime_->RunOn(0, [] { Recurse(0); }); }), "54001");
}

TEST_P(SchedulingTest, BlockingCallLeavesTheWorkerFree) {
  runtime_->RunOn(0, [&] {
    Waiter neighbour_ran;
    runtime_->Spawn(0, [&] { neighbour_ran.Wake(); });
    RunBlocking([&] { neighbour_ran.Park(); });
    EXPECT_EQ(SqlStateOf([] { RunBlocking([] { throw Unsupported("this"); }); }), "0A000");
  });
}

TEST_P(SchedulingTest, TimersFireInOrderUnlessCancelled) {
  runtime_->RunOn(0, [&] {
    std::vector<int> fired;
    std::vector<std::unique_ptr<Timer>> timers;
    const Instant start = MonotonicNow();
    std::vector<Instant> earliest(40);
    std::vector<Instant> latest(40);
    for (int i = 0; i < 40; ++i) {
      timers.push_back(std::make_unique<Timer>([&, i] { fired.push_back(i); }));
      const Duration delay = microseconds(i * 17 % 40 * 100);
      earliest[i] = MonotonicNow() + delay;
      timers.back()->Start(delay);
      latest[i] = MonotonicNow() + delay;
    }
    for (int i = 0; i < 40; i += 2) timers[i]->Cancel();
    SleepFor(milliseconds(5));

    EXPECT_GE(MonotonicNow() - start, milliseconds(5));
    ASSERT_EQ(fired.size(), 20);
    EXPECT_TRUE(std::ranges::all_of(fired, [](int i) { return i % 2 == 1; }));
    for (size_t i = 1; i < fired.size(); ++i) EXPECT_LE(earliest[fired[i - 1]], latest[fired[i]]);
  });
}

TEST_P(SchedulingTest, InterruptEndsASleepOnce) {
  Interrupts interrupts;
  Concurrently(*runtime_, 2, [&](int fiber) {
    if (fiber == 1) {
      SleepFor(milliseconds(2));
      interrupts.Raise(Interrupt::kCancel);
      return;
    }
    const InterruptScope scope(&interrupts);
    EXPECT_EQ(SqlStateOf([] { SleepFor(hours(1)); }), "57014");
    EXPECT_EQ(SqlStateOf(&CheckInterrupts), "");
  });
}

TEST_P(SchedulingTest, TerminationCanBeDeferredButNotCleared) {
  runtime_->RunOn(0, [&] {
    Interrupts interrupts;
    const InterruptScope scope(&interrupts);
    interrupts.Raise(Interrupt::kTerminate);
    {
      const DeferInterrupts defer;
      EXPECT_EQ(SqlStateOf([] { SleepFor(milliseconds(1)); }), "");
    }
    interrupts.ClearCancellation();
    EXPECT_EQ(SqlStateOf(&CheckInterrupts), "57P01");
    EXPECT_EQ(SqlStateOf(&CheckInterrupts), "57P01");
  });
}

TEST_P(SchedulingTest, BackgroundThreadMissesNoNotification) {
  constexpr int kFibers = 6;
  constexpr int kRounds = 200;
  Event work;
  Condition progress;
  std::atomic<int> requested = 0;
  std::atomic<int> served = 0;
  const auto thread = runtime_->StartThread("test", [&] {
    EXPECT_EQ(CurrentWorkerIndex(), kWorkers);
    while (served < kFibers * kRounds) {
      work.Wait();
      served = requested.load();
      progress.NotifyAll();
    }
    EXPECT_FALSE(Event().WaitFor(milliseconds(1)));
  });
  Concurrently(*runtime_, kFibers, [&](int) {
    for (int round = 0; round < kRounds; ++round) {
      const int ticket = ++requested;
      work.Notify();
      progress.Await([&] { return served >= ticket; });
    }
  });
  thread->Join();
  EXPECT_EQ(served, kFibers * kRounds);
}

TEST_P(SchedulingTest, ConditionTimesOut) {
  Condition condition;
  Concurrently(*runtime_, 5, [&](int) {
    EXPECT_FALSE(condition.Await([] { return false; }, MonotonicNow() + milliseconds(2)));
  });
}

TEST_P(SchedulingTest, FiberMutexExcludesAcrossYields) {
  FiberMutex mutex;
  int count = 0;
  Concurrently(*runtime_, 12, [&](int) {
    for (int i = 0; i < 100; ++i) {
      const std::lock_guard lock(mutex);
      const int before = count;
      Yield();
      count = before + 1;
    }
  });
  EXPECT_EQ(count, 1200);
}

TEST_P(SchedulingTest, LatchKeepsAPairEqualInEveryMode) {
  constexpr int kRounds = 5000;
  Latch latch;
  std::atomic<int> first = 0;
  std::atomic<int> second = 0;
  const auto increment = [&] {
    first = first + 1;
    SimulationPoint();
    second = second + 1;
  };
  const auto difference = [&] {
    const int before = first;
    SimulationPoint();
    return second - before;
  };
  Concurrently(*runtime_, kWorkers, [&](int) {
    for (int i = 0; i < kRounds; ++i) {
      {
        const ExclusiveGuard guard(latch, LockClass::kHeapPage);
        increment();
      }
      {
        const SharedGuard guard(latch, LockClass::kIndexPage);
        ASSERT_EQ(difference(), 0);
      }
      const uint64_t version = latch.ReadVersion();
      const int seen = difference();
      ASSERT_TRUE(seen == 0 || !latch.Validate(version));
      while (!latch.TryUpgrade(latch.ReadVersion(), LockClass::kHeapPage)) SpinPause();
      increment();
      latch.Unlock();
    }
  });
  EXPECT_EQ(second, 2 * kWorkers * kRounds);
  LockStatistics& statistics = runtime_->lock_statistics();
  EXPECT_EQ(statistics.Total(LockClass::kHeapPage).acquisitions, 2 * kWorkers * kRounds);
  statistics.Reset();
  EXPECT_EQ(statistics.Total(LockClass::kHeapPage).acquisitions, 0);
}

TEST(LatchTest, OnlyTheExclusiveModeChangesTheVersion) {
  Latch latch;
  const uint64_t version = latch.ReadVersion();
  latch.LockShared(LockClass::kOther);
  EXPECT_TRUE(latch.Validate(version));
  EXPECT_FALSE(latch.TryUpgrade(version, LockClass::kOther));
  latch.UnlockShared();
  ASSERT_TRUE(latch.TryUpgrade(version, LockClass::kOther));
  EXPECT_FALSE(latch.Validate(version));
  EXPECT_FALSE(latch.TryLockShared(LockClass::kOther));
  EXPECT_TRUE(latch.Validate(latch.Unlock()));
  EXPECT_FALSE(latch.Validate(version));
}

TEST(LatchTest, SleeperIsCountedAndWoken) {
  const auto runtime = MakeThreadedRuntime({.worker_count = 1});
  Latch latch;
  Waiter acquired;
  latch.Lock(LockClass::kOther);
  runtime->Spawn(0, [&] {
    latch.LockShared(LockClass::kCatalog);
    acquired.Wake();
  });
  while (runtime->lock_statistics().Total(LockClass::kCatalog).blocks == 0) {
    std::this_thread::sleep_for(milliseconds(1));
  }
  EXPECT_FALSE(acquired.woken());
  latch.Unlock();
  acquired.Park();
  EXPECT_GT(runtime->lock_statistics().Total(LockClass::kCatalog).waited, Duration::zero());
}

std::vector<int> Interleaving(uint64_t seed) {
  std::vector<int> order;
  Concurrently(*MakeSimulatedRuntime(kWorkers, seed), kWorkers, [&](int fiber) {
    for (int i = 0; i < 1000; ++i) {
      order.push_back(fiber);
      SimulationPoint();
    }
  });
  return order;
}

TEST(SimulationTest, SeedFixesTheInterleaving) {
  EXPECT_EQ(Interleaving(7), Interleaving(7));
  EXPECT_NE(Interleaving(7), Interleaving(8));
}

TEST(SimulationTest, PreemptionRunsNoOtherFiberOfTheSameWorker) {
  std::array<int, kWorkers> running{};
  Concurrently(*MakeSimulatedRuntime(kWorkers, 3), 4 * kWorkers, [&](int) {
    for (int i = 0; i < 100; ++i) {
      ASSERT_EQ(++running[CurrentWorkerIndex()], 1);
      SpinPause();
      --running[CurrentWorkerIndex()];
      Yield();
    }
  });
}

}  // namespace
}  // namespace throngdb
