// A store on the simulated disk, and a context in which statements run on it without a session.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "catalog/extension_set.h"
#include "compiler/compiler.h"
#include "executor/execution.h"
#include "executor/frame.h"
#include "executor/statement_context.h"
#include "planner/statistics/table_statistics.h"
#include "runtime/runtime.h"
#include "runtime/simulation/simulated_disk.h"
#include "table/table_store.h"
#include "types/core/registry.h"

namespace throngdb {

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

inline TableStoreOptions SmallStore() {
  TableStoreOptions options;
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

  TableStore store;
  Catalog catalog{store, ExtensionSet::None(), {}, {.collate = "C", .ctype = "C"}};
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

inline void WithBench(FunctionRef<void(Bench&)> test) {
  const auto disk = SimulatedDisk::Make(1);
  const auto runtime = MakeSimulatedRuntime(1, 1);
  runtime->RunOn(0, [&] {
    const auto bench = std::make_unique<Bench>(*runtime, *disk);
    test(*bench);
    bench->transaction.Rollback();
    bench->catalog_session.EndTransaction();
  });
}

}  // namespace throngdb
