// Each rule that the runtime checks stops the process when it is broken.
#include <gtest/gtest.h>

#include <chrono>
#include <mutex>

#include "runtime/fibers/timer.h"
#include "runtime/io/disk.h"
#include "runtime/runtime.h"
#include "runtime/simulation/simulated_disk.h"
#include "runtime/sync/waiter.h"

namespace throngdb {
namespace {

class RuntimeRulesDeathTest : public testing::Test {
 protected:
  RuntimeRulesDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  template <typename Guard = ExclusiveGuard>
  static void UnderLatch(FunctionRef<void()> action) {
    MakeSimulatedRuntime(1, 1)->RunOn(0, [&] {
      Latch latch;
      const Guard guard(latch, LockClass::kOther);
      action();
    });
  }
};

TEST_F(RuntimeRulesDeathTest, NoLatchIsHeldAcrossAYield) {
  EXPECT_DEATH(UnderLatch([] { Yield(); }), "latches_held");
  EXPECT_DEATH(UnderLatch<SharedGuard>([] { Yield(); }), "latches_held");
  EXPECT_DEATH(UnderLatch([] { SleepFor(std::chrono::milliseconds(1)); }), "latches_held");
  EXPECT_DEATH(UnderLatch([] { RunBlocking([] {}); }), "latches_held");
}

TEST_F(RuntimeRulesDeathTest, NoLatchIsHeldAcrossAnIo) {
  EXPECT_DEATH(UnderLatch([] { MakePosixDisk()->Open("/dev/null", OpenMode::kReadOnly); }),
               "latches_held");
  EXPECT_DEATH(UnderLatch([] { SimulatedDisk::Make(1)->Open("file", OpenMode::kCreate); }),
               "latches_held");
}

TEST_F(RuntimeRulesDeathTest, OnlyItsWorkerCancelsATimer) {
  const auto cancel_elsewhere = [] {
    const auto runtime = MakeSimulatedRuntime(2, 1);
    Timer timer([] {});
    runtime->RunOn(0, [&] { timer.Start(std::chrono::hours(1)); });
    runtime->RunOn(1, [&] { timer.Cancel(); });
  };
  EXPECT_DEATH(cancel_elsewhere(), "timers");
}

#ifndef NDEBUG
TEST_F(RuntimeRulesDeathTest, NoLatchIsHeldWhereAYieldIsOnlyPossible) {
  EXPECT_DEATH(UnderLatch([] { MaybeYield(); }), "latches_held");
  FiberMutex free;
  EXPECT_DEATH(UnderLatch([&] { const std::lock_guard lock(free); }), "latches_held");
}

TEST_F(RuntimeRulesDeathTest, AHelperThreadHasNoWorkersState) {
  const auto index_on_helper = [] {
    MakeSimulatedRuntime(1, 1)->RunOn(0, [] { RunBlocking([] { CurrentWorkerIndex(); }); });
  };
  EXPECT_DEATH(index_on_helper(), "worker_index");
}
#endif

}  // namespace
}  // namespace throngdb
