#include "session/session.h"

#include <gtest/gtest.h>

#include "check/consistency.h"
#include "runtime/runtime.h"
#include "runtime/simulation/simulated_disk.h"
#include "session/protocol/absent_client.h"
#include "table/cursor.h"

namespace throngdb {
namespace {

// Notes the first column of the latest row, and the shape that stands for its plan.
class RecordingClient final : public AbsentClient {
 public:
  void SendRow(const RowShape& shape, Formats /*formats*/, std::span<const Value> row) override {
    last_shape = &shape;
    last_number = row[0].AsInt();
  }

  const RowShape* last_shape = nullptr;
  int64_t last_number = 0;
};

struct TestSession {
  explicit TestSession(Instance& instance)
      : session(instance, client, {.user = "postgres", .database = "postgres"}) {
    session.cycle().FinishRequest();
  }

  void Run(std::string_view sql) {
    session.simple().Run(sql);
    session.cycle().FinishRequest();
  }

  RecordingClient client;
  Session session;
};

// In a simulation the log is flushed only while the test waits, so what is durable is certain.
void WithInstance(FunctionRef<void(Instance&)> test) {
  const auto disk = SimulatedDisk::Make(1);
  const auto runtime = MakeSimulatedRuntime(1, 1);
  runtime->RunOn(0, [&] {
    Settings settings;
    for (const auto& [name, value] : {std::pair{"data_directory", "/data"},
                                      {"shared_buffers", "8MB"},
                                      {"wal_buffers", "1MB"},
                                      {"wal_segment_size", "1MB"},
                                      {"wal_writer_delay", "10s"}}) {
      settings.Set(name, value, SettingScope::kDefault);
    }
    const auto instance = std::make_unique<Instance>(*runtime, *disk, std::move(settings));
    {
      TestSession setup(*instance);
      setup.Run("create table t (id int primary key, n int); insert into t values (1, 0), (2, 7)");
      setup.session.output().AwaitDurable();
    }
    test(*instance);
    instance->Close();
  });
}

TEST(Session, OnlyABareTagInsideATransactionMayOutrunTheLog) {
  for (const char* sql : {"select n from t where id = 1", "select 1 from t where n < 0 and id = 1",
                          "update t set n = 5 where id = 1 returning n", "commit", "rollback"}) {
    WithInstance([&](Instance& instance) {
      TestSession writer(instance);
      TestSession reader(instance);
      writer.Run("set synchronous_commit = off; update t set n = 1 where id = 1");
      const Csn written = writer.session.statement().transaction().dependency();
      EXPECT_LT(writer.session.output().revealed(), written);

      reader.Run("begin; update t set n = n + 1 where id = 1");
      EXPECT_LT(reader.session.output().revealed(), written);
      reader.Run(sql);
      EXPECT_GE(reader.session.output().revealed(), written) << sql;
      reader.session.output().AwaitDurable();
      EXPECT_TRUE(instance.store().IsDurable(written));
    });
  }
}

TEST(Session, AnErrorWaitsForTheCommitThatCausedIt) {
  WithInstance([](Instance& instance) {
    TestSession writer(instance);
    TestSession loser(instance);
    writer.Run("begin; set local synchronous_commit = off; insert into t values (3, 0); commit");
    const Csn written = writer.session.statement().transaction().dependency();
    EXPECT_LT(writer.session.output().revealed(), written);
    EXPECT_THROW(loser.Run("begin; insert into t values (3, 0)"), Error);
    loser.session.cycle().Recover();
    EXPECT_GE(loser.session.output().revealed(), written);
  });
}

TEST(Session, QueriesThatDifferInLiteralsShareAPlan) {
  WithInstance([](Instance& instance) {
    TestSession first(instance);
    TestSession second(instance);
    first.Run("select n from t where id = 1");
    second.Run("select n from t where id = 2");
    EXPECT_EQ(second.client.last_number, 7);
    LiteralLifter lifter;
    ASSERT_TRUE(lifter.Lift("select n from t where id = 3"));
    const auto pattern = instance.worker_state().plans.by_pattern().Find(lifter.key());
    ASSERT_NE(pattern, nullptr);
    ASSERT_EQ(pattern->plans.size(), 1);
    EXPECT_EQ(pattern->plans[0]->runs, 1);
    EXPECT_EQ(second.client.last_shape, &pattern->plans[0]->shape);
  });
}

TEST(Consistency, ARowThatItsIndexLacksIsFound) {
  WithInstance([](Instance& instance) {
    EXPECT_TRUE(FindDamage(instance).empty());
    {
      TestSession vandal(instance);
      vandal.Run("begin");
      Session& session = vandal.session;
      const Table& table =
          *session.statement().catalog().FindRelation(kPublicSchema, "t")->As<Table>();
      const Value row[] = {Value::Int(3), Value::Int(0)};
      InsertRow(session.statement().transaction(), session.statement().transaction().BeginCommand(),
                {table.file, table.widths}, row, {});
      vandal.Run("commit");
    }
    const std::vector<std::string> faults = FindDamage(instance);
    ASSERT_EQ(faults.size(), 1);
    EXPECT_TRUE(faults[0].starts_with("index \"public.t_pkey\"")) << faults[0];
    EXPECT_TRUE(faults[0].ends_with("2 of 3 entries")) << faults[0];
  });
}

TEST(QueryCache, TheLeastRecentlyUsedGoWhenItIsFull) {
  QueryCache cache;
  const std::string text(50'000, ' ');
  for (int i = 0; i < 1000; ++i) {
    cache.Insert(std::to_string(i),
                 std::make_shared<Query>(std::make_shared<Script>(text), nullptr));
    ASSERT_NE(cache.Find("0"), nullptr);
  }
  EXPECT_EQ(cache.Find("1"), nullptr);
  EXPECT_NE(cache.Find("999"), nullptr);
}

}  // namespace
}  // namespace throngdb
