#include "session/simulation/sql_simulator.h"

#include <algorithm>
#include <chrono>

#include "base/check.h"
#include "runtime/concurrently.h"
#include "runtime/fibers/timer.h"
#include "session/simulation/inspection.h"
#include "table/simulation/tables.h"

namespace throngdb::simulation {
namespace {

constexpr int kTransactionsPerLife = 16;
constexpr uint64_t kOperationsOfFirstStart = 100;
constexpr uint64_t kMostValuesDrawn = 500'000;

std::string SuffixOf(int client) { return fmt::format("of{}", client); }

std::string Contrast(const Facts& expected, const Facts& found) {
  std::string difference;
  for (const std::string& fact : expected) {
    if (!found.contains(fact)) difference += "\n  missing: " + fact;
  }
  for (const std::string& fact : found) {
    if (!expected.contains(fact)) difference += "\n  unexpected: " + fact;
  }
  return difference;
}

}  // namespace

SqlSimulator::SqlSimulator(uint64_t seed, bool trace)
    : trace_(trace),
      random_(seed),
      runtime_(MakeSimulatedRuntime(1 + random_.Below(3), random_.Next())),
      disk_(SimulatedDisk::Make(random_.Next())) {
  for (int client = 0, count = 1 + random_.Below(3); client < count; ++client) {
    clients_.emplace_back(SuffixOf(client), random_.Next());
    promise_.states.emplace_back(1);
  }
}

void SqlSimulator::Run(int lives) {
  runtime_->RunOn(0, [&] {
    Timer watchdog([] { Panic("the simulation is stuck: a life has not ended"); });
    Prepare();
    for (int life = 0; life < lives; ++life) {
      if (trace_) fmt::print(stderr, "life {}\n", life);
      watchdog.Start(std::chrono::minutes(5));
      Live();
    }
  });
}

Settings SqlSimulator::ChooseSettings() {
  Settings settings;
  settings.Set("data_directory", "/data", SettingScope::kDefault);
  const auto set = [&](const char* name, uint64_t least, uint64_t choices, const char* unit) {
    settings.Set(name, std::to_string(least << random_.Below(choices)) + unit,
                 SettingScope::kDefault);
  };
  set("shared_buffers", 1024, 2, "kB");
  set("wal_buffers", 256, 2, "kB");
  set("wal_segment_size", 256, 1, "kB");
  set("max_wal_size", 128, 5, "kB");
  set("checkpoint_timeout", 20, 8, "ms");
  set("snapshot_patience", 1, 6, "ms");
  set("background_rollback_size", 1, 8, "kB");
  return settings;
}

void SqlSimulator::ScheduleCrash(uint64_t most_operations) {
  stage_ = Stage::kStarting;
  operations_until_crash_ = 1 + random_.Below(most_operations);
  disk_->SetFaultHook([this](DiskOperation operation, const std::string& /*path*/) {
    if (operation != DiskOperation::kRead && !image_ && --operations_until_crash_ == 0) Crash();
    return false;
  });
}

void SqlSimulator::Prepare() {
  // The first start, which makes the catalog, is interrupted too.
  for (int tries = 0; tries < 2; ++tries) {
    ScheduleCrash(kOperationsOfFirstStart);
    std::make_unique<Instance>(*runtime_, *disk_, ChooseSettings())->Close();
    if (image_) disk_ = std::move(image_);
  }
  disk_->SetFaultHook(nullptr);
  const auto instance = std::make_unique<Instance>(*runtime_, *disk_, ChooseSettings());
  SqlConnection(*instance, "postgres", trace_).Run("create sequence shared");
  SqlConnection(*instance, "template1", trace_)
      .Run("create table seed (id serial primary key); insert into seed default values");
  instance->Close();
}

// A crash only takes an image of the disk, for the next life. This one runs to an orderly end.
void SqlSimulator::Live() {
  ScheduleCrash(uint64_t{64} << random_.Below(6));
  {
    const auto instance = std::make_unique<Instance>(*runtime_, *disk_, ChooseSettings());
    CheckAgainstPromise(*instance);
    if (random_.OneIn(2)) CheckFolder(*instance);
    RunClients(*instance);
    if (random_.OneIn(4)) CheckFolder(*instance);
    if (!image_ && random_.OneIn(2)) Crash();
    stage_ = Stage::kClosing;
    if (!image_) instance->Close();
  }
  if (!image_) return;
  disk_ = std::move(image_);
  promise_ = std::move(promise_of_image_);
}

void SqlSimulator::Crash() {
  const bool power_loss = !random_.OneIn(4);
  if (trace_) fmt::print(stderr, "{}\n", power_loss ? "power loss" : "killed");
  image_ = power_loss ? disk_->Crash() : disk_->Clone();
  ++crashes_;
  promise_of_image_ = promise_;
  promise_of_image_.may_lose_unlogged = true;
  if (stage_ == Stage::kServing) promise_of_image_.may_keep_unlogged = false;
}

void SqlSimulator::CheckAgainstPromise(Instance& instance) {
  SqlConnection connection(instance, "postgres", /*trace=*/false);
  Require(connection.Number("select count(*) from pg_class where relpersistence = 't'") == 0,
          "a temporary table has outlived its session");
  DropUnfinishedIndexes(connection);
  std::vector<std::vector<SchemaModel>> states;
  for (int client = 0; client < std::ssize(clients_); ++client) {
    const SchemaModel model = FindState(client, Inspect(connection, SuffixOf(client)));
    DrawFromAll(connection, model);
    for (const std::string& database : model.databases) {
      SqlConnection copy(instance, database, /*trace=*/false);
      Require(copy.Number("select sum(id) from seed where id < nextval('seed_id_seq')") == 1,
              "database {} is not a copy of its template", database);
    }
    states.push_back({model});
  }
  promise_.states = std::move(states);
  promise_.may_keep_unlogged = true;
  promise_.may_lose_unlogged = false;
  stage_ = Stage::kServing;
}

SchemaModel SqlSimulator::FindState(int client, const Facts& found) const {
  std::string closest;
  for (SchemaModel state : promise_.states[client]) {
    for (const bool is_emptied : {false, true}) {
      if (!(is_emptied ? promise_.may_lose_unlogged : promise_.may_keep_unlogged)) continue;
      if (is_emptied) state.EmptyUnloggedTables();
      const std::string difference = Contrast(state.Describe(), found);
      if (difference.empty()) return state;
      if (closest.empty() || difference.size() < closest.size()) closest = difference;
    }
  }
  throw Mismatch(fmt::format("client {} never committed this; the closest is{}", client, closest));
}

void SqlSimulator::Draw(SqlConnection& connection, const std::string& expression, uint64_t start) {
  const uint64_t before = promise_.highest[{expression, start}];
  const uint64_t value = connection.Number(expression);
  Require(value > before, "{} gave {} after {}", expression, value, before);
  Require(start == 0 || (value >= start && value < start + kMostValuesDrawn),
          "{} gave {}, though it starts at {}", expression, value, start);
  uint64_t& highest = promise_.highest[{expression, start}];
  highest = std::max(highest, value);
}

void SqlSimulator::DrawFromAll(SqlConnection& connection, const SchemaModel& model) {
  Draw(connection, "pg_current_xact_id()", 0);
  Draw(connection, "nextval('shared')", 0);
  for (const auto& [name, start] : model.sequences)
    Draw(connection, fmt::format("nextval('{}')", name), start);
}

void SqlSimulator::RunClients(Instance& instance) {
  std::string mismatch;
  Concurrently(*runtime_, clients_.size(), [&](int client) {
    try {
      SqlConnection connection(instance, "postgres", trace_);
      for (int i = 0; i < kTransactionsPerLife && !image_ && mismatch.empty(); ++i)
        RunTransaction(connection, client);
      // So that a clean stop has nothing to choose from.
      std::vector<SchemaModel>& states = promise_.states[client];
      instance.store().WaitDurable(instance.store().newest_csn());
      states.erase(states.begin(), states.end() - 1);
    } catch (const Mismatch& failure) {
      if (mismatch.empty()) mismatch = fmt::format("client {}: {}", client, failure.what());
    }
  });
  if (!mismatch.empty()) throw Mismatch(mismatch);
}

void SqlSimulator::RunTransaction(SqlConnection& connection, int client) {
  RandomDdl& ddl = clients_[client];
  std::vector<SchemaModel>& states = promise_.states[client];
  SchemaModel model = states.back();
  std::string last = "commit";
  bool is_acknowledged = true;
  if (random_.OneIn(4)) {
    last = ddl.Alone(model, *disk_);
  } else {
    connection.Run("begin");
    // Values stay drawn, even if the transaction rolls back.
    if (random_.OneIn(3)) DrawFromAll(connection, model);
    for (uint64_t steps = 1 + random_.Below(5); steps > 0; --steps) {
      if (random_.OneIn(6)) {
        SchemaModel undone = model;
        connection.Run(fmt::format("savepoint s; {}; rollback to s", ddl.InTransaction(undone)));
      } else {
        connection.Run(ddl.InTransaction(model));
      }
    }
    if (random_.OneIn(6)) {
      connection.Run("rollback");
      return;
    }
    is_acknowledged = !random_.OneIn(5);
    if (!is_acknowledged) connection.Run("set local synchronous_commit = off");
  }
  // A transaction that changes nothing need not wait for those before it.
  is_acknowledged = is_acknowledged && model.Describe() != states.back().Describe();
  states.push_back(std::move(model));
  connection.Run(last);
  if (is_acknowledged) states.erase(states.begin(), states.end() - 1);
}

}  // namespace throngdb::simulation
