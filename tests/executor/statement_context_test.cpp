// Statements run in a context that no session has made.
#include "executor/statement_context.h"

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "executor/execution.h"
#include "executor/frame.h"
#include "planner/statistics/table_statistics.h"
#include "runtime/runtime.h"
#include "runtime/simulation/simulated_disk.h"
#include "table/store.h"
#include "types/core/registry.h"

namespace throngdb {
namespace {

using Numbers = std::vector<int64_t>;

// Every function doubles its argument, and every trigger notes its name.
struct StandInRoutines final : RoutineCaller {
  Value CallRoutine(const Call& call) override { return Value::Int(2 * call.Int(0)); }
  RowSource* CallSetRoutine(const Call& /*call*/) override { throw Unsupported("sets"); }
  Value FireTrigger(const TriggerCall& call) override {
    fired.push_back(call.trigger.name);
    return call.new_row;
  }

  std::vector<std::string> fired;
};

struct KeptNotices final : NoticeSink {
  void SendNotice(NoticeLevel /*level*/, const Diagnostic& notice) override {
    messages.push_back(notice.message);
  }

  std::vector<std::string> messages;
};

StoreOptions SmallStore() {
  StoreOptions options;
  options.storage.data_directory = "/data";
  options.storage.memory_bytes = 8 << 20;
  options.storage.log_buffer_bytes = options.storage.log_segment_bytes = 1 << 20;
  return options;
}

// An open transaction, which has made the table t (n int4) and the function twice(int4).
struct Bench {
  Bench(Runtime& runtime, Disk& disk) : store(runtime, disk, SmallStore()) {
    RegisterExecutorFunctions(registry);
    catalog_session.Connect("postgres");
    statement.SetRoles(kBootstrapRole, kBootstrapRole);
    transaction.Begin();

    Table t;
    t.file = store.CreateFile(transaction, FileKind::kHeap, Persistence::kLogged);
    t.columns.push_back({.name = "n", .type = oid::kInt4, .width = BuiltinType(oid::kInt4).width});
    table = Create("t", std::move(t));
    Routine twice;
    twice.parameters.push_back({.type = oid::kInt4});
    twice.result = oid::kInt4;
    function = Create("twice", std::move(twice));
  }

  template <typename T>
  Oid Create(std::string_view name, T object, Oid schema = kPublicSchema) {
    object.name = name;
    object.schema = schema;
    object.owner = kBootstrapRole;
    return catalog_session.Create(std::move(object)).oid;
  }

  // The first column of each row.
  Numbers Run(std::string_view sql) {
    const std::unique_ptr<Plan> plan = PlanSql(statement, sql);
    Arena arena;
    const ArenaScope scope(statement.context(), arena);
    Execution execution(statement, *plan, {}, transaction.BeginCommand(), arena);
    Numbers numbers;
    while (execution.Next()) numbers.push_back(execution.row()[0].AsInt());
    return numbers;
  }

  std::string StateOfFailure(std::string_view sql) {
    try {
      Run(sql);
    } catch (const Error& error) {
      return error.diagnostic().sqlstate;
    }
    return "none";
  }

  Store store;
  Catalog catalog{store, {}, {.collate = "C", .ctype = "C"}};
  Registry registry;
  TableStatistics statistics{store};
  Transaction transaction{store, 1};
  CatalogSession catalog_session{catalog, transaction, 1};
  StatementSettings settings{.search_path = {"public"}, .work_memory_bytes = 64 << 10};
  StandInRoutines routines;
  KeptNotices notices;
  StatementContext statement{{catalog_session, registry, statistics, settings, routines, notices}};
  Oid table = 0;
  Oid function = 0;
};

void WithBench(FunctionRef<void(Bench&)> test) {
  const auto disk = SimulatedDisk::Make(1);
  const auto runtime = MakeSimulatedRuntime(1, 1);
  runtime->RunOn(0, [&] {
    const auto bench = std::make_unique<Bench>(*runtime, *disk);
    test(*bench);
    bench->transaction.Rollback();
    bench->catalog_session.EndTransaction();
  });
}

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
