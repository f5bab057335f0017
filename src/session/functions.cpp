#include "session/functions.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "commands/objects/lookup.h"
#include "runtime/fibers/fiber.h"
#include "session/session.h"
#include "types/arrays/array.h"
#include "types/core/registry.h"
#include "types/time/interval.h"

namespace throngdb::inline session_layer {
namespace {

constexpr Value kVoid = Value::Int(0);

Session& SessionOf(const Call& call) { return call.context.Attached<Session>(); }

StatementContext& CallerOf(const Call& call) { return call.context.Attached<StatementContext>(); }

Value NameOf(const Call& call, Oid oid) {
  const Object* object = CallerOf(call).catalog().FindObject(oid);
  return object != nullptr ? call.Copy(object->name) : Value::Null();
}

Value Version(const Call& call) {
  return call.Copy(fmt::format("PostgreSQL {} on Linux, 64-bit",
                               *SessionOf(call).settings().Show("server_version")));
}

Value CurrentUser(const Call& call) { return NameOf(call, CallerOf(call).current_role()); }
Value SessionUser(const Call& call) { return NameOf(call, CallerOf(call).session_role()); }

Value CurrentDatabase(const Call& call) {
  return NameOf(call, CallerOf(call).catalog().database());
}

Value CurrentQuery(const Call& call) { return call.Copy(SessionOf(call).activity().text.Whole()); }

// A temporary schema that heads the path has to exist before it can be named.
const SearchPath& CompleteSearchPath(Session& session) {
  if (session.statement().search_path().creates_temporary &&
      session.statement().search_path().temporary == 0)
    ddl::CreationSchema(session.commands(), {}, /*temporary=*/true);
  return session.statement().search_path();
}

Value CurrentSchema(const Call& call) {
  const SearchPath& path = CompleteSearchPath(SessionOf(call));
  return path.named.empty() ? Value::Null() : NameOf(call, path.named.front());
}

Value CurrentSchemas(const Call& call) {
  const SearchPath& path = CompleteSearchPath(SessionOf(call));
  std::vector<Value> names;
  for (const Oid schema : call.Bool(0) ? path.schemas : path.named) {
    names.push_back(NameOf(call, schema));
  }
  return MakeArray(BuiltinType(oid::kName), names, call.arena());
}

Value TemporarySchema(const Call& call) {
  return Value::Int(CallerOf(call).catalog_session().temporary_schema());
}

Value CurrentSetting(const Call& call) {
  const std::optional<std::string> value = SessionOf(call).settings().Show(call.Bytes(0));
  if (value) return call.Copy(*value);
  if (call.size() > 1 && call.Bool(1)) return Value::Null();
  throw UnknownSetting(call.Bytes(0));
}

Value SetConfig(const Call& call) {
  if (call[0].is_null()) throw Error(sqlstate::kNullValueNotAllowed, "SET requires parameter name");
  Session& session = SessionOf(call);
  session.settings().Set(call.Bytes(0),
                         call[1].is_null() ? std::nullopt : std::optional(call.Bytes(1)),
                         call.Bool(2) ? SettingScope::kTransaction : SettingScope::kSession);
  return call.Copy(*session.settings().Show(call.Bytes(0)));
}

Value TriggerDepth(const Call& call) {
  return Value::Int(SessionOf(call).routines().trigger_depth() + CallerOf(call).action_depth());
}

Value BackendPid(const Call& call) { return Value::Int(CallerOf(call).pid()); }

bool Signal(const Call& call, Interrupt interrupt) {
  Session& session = SessionOf(call);
  const bool found =
      session.commands().signals().SignalBackend(static_cast<int32_t>(call.Int(0)), interrupt);
  if (!found) {
    session.output().SendNotice(
        NoticeLevel::kWarning,
        {sqlstate::kWarning.code,
         fmt::format("PID {} is not a PostgreSQL backend process", call.Int(0))});
  }
  CheckInterrupts();
  return found;
}

Value CancelBackend(const Call& call) { return Value::Bool(Signal(call, Interrupt::kCancel)); }

Value TerminateBackend(const Call& call) {
  const int64_t timeout_ms = call.Int(1);
  if (timeout_ms < 0) {
    throw Error(sqlstate::kNumericValueOutOfRange, "\"timeout\" must not be negative");
  }
  if (!Signal(call, Interrupt::kTerminate)) return Value::Bool(false);
  Session& session = SessionOf(call);
  const auto pid = static_cast<int32_t>(call.Int(0));
  const Instant start = MonotonicNow();
  while (timeout_ms > 0 && session.instance().backends().RoleOf(pid)) {
    if ((MonotonicNow() - start) / std::chrono::milliseconds(1) >= timeout_ms) {
      session.output().SendNotice(
          NoticeLevel::kWarning,
          {sqlstate::kWarning.code,
           fmt::format("backend with PID {} did not terminate within {} milliseconds", pid,
                       timeout_ms)});
      return Value::Bool(false);
    }
    SleepFor(std::chrono::milliseconds(1));
  }
  return Value::Bool(true);
}

Value SleepSeconds(const Call& call, double seconds) {
  constexpr double kLongestSeconds = 1e9;  // Longer would overflow the clock.
  if (seconds > 0) {
    const auto waiting = SessionOf(call).activity().Waiting(SessionWait::kSleep);
    SleepFor(std::chrono::ceil<Duration>(
        std::chrono::duration<double>(std::min(seconds, kLongestSeconds))));
  }
  return kVoid;
}

Value Sleep(const Call& call) { return SleepSeconds(call, call.Float(0)); }

Value SleepForInterval(const Call& call) {
  return SleepSeconds(call,
                      static_cast<double>(builtin::Interval::From(call[0]).total_micros()) / 1e6);
}

Value SleepUntil(const Call& call) {
  const auto now = static_cast<double>(TimestampNow());
  return SleepSeconds(call, (static_cast<double>(call.Int(0)) - now) / 1e6);
}

Value Notify(const Call& call) {
  const auto text = [&](size_t index) { return call[index].is_null() ? "" : call.Bytes(index); };
  SessionOf(call).notifications().Notify(text(0), text(1));
  return kVoid;
}

Value NotificationQueueUsage(const Call& call) {
  return Value::Float(SessionOf(call).instance().notifications().Usage());
}

class ChannelRows final : public RowSource {
 public:
  explicit ChannelRows(const std::set<std::string>& channels)
      : channels_(channels.begin(), channels.end()) {}

  bool Next(Context& /*context*/, std::span<Value> row) override {
    if (next_ == channels_.size()) return false;
    row[0] = Value::Bytes(channels_[next_++]);
    return true;
  }

 private:
  std::vector<std::string> channels_;
  size_t next_ = 0;
};

RowSource* ListeningChannels(const Call& call) {
  return call.arena().New<ChannelRows>(SessionOf(call).notifications().channels());
}

Value ExportSnapshot(const Call& call) {
  return call.Copy(SessionOf(call).block().ExportSnapshot());
}

Value TransactionId(const Call& call) {
  Transaction& transaction = CallerOf(call).transaction();
  transaction.AssignXid();
  return Value::Int(static_cast<int64_t>(transaction.ShownId()));
}

Value TransactionIdIfAssigned(const Call& call) {
  return CallerOf(call).transaction().xid() == Xid::kNone ? Value::Null() : TransactionId(call);
}

Value IsInRecovery(const Call& /*call*/) { return Value::Bool(false); }
Value IsJitAvailable(const Call& /*call*/) { return Value::Bool(false); }
Value StartTime(const Call& call) { return Value::Int(SessionOf(call).instance().start_time()); }

Value ConfigurationTime(const Call& call) {
  return Value::Int(SessionOf(call).instance().configuration_time());
}

Value ReloadConfiguration(const Call& call) {
  CallerOf(call).access().RequireSuperuser("reload the configuration");
  return Value::Bool(kill(getpid(), SIGHUP) == 0);
}

Value ResetStatements(const Call& call) {
  CallerOf(call).access().RequireSuperuser("reset statistics");
  SessionOf(call).instance().OnEachWorker([&](Instance::WorkerState& worker) {
    worker.statistics.ForgetStatements(call.Int(0), call.Int(1), call.Int(2));
  });
  return kVoid;
}

Value LogPosition(const Call& call) {
  const Csn newest = SessionOf(call).instance().store().newest_csn();
  return Value::Int(static_cast<int64_t>(Raw(newest)));
}

Value AddressOf(const Call& call, const std::string& host) {
  return host.empty() ? Value::Null() : BuiltinType(oid::kInet).Parse(host, call.context);
}

Value ClientAddress(const Call& call) {
  return AddressOf(call, SessionOf(call).route().client_host);
}
Value ServerAddress(const Call& call) {
  return AddressOf(call, SessionOf(call).route().server_host);
}

Value SystemUser(const Call& call) {
  const std::string& identity = SessionOf(call).route().system_user;
  return identity.empty() ? Value::Null() : call.Copy(identity);
}

Value ClientPort(const Call& call) {
  const Route& route = SessionOf(call).route();
  return route.client_host.empty() ? Value::Null() : Value::Int(route.client_port);
}

Value ServerPort(const Call& call) {
  const Session& session = SessionOf(call);
  if (session.route().client_host.empty()) return Value::Null();
  return Value::Int(session.instance().settings().Number("port"));
}

Value ClientEncoding(const Call& call) {
  return Value::Bytes(EncodingName(call.context.settings.client_encoding));
}

constexpr FunctionEntry kFunctions[] = {
    {"version() text stable", Version},
    {"current_user() name stable", CurrentUser},
    {"session_user() name stable", SessionUser},
    {"system_user() text stable", SystemUser},
    {"current_database() name stable", CurrentDatabase},
    {"current_query() text volatile", CurrentQuery},
    {"current_schema() name stable", CurrentSchema},
    {"current_schemas(bool) _name stable", CurrentSchemas},
    {"pg_my_temp_schema() oid stable", TemporarySchema},
    {"current_setting(text) text stable", CurrentSetting},
    {"current_setting(text, bool) text stable", CurrentSetting},
    {"set_config(text, text, bool) text volatile nonstrict", SetConfig},
    {"pg_backend_pid() int4 stable", BackendPid},
    {"pg_trigger_depth() int4 stable", TriggerDepth},
    {"pg_cancel_backend(int4) bool volatile", CancelBackend},
    {"pg_terminate_backend(pid int4, timeout int8 = 0) bool volatile", TerminateBackend},
    {"pg_sleep(float8) void volatile", Sleep},
    {"pg_sleep_for(interval) void volatile", SleepForInterval},
    {"pg_sleep_until(timestamptz) void volatile", SleepUntil},
    {"pg_notify(text, text) void volatile nonstrict", Notify},
    {"pg_notification_queue_usage() float8 volatile", NotificationQueueUsage},
    {"pg_listening_channels() setof text stable", ListeningChannels},
    {"pg_export_snapshot() text volatile", ExportSnapshot},
    {"txid_current() int8 stable", TransactionId},
    {"txid_current_if_assigned() int8 stable", TransactionIdIfAssigned},
    {"pg_current_xact_id() xid8 stable", TransactionId},
    {"pg_current_xact_id_if_assigned() xid8 stable", TransactionIdIfAssigned},
    {"pg_is_in_recovery() bool volatile", IsInRecovery},
    {"pg_jit_available() bool volatile", IsJitAvailable},
    {"pg_postmaster_start_time() timestamptz stable", StartTime},
    {"pg_conf_load_time() timestamptz stable", ConfigurationTime},
    {"pg_reload_conf() bool volatile", ReloadConfiguration},
    {"pg_stat_statements_reset(userid oid = 0, dbid oid = 0, queryid int8 = 0) void volatile",
     ResetStatements},
    {"pg_current_wal_lsn() pg_lsn volatile", LogPosition},
    {"inet_client_addr() inet stable", ClientAddress},
    {"inet_client_port() int4 stable", ClientPort},
    {"inet_server_addr() inet stable", ServerAddress},
    {"inet_server_port() int4 stable", ServerPort},
    {"pg_client_encoding() name stable", ClientEncoding},
};

}  // namespace

void RegisterSessionFunctions(Registry& registry) { registry.Add(kFunctions); }

}  // namespace throngdb::inline session_layer
