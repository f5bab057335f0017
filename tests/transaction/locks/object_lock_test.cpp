#include "transaction/locks/lock_scenario.h"

namespace throngdb::object_lock_test {
namespace {

using enum TableLockMode;
using Pids = std::vector<int32_t>;

constexpr LockTag kA{LockKind::kRelation, 1, 100};
constexpr LockTag kB{LockKind::kRelation, 1, 101};
constexpr LockTag kKey{LockKind::kAdvisory, 1, 100};

class ObjectLockTest : public LockScenario {
 protected:
  std::string Lock(int pid, LockTag tag, TableLockMode mode) {
    return Step(pid, [=](Locker& locker) { locker.Lock(tag, mode); });
  }
};

TEST_F(ObjectLockTest, ModesConflictAsDocumented) {
  constexpr std::array kConflicts = {".......X", "......XX", "....XXXX", "...XXXXX",
                                     "..XX.XXX", "..XXXXXX", ".XXXXXXX", "XXXXXXXX"};
  for (uint8_t held = 0; held < 8; ++held) {
    std::string row;
    lockers_[0]->Lock(kA, TableLockMode{held});
    for (uint8_t wanted = 0; wanted < 8; ++wanted) {
      row += lockers_[1]->TryLock(kA, TableLockMode{wanted}) ? '.' : 'X';
      lockers_[1]->ReleaseAll();
    }
    lockers_[0]->ReleaseAll();
    EXPECT_EQ(row, kConflicts[held]);
  }
  EXPECT_TRUE(manager_.ListLocks().empty());
}

TEST_F(ObjectLockTest, WeakLocksTakeTheFastPathUnlessAStrongOneIsWanted) {
  Lock(0, kA, kRowExclusive);
  EXPECT_TRUE(manager_.ListLocks().at(0).fast_path);
  EXPECT_EQ(Lock(1, kA, kAccessExclusive), "waiting");
  EXPECT_EQ(Lock(2, kA, kAccessShare), "waiting");
  EXPECT_EQ(manager_.BlockingPids(1), Pids{0});
  EXPECT_EQ(manager_.BlockingPids(2), Pids{1});
  End(0);
  EXPECT_EQ(Status(1), "done");
  EXPECT_EQ(Status(2), "waiting");
  End(1);
  End(2);
  Lock(0, kA, kRowExclusive);
  EXPECT_TRUE(manager_.ListLocks().at(0).fast_path);
}

TEST_F(ObjectLockTest, MoreWeakLocksThanTheFastPathHolds) {
  for (uint64_t id = 0; id < 200; ++id) lockers_[0]->Lock({.id = id}, kAccessShare);
  for (uint64_t id = 0; id < 200; ++id)
    EXPECT_FALSE(lockers_[1]->TryLock({.id = id}, kAccessExclusive));
  lockers_[0]->ReleaseAll();
  EXPECT_TRUE(manager_.ListLocks().empty());
}

TEST_F(ObjectLockTest, HolderGoesAheadOfThoseItBlocks) {
  Lock(0, kA, kAccessShare);
  Lock(1, kA, kAccessExclusive);
  EXPECT_EQ(Lock(0, kA, kShare), "done");
}

TEST_F(ObjectLockTest, TwoUpgradesDeadlockAtOnce) {
  Lock(0, kA, kAccessShare);
  Lock(1, kA, kAccessShare);
  EXPECT_EQ(Lock(0, kA, kAccessExclusive), "waiting");
  EXPECT_EQ(Lock(1, kA, kAccessExclusive), "40P01");
  End(1);
  EXPECT_EQ(Status(0), "done");
}

TEST_F(ObjectLockTest, FirstToCheckIsTheOnlyVictim) {
  Lock(0, kA, kExclusive);
  Lock(1, kB, kExclusive);
  Lock(0, kB, kExclusive);
  Lock(1, kA, kExclusive);
  Pass(std::chrono::seconds(3));
  EXPECT_EQ(Status(0), "40P01");
  EXPECT_EQ(Status(1), "waiting");
}

TEST_F(ObjectLockTest, CycleThroughQueueOrderIsBrokenByReordering) {
  Lock(0, kA, kAccessShare);
  Lock(1, kB, kAccessShare);
  Lock(2, kA, kAccessExclusive);
  Lock(3, kB, kAccessExclusive);
  Lock(0, kB, kAccessShare);
  lockers_[1]->deadlock_timeout = std::chrono::milliseconds(10);
  EXPECT_EQ(Lock(1, kA, kAccessShare), "waiting");
  EXPECT_EQ(Status(0), "done");
  for (const int pid : {0, 2, 1}) End(pid);
  EXPECT_EQ(Status(3), "done");
}

TEST_F(ObjectLockTest, WaiterThatGivesUpUnblocksThoseBehind) {
  Lock(0, kA, kAccessShare);
  lockers_[1]->lock_timeout = std::chrono::milliseconds(500);
  Lock(1, kA, kAccessExclusive);
  Lock(2, kA, kAccessExclusive);
  Lock(3, kA, kAccessShare);
  EXPECT_EQ(lockers_[3]->awaited_class(), LockClass::kTableLock);
  interrupts_[2].Raise(Interrupt::kCancel);
  Pass(std::chrono::seconds(1));
  EXPECT_EQ(Status(1), "55P03");
  EXPECT_EQ(Status(2), "57014");
  EXPECT_EQ(Status(3), "done");
}

TEST_F(ObjectLockTest, SavepointReleasesOnlyLaterLocks) {
  Lock(0, kA, kRowExclusive);
  const size_t mark = lockers_[0]->Mark();
  Lock(0, kA, kRowExclusive);
  Lock(0, kA, kAccessExclusive);
  Lock(0, kB, kAccessShare);
  lockers_[0]->ReleaseTo(mark);
  EXPECT_TRUE(lockers_[1]->TryLock(kB, kAccessExclusive));
  EXPECT_TRUE(lockers_[1]->TryLock(kA, kAccessShare));
  EXPECT_FALSE(lockers_[1]->TryLock(kA, kShare));
}

TEST_F(ObjectLockTest, SessionLocksAreCountedAndOutlastTransactions) {
  Locker& locker = *lockers_[0];
  locker.Lock(kKey, kExclusive, LockScope::kSession);
  locker.Lock(kKey, kExclusive, LockScope::kSession);
  locker.Lock(kKey, kExclusive);
  locker.ReleaseAll();
  EXPECT_TRUE(locker.UnlockSession(kKey, kExclusive));
  EXPECT_FALSE(lockers_[1]->TryLock(kKey, kShare));
  locker.Lock(kKey, kExclusive);
  locker.UnlockAllSession();
  EXPECT_FALSE(locker.UnlockSession(kKey, kExclusive));
  EXPECT_FALSE(lockers_[1]->TryLock(kKey, kShare));
  locker.ReleaseAll();
  EXPECT_TRUE(lockers_[1]->TryLock(kKey, kShare));
}

TEST_F(ObjectLockTest, WaitingForHoldersIgnoresNewcomers) {
  Lock(0, kA, kRowExclusive);
  Lock(3, kA, kAccessShare);
  EXPECT_EQ(Step(1, [](Locker& locker) { locker.WaitForHolders(kA, kShare); }), "waiting");
  EXPECT_EQ(Lock(2, kA, kRowExclusive), "done");
  EXPECT_EQ(manager_.BlockingPids(1), Pids{0});
  End(0);
  EXPECT_EQ(Status(1), "done");
}

}  // namespace
}  // namespace throngdb::object_lock_test
