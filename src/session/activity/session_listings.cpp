#include "session/activity/session_listings.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>
#include <utility>

#include "executor/portal/portals.h"
#include "session/instance.h"
#include "session/settings/session_settings.h"
#include "session/statements/prepared_statements.h"
#include "session/transaction/transaction_block.h"
#include "transaction/locks/locker.h"

namespace throngdb::inline session_layer {
namespace {

using enum SettingDefinition::Flag;
using State = TransactionBlock::State;

// By SettingType.
constexpr std::string_view kTypeNames[] = {"bool", "integer", "real", "string", "enum"};

struct WaitEvent {
  std::string_view type;
  std::string_view name;
};

// By SessionWait.
constexpr WaitEvent kSessionWaits[] = {{},
                                       {"Client", "ClientRead"},
                                       {"Client", "ClientWrite"},
                                       {"IO", "WALSync"},
                                       {"Timeout", "PgSleep"}};

WaitEvent LockWait(LockClass awaited) {
  if (awaited == LockClass::kRowLock) return {"Lock", "transactionid"};
  return {"Lock", awaited == LockClass::kAdvisoryLock ? "advisory" : "relation"};
}

std::string_view IdleStateName(State state) {
  if (state == State::kIdle) return "idle";
  return state == State::kFailed ? "idle in transaction (aborted)" : "idle in transaction";
}

std::string_view ContextOf(const SettingDefinition& definition) {
  if (definition.Has(kInternal)) return "internal";
  if (definition.Has(kAtStart)) return "postmaster";
  if (definition.Has(kAtReload)) return "sighup";
  return definition.Has(kSuperuser) ? "superuser" : "user";
}

}  // namespace

SessionListings::SessionListings(const Parts& parts, Route route)
    : parts_(parts), route_(std::move(route)), start_time_(TimestampNow()) {}

std::vector<SettingRow> SessionListings::ListSettings() {
  const Settings& stored = parts_.settings.stored();
  std::vector<SettingRow> rows;
  for (const SettingDefinition& definition : SettingDefinitions()) {
    if (definition.Has(kIdentity) || !parts_.settings.MaySee(definition)) continue;
    SettingRow& row = rows.emplace_back();
    row.name = definition.name;
    row.setting = *parts_.settings.KeptValue(definition.name);
    row.unit = definition.unit;
    row.description = definition.description;
    row.context = ContextOf(definition);
    row.type = kTypeNames[Raw(definition.type)];
    row.boot_value = definition.initial;
    row.reset_value = definition.Has(kInternal) ? row.setting : stored.ResetValue(definition.name);
    const Settings::Origin origin = stored.server()->OriginOf(definition.name);
    row.awaits_restart = origin.awaits_restart;
    if (row.setting != row.reset_value) {
      row.source = "session";
    } else if (row.setting != stored.server()->Get(definition.name)) {
      row.source = "client";
    } else {
      row.source = origin.source;
    }
    if (definition.type == SettingType::kInteger || definition.type == SettingType::kReal) {
      row.minimum = std::to_string(definition.minimum);
      row.maximum = std::to_string(definition.maximum);
    }
    row.choices = absl::StrSplit(std::string(definition.choices), ',', absl::SkipEmpty());
  }
  return rows;
}

ActivityRow SessionListings::OwnActivity() const {
  const Activity& activity = parts_.activity;
  StatementContext& statement = parts_.statement;
  WaitEvent wait = kSessionWaits[Raw(activity.wait)];
  const bool idle = activity.awaits_request && activity.wait == SessionWait::kNone;
  if (idle) wait = kSessionWaits[Raw(SessionWait::kClientRead)];
  if (const auto awaited = statement.transaction().locker().awaited_class())
    wait = LockWait(*awaited);
  return {
      .pid = statement.pid(),
      .database = statement.catalog().database(),
      .role = activity.login_role,
      .application_name = std::string(parts_.settings.stored().Get("application_name")),
      .client_address = route_.client_host,
      .client_port = route_.client_port,
      .tls_version = route_.tls_version,
      .tls_cipher = route_.tls_cipher,
      .backend_start = start_time_,
      .transaction_start =
          statement.transaction().active() ? statement.context().transaction_time : 0,
      .query_start = statement.context().statement_time,
      .state_change = idle ? activity.idle_since : statement.context().statement_time,
      .wait_event_type = std::string(wait.type),
      .wait_event = std::string(wait.name),
      .state = std::string(idle ? IdleStateName(parts_.block.state()) : "active"),
      .xid = statement.transaction().ShownId(),
      .query = activity.text.shown(),
  };
}

std::vector<ActivityRow> SessionListings::ListActivity() {
  std::vector<ActivityRow> rows;
  parts_.instance.backends().ForEach(
      [&](const SessionListings& session) { rows.push_back(session.OwnActivity()); });
  std::ranges::sort(rows, {}, &ActivityRow::pid);
  return rows;
}

std::vector<PreparedStatementRow> SessionListings::ListPreparedStatements() {
  std::vector<PreparedStatementRow> rows;
  for (const PreparedStatement* statement : parts_.prepared.ListNamed()) {
    const std::span<const Oid> types = statement->parameter_types();
    rows.push_back({statement->name,
                    statement->query->script->text,
                    statement->prepare_time,
                    {types.begin(), types.end()},
                    statement->from_sql});
  }
  std::ranges::sort(rows, {}, &PreparedStatementRow::prepare_time);
  return rows;
}

std::vector<CursorRow> SessionListings::ListCursors() {
  std::vector<CursorRow> rows;
  for (const auto& [name, portal] : parts_.portals.named()) {
    rows.push_back({name, portal.query->script->text, portal.cursor.hold, portal.cursor.binary,
                    portal.cursor.scroll, portal.creation_time});
  }
  return rows;
}

std::vector<StatementTally> SessionListings::ListStatements() {
  std::map<WorkStatistics::Key, StatementTally> totals;
  parts_.instance.OnEachWorker(
      [&](Instance::WorkerState& worker) { worker.statistics.AddTo(totals); });
  std::vector<StatementTally> rows;
  for (auto& [key, row] : totals) rows.push_back(std::move(row));
  return rows;
}

WorkCounts SessionListings::CountWork() { return parts_.instance.CountWork(); }

}  // namespace throngdb::inline session_layer
