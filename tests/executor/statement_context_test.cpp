// Statements run in a context that no session has made.
#include "executor/statement_context.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "executor/bench.h"

namespace throngdb {
namespace {

TEST(StatementContext, WritesAndReadsATable) {
  WithBench([](Bench& bench) {
    bench.Run("insert into t values (3), (1), (2)");
    bench.Run("update t set n = n * 10 where n > 1");
    EXPECT_EQ(bench.Run("select n from t order by n"), (Numbers{1, 20, 30}));
  });
}

TEST(StatementContext, CallsTheRoutinesThatItWasGiven) {
  WithBench([](Bench& bench) {
    Trigger trigger;
    trigger.table = bench.table;
    trigger.function = bench.function;
    trigger.events = Raw(TriggerEvent::kInsert);
    bench.Create("noted", std::move(trigger));

    EXPECT_EQ(bench.Run("insert into t values (twice(21)) returning n"), Numbers{42});
    EXPECT_EQ(bench.routines.fired, std::vector<std::string>{"noted"});
    bench.settings.is_replication_role_replica = true;
    bench.Run("insert into t values (1)");
    EXPECT_EQ(bench.routines.fired.size(), 1);
  });
}

TEST(StatementContext, SendsNoticesToItsSink) {
  WithBench([](Bench& bench) {
    bench.Run("select pg_advisory_unlock(7)");
    EXPECT_EQ(bench.notices.messages,
              std::vector<std::string>{"you don't own a lock of type ExclusiveLock"});
  });
}

TEST(StatementContext, SpillsWithinItsMemoryAndItsQuota) {
  WithBench([](Bench& bench) {
    const char* sort = "select g from generate_series(1, 20000) g order by -g offset 19999";
    EXPECT_EQ(bench.Run(sort), Numbers{1});
    bench.statement.spill_quota().limit_bytes = 1024;
    EXPECT_EQ(bench.StateOfFailure(sort), "53400");
    bench.settings.work_memory_bytes = 64 << 20;
    EXPECT_EQ(bench.Run(sort), Numbers{1});
  });
}

TEST(StatementContext, NamesAndPrivilegesFollowTheCurrentRole) {
  WithBench([](Bench& bench) {
    const Oid guest = bench.Create("guest", Role(), /*schema=*/0);
    const uint64_t serial = bench.statement.naming_serial();
    {
      const ActingAs acting(bench.statement, guest);
      EXPECT_GT(bench.statement.naming_serial(), serial);
      EXPECT_EQ(bench.StateOfFailure("select n from t"), "42501");
    }
    EXPECT_EQ(bench.Run("select count(*) from t"), Numbers{0});
    bench.settings.search_path.clear();
    bench.statement.ForgetSearchPath();
    EXPECT_EQ(bench.StateOfFailure("select n from t"), "42P01");
  });
}

TEST(StatementContext, RefusesWhatOnlyASessionCanDo) {
  WithBench([](Bench& bench) { EXPECT_EQ(bench.StateOfFailure("select 't'::regclass"), "0A000"); });
}

}  // namespace
}  // namespace throngdb
