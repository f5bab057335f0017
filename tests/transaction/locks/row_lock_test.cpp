#include "runtime/simulation/seeded_random.h"
#include "transaction/locks/lock_scenario.h"
#include "transaction/locks/mode_set.h"

namespace throngdb::row_lock_test {
namespace {

using enum RowLockMode;
using Pids = std::vector<int32_t>;

// The heap comes first, to outlive the steps that are still waiting when a test ends.
struct WithHeap {
  FakeHeap heap;
};

class RowLockTest : protected WithHeap, public LockScenario {
 protected:
  std::string Lock(int pid, RowLockMode mode, uint16_t slot = 1) {
    return Step(pid, [=, this](Locker& locker) { heap.Lock(locker, slot, mode, /*write=*/false); });
  }
  std::string Write(int pid, uint16_t slot = 1) {
    return Step(
        pid, [=, this](Locker& locker) { heap.Lock(locker, slot, kNoKeyUpdate, /*write=*/true); });
  }
};

TEST_F(RowLockTest, ModesConflictAsDocumented) {
  constexpr std::array kConflicts = {"...X", "..XX", ".XXX", "XXXX"};
  for (uint8_t held = 0; held < 4; ++held) {
    std::string row;
    Lock(0, RowLockMode{held}, 200);
    for (uint8_t wanted = 0; wanted < 4; ++wanted) {
      row += heap.Lock(*lockers_[1], 200, RowLockMode{wanted}, false, /*wait=*/false) ? '.' : 'X';
      EXPECT_TRUE(heap.Lock(*lockers_[1], 201, RowLockMode{wanted}, false, /*wait=*/false));
      End(1);
    }
    End(0);
    EXPECT_EQ(row, kConflicts[held]);
  }
}

TEST_F(RowLockTest, WritersAreServedInOrder) {
  for (int pid = 0; pid < 4; ++pid) Write(pid);
  for (int pid = 0; pid < 3; ++pid) {
    EXPECT_EQ(Status(pid + 1), "waiting");
    EXPECT_EQ(manager_.BlockingPids(pid + 1), Pids{pid});
    End(pid);
    EXPECT_EQ(Status(pid + 1), "done");
  }
}

TEST_F(RowLockTest, KeyShareAndNonKeyUpdatePassEachOther) {
  EXPECT_EQ(Lock(0, kKeyShare), "done");
  EXPECT_EQ(Write(1), "done");
  EXPECT_EQ(Lock(2, kKeyShare), "done");
}

TEST_F(RowLockTest, UpgraderGoesFirst) {
  Lock(0, kShare);
  EXPECT_EQ(Lock(1, kUpdate), "waiting");
  EXPECT_EQ(Lock(2, kShare), "done");
  EXPECT_EQ(Lock(2, kUpdate), "waiting");
  Pass(std::chrono::seconds(3));
  End(0);
  EXPECT_EQ(Status(2), "done");
  EXPECT_EQ(Status(1), "waiting");
}

TEST_F(RowLockTest, RollbackToSavepointWakesTheHead) {
  Write(0, 2);
  const size_t mark = lockers_[0]->Mark();
  Write(0, 1);
  Lock(0, kShare, 3);
  Write(1, 1);
  Write(2, 2);
  Write(3, 3);
  Step(4, [this](Locker& locker) { heap.WaitForWriter(locker, 1); });
  Step(0, [&](Locker& locker) {
    heap.UndoWrite(1);
    locker.ReleaseTo(mark);
  });
  EXPECT_EQ(Status(1), "done");
  EXPECT_EQ(Status(2), "waiting");
  EXPECT_EQ(Status(3), "done");
  EXPECT_EQ(Status(4), "done");
}

TEST_F(RowLockTest, SavepointKeepsEarlierLocksOnTheSamePage) {
  Lock(0, kUpdate, 1);
  const size_t mark = lockers_[0]->Mark();
  Lock(0, kUpdate, 2);
  lockers_[0]->ReleaseTo(mark);
  EXPECT_EQ(Write(1, 1), "waiting");
  EXPECT_EQ(Write(2, 2), "done");
}

TEST_F(RowLockTest, HeadThatLeavesPassesTheTurnOn) {
  Lock(0, kKeyShare);
  Write(1);
  Lock(2, kUpdate);
  Write(3);
  End(1);
  EXPECT_EQ(Status(3), "waiting");
  interrupts_[2].Raise(Interrupt::kCancel);
  Pass(std::chrono::milliseconds(50));
  EXPECT_EQ(Status(3), "done");
}

TEST_F(RowLockTest, DeadlockSpansRowsKeysAndObjects) {
  constexpr LockTag kKey{LockKind::kAdvisory, 1, 1};
  Write(0, 1);
  Write(1, 2);
  lockers_[2]->Lock(kKey, TableLockMode::kExclusive);
  Write(0, 2);
  Step(1, [=](Locker& locker) { locker.Lock(kKey, TableLockMode::kExclusive); });
  Step(2, [this](Locker& locker) { heap.WaitForWriter(locker, 1); });
  Pass(std::chrono::seconds(3));
  EXPECT_EQ(Status(0), "40P01");
  End(0);
  EXPECT_EQ(Status(2), "done");
  EXPECT_EQ(Status(1), "waiting");
}

// Random transactions lock rows and tables in any order. No two may hold conflicting modes, and
// since nothing times out, a lost wake or a missed deadlock leaves the run stuck.
class LockStress {
 public:
  static constexpr int kClients = 9;

  void Run(Runtime& runtime, uint64_t seed) {
    Concurrently(runtime, kClients, [&](int pid) {
      SeededRandom random(seed * kClients + pid);
      Locker& locker = manager_.TakeLocker(pid);
      locker.deadlock_timeout = std::chrono::milliseconds(1);
      for (int i = 0; i < 30; ++i) {
        const std::string state = SqlStateOf([&] {
          for (uint64_t steps = 1 + random.Below(3); steps > 0; --steps) TakeLock(locker, random);
        });
        EXPECT_TRUE(state.empty() || state == "40P01") << state;
        {
          const ExclusiveGuard guard(latch_, LockClass::kOther);
          held_[pid] = {};
        }
        locker.ReleaseAll();
      }
      manager_.ReturnLocker(locker);
    });
    EXPECT_TRUE(manager_.ListLocks().empty());
  }

 private:
  static constexpr int kRows = 2;
  static constexpr int kTables = 2;

  void TakeLock(Locker& locker, SeededRandom& random) {
    const uint64_t target = random.Below(kRows + kTables);
    if (target >= kRows) {
      const TableLockMode mode{static_cast<uint8_t>(random.Below(random.OneIn(2) ? 3 : 8))};
      locker.Lock({.id = target}, mode);
      Note(locker.pid(), target, BitOf(mode), ConflictsOf(mode));
    } else {
      const RowLockMode mode{static_cast<uint8_t>(random.Below(4))};
      const bool write = mode >= kNoKeyUpdate && random.OneIn(2);
      if (!heap_.Lock(locker, target, mode, write, /*wait=*/!random.OneIn(8))) return;
      Note(locker.pid(), target, BitOf(mode), ConflictsOf(mode));
    }
    Yield();
  }

  void Note(int pid, size_t target, ModeSet mode, ModeSet conflicts) {
    const ExclusiveGuard guard(latch_, LockClass::kOther);
    for (int other = 0; other < kClients; ++other) {
      EXPECT_TRUE(other == pid || (held_[other][target] & conflicts) == 0);
    }
    held_[pid][target] |= mode;
  }

  LockManager manager_;
  FakeHeap heap_;
  Latch latch_;
  std::array<std::array<ModeSet, kRows + kTables>, kClients> held_{};
};

TEST(LockStressTest, Simulated) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    LockStress().Run(*MakeSimulatedRuntime(3, seed), seed);
  }
}

TEST(LockStressTest, Threaded) { LockStress().Run(*MakeThreadedRuntime({.worker_count = 3}), 1); }

}  // namespace
}  // namespace throngdb::row_lock_test
