#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <set>

#include "runtime/concurrently.h"
#include "runtime/simulation/seeded_random.h"
#include "transaction/commit_log.h"
#include "transaction/locks/lock_manager.h"
#include "transaction/snapshot_registry.h"

namespace throngdb {
namespace {

using Kind = Outcome::Kind;

TEST(CommitLog, KeepsALongTransactionWhileOtherBatchesComeAndGo) {
  const auto runtime = MakeSimulatedRuntime(2, 1);
  LockManager locks;
  CommitLog log(2);
  std::set<Xid> issued;
  Concurrently(*runtime, 2, [&](int worker) {
    Locker& locker = locks.TakeLocker(worker);
    const Xid long_running = log.Issue(locker);
    for (uint64_t n = 1; n <= 1000; ++n) {
      const Xid xid = log.Issue(locker);
      ASSERT_TRUE(issued.insert(xid).second);
      ASSERT_LT(xid, log.id_limit());
      ASSERT_EQ(log.OutcomeOf(xid).kind(), Kind::kRunning);
      log.Set(xid, Outcome::Committed(Csn{n}));
      ASSERT_EQ(log.OutcomeOf(xid).csn(), Csn{n});
      log.Retire(xid);
      log.Release(xid);
    }
    EXPECT_EQ(log.OutcomeOf(long_running).locker(), &locker);
  });
  for (const Xid xid : issued) ASSERT_EQ(log.OutcomeOf(xid).kind(), Kind::kRetired);
  int listed = 0;
  log.ForEach([&](Xid /*xid*/, Outcome /*outcome*/) { ++listed; });
  EXPECT_EQ(listed, 2);
}

TEST(CommitLog, SkipsABatchWhosePlaceIsTaken) {
  LockManager locks;
  MakeSimulatedRuntime(1, 1)->RunOn(0, [&] {
    constexpr uint64_t kIdsInOneLap = uint64_t{256} << 16;
    const Xid interrupted{1000};
    CommitLog log(1);
    log.StartAt(Xid{Raw(interrupted) + kIdsInOneLap - 256});
    log.Restore(interrupted, Outcome::Aborted());
    EXPECT_GT(Raw(log.Issue(locks.TakeLocker(1))), Raw(interrupted) + kIdsInOneLap);
    EXPECT_EQ(log.OutcomeOf(interrupted).kind(), Kind::kAborted);
    EXPECT_EQ(log.OutcomeOf(Xid{Raw(interrupted) + kIdsInOneLap}).kind(), Kind::kRetired);
  });
}

TEST(CommitLog, AReaderWaitsOutACommitInProgress) {
  const auto runtime = MakeSimulatedRuntime(2, 1);
  LockManager locks;
  CommitLog log(2);
  Xid xid{};
  runtime->RunOn(0, [&] { log.Set(xid = log.Issue(locks.TakeLocker(1)), Outcome::Committing()); });
  Concurrently(*runtime, 2, [&](int worker) {
    if (worker == 0) {
      SleepFor(std::chrono::milliseconds(10));
      log.Set(xid, Outcome::Committed(Csn{7}));
    } else {
      EXPECT_EQ(log.OutcomeOf(xid).csn(), Csn{7});
    }
  });
}

TEST(SnapshotRegistry, SurveyTellsOldSnapshotsFromYoungOnes) {
  MakeSimulatedRuntime(1, 1)->RunOn(0, [] {
    SnapshotRegistry registry(1);
    std::deque<Snapshot> held;
    for (const int csn : {10, 20, 30, 40}) {
      registry.RaiseNewest(Csn(csn));
      held.push_back(registry.Take(0, csn));
    }
    registry.RaiseNewest(Csn{50});
    registry.RaiseNewest(Csn{45});
    const Snapshot copy = held[1].At(3);
    held.erase(held.begin(), held.begin() + 2);

    OpenSnapshots open;
    registry.Survey(Csn{35}, open);
    EXPECT_EQ(open.old, (std::vector{Csn{20}, Csn{30}}));
    EXPECT_EQ(open.first_young, Csn{40});
    EXPECT_EQ(open.newest, Csn{50});
    EXPECT_EQ(open.oldest_pid, 20);
    EXPECT_TRUE(open.OldOneSees(Csn{20}, Csn{21}));
    EXPECT_FALSE(open.OldOneSees(Csn{21}, Csn{30}));
    EXPECT_FALSE(registry.Import(Csn{10}, 1));
  });
}

// One worker commits and surveys, and so learns what it may free, while others take snapshots and
// hand them on.
TEST(SnapshotRegistry, NoSurveyMissesASnapshotThatIsBeingTakenOrImported) {
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    const auto runtime = MakeSimulatedRuntime(4, seed);
    SnapshotRegistry registry(4);
    Csn freed_before = Csn::kNone;
    Csn exported = Csn::kNone;
    Concurrently(*runtime, 4, [&](int worker) {
      SeededRandom random(seed + worker);
      for (int round = 0; round < 300; ++round) {
        if (worker == 0) {
          registry.RaiseNewest(Csn{Raw(registry.newest()) + 1});
          OpenSnapshots open;
          registry.Survey(Csn::kNone, open);
          freed_before = std::max(freed_before, open.oldest());
          continue;
        }
        const Snapshot snapshot =
            random.OneIn(2) ? registry.Take(0, worker) : registry.Import(exported, worker);
        if (!snapshot) continue;
        exported = snapshot.csn();
        SimulationPoint();
        ASSERT_GE(snapshot.csn(), freed_before) << "seed " << seed;
      }
    });
  }
}

}  // namespace
}  // namespace throngdb
