// Each line is a request to one session of a new instance. A line that starts with `?` goes through
// the extended protocol. Errors are fine unless they are internal, and the session must go on.
#include <algorithm>
#include <chrono>

#include "base/check.h"
#include "fuzz/rig.h"
#include "runtime/fibers/timer.h"

namespace throngdb {
namespace {

constexpr auto kLongestRequest = std::chrono::milliseconds(200);

// Its owner is no superuser, and so cannot reach the machine's files.
SimulatedDisk* MakeShop(Runtime& runtime) {
  SimulatedDisk* disk = SimulatedDisk::Make(1).release();
  const auto rig = std::make_unique<FuzzSession>(runtime, *disk);
  THRONG_CHECK(rig->Run(
      "create role guest login; alter database postgres owner to guest;"
      "grant all on schema public to guest; set role guest;"
      "create table t (id int primary key, n numeric, s text, a int[], j jsonb);"
      "create table u (id serial, t int references t on delete cascade, at timestamptz);"
      "insert into t select g, g / 3.0, 'é' || g, array[g, null], jsonb_build_object('k', g)"
      "  from generate_series(1, 20) g;"
      "insert into u (t, at) select id, '2020-03-08' from t where id % 3 = 0;"
      "create view v as select t.id, s, at from t left join u on u.t = t.id"));
  rig->Close();
  return disk;
}

void RunExtended(FuzzSession& rig, std::string_view sql) {
  Session& session = *rig.session;
  session.extended().Parse({}, sql, {});
  session.extended().DescribeStatement({});
  const auto next = [](bool /*binary*/) { return std::optional<std::string_view>("1"); };
  session.extended().Bind({.parameter_count = rig.client.parameter_count, .next_parameter = next});
  session.extended().Execute({}, 0);
  session.cycle().Sync();
}

// False if it fails.
bool Request(FuzzSession& rig, std::string_view line) {
  Session& session = *rig.session;
  Timer limit([&] { rig.client.interrupts().Raise(Interrupt::kCancel); });
  limit.Start(kLongestRequest);
  bool succeeded = true;
  try {
    ValidateUtf8(line);
    line.starts_with('?') ? RunExtended(rig, line.substr(1)) : session.simple().Run(line);
  } catch (const Error& error) {
    // PL/pgSQL can raise any SQLSTATE.
    if (error.Is(sqlstate::kInternalError) &&
        error.diagnostic().context.find("RAISE") == std::string::npos)
      Panic(error.what());
    session.cycle().Fail(error.diagnostic());
    succeeded = false;
  }
  session.cycle().FinishRequest();
  return succeeded;
}

void Fuzz(std::string_view input) {
  static Runtime* const kRuntime = MakeThreadedRuntime({}).release();
  kRuntime->RunOn(0, [&] {
    static SimulatedDisk* const kShop = MakeShop(*kRuntime);
    const std::unique_ptr<SimulatedDisk> disk = kShop->Clone();
    const auto rig = std::make_unique<FuzzSession>(*kRuntime, *disk, "guest");
    const InterruptScope interruptible(&rig->client.interrupts());
    while (!input.empty()) {
      const std::string_view line = input.substr(0, input.find('\n'));
      input.remove_prefix(std::min(input.size(), line.size() + 1));
      Request(*rig, line);
    }
    const DeferInterrupts no_time_limit;
    THRONG_CHECK(Request(*rig, "rollback") && Request(*rig, "select 1"));
    rig->Close();
  });
}

}  // namespace

}  // namespace throngdb

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  throngdb::Fuzz(throngdb::InputOf(data, size));
  return 0;
}
