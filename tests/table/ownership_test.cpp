// What belongs to one worker stops the process when another uses it.
#include <gtest/gtest.h>

#include "runtime/runtime.h"
#include "runtime/simulation/simulated_disk.h"
#include "table/shared_state.h"

namespace throngdb {
namespace {

class OwnershipDeathTest : public testing::Test {
 protected:
  OwnershipDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  // Begins a transaction with an id and a snapshot on one worker, and runs `use` on another.
  static void UseElsewhere(FunctionRef<void(Transaction&, Snapshot&)> use) {
    const auto runtime = MakeSimulatedRuntime(2, 1);
    const auto disk = SimulatedDisk::Make(1);
    runtime->RunOn(0, [&] {
      TableStore store(
          *runtime, *disk,
          {.storage = {
               .data_directory = "data", .memory_bytes = 1 << 20, .log_segment_bytes = 256 << 10}});
      Transaction transaction(store, 1);
      transaction.Begin({});
      transaction.AssignXid();
      Snapshot snapshot = transaction.BeginCommand();
      runtime->RunOn(1, [&] { use(transaction, snapshot); });
    });
  }
};

TEST_F(OwnershipDeathTest, Transaction) {
  EXPECT_DEATH(UseElsewhere([](Transaction& own, Snapshot&) { own.BeginCommand(); }), "owner");
  EXPECT_DEATH(UseElsewhere([](Transaction& own, Snapshot&) { own.Commit(); }), "owner");
}

TEST_F(OwnershipDeathTest, Snapshot) {
  EXPECT_DEATH(UseElsewhere([](Transaction&, Snapshot& own) { own = {}; }), "owner");
}

TEST_F(OwnershipDeathTest, EntryOfTheCommitLog) {
  const auto abort = [](Transaction& own, Snapshot&) {
    own.state().shared.commit_log.Set(own.xid(), Outcome::Aborted());
  };
  EXPECT_DEATH(UseElsewhere(abort), "owner");
}

}  // namespace
}  // namespace throngdb
