// The rows of the system views that describe sessions.
#include <absl/strings/str_split.h>

#include <algorithm>

#include "session/session.h"
#include "transaction/locks/locker.h"

namespace throngdb {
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

std::vector<SettingRow> Session::ListSettings() {
  std::vector<SettingRow> rows;
  for (const SettingDefinition& definition : SettingDefinitions()) {
    if (definition.Has(kIdentity) || !MaySee(definition)) continue;
    SettingRow& row = rows.emplace_back();
    row.name = definition.name;
    row.setting = *KeptSetting(definition.name);
    row.unit = definition.unit;
    row.description = definition.description;
    row.context = ContextOf(definition);
    row.type = kTypeNames[Raw(definition.type)];
    row.boot_value = definition.initial;
    row.reset_value = own_settings.ResetValue(definition.name);
    const Settings::Origin origin = own_settings.server()->OriginOf(definition.name);
    row.awaits_restart = origin.awaits_restart;
    if (row.setting != row.reset_value) {
      row.source = "session";
    } else if (row.setting != own_settings.server()->Get(definition.name)) {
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

ActivityRow Session::Activity() {
  WaitEvent wait = kSessionWaits[Raw(wait_)];
  const bool idle = awaits_request_ && wait_ == SessionWait::kNone;
  if (idle) wait = kSessionWaits[Raw(SessionWait::kClientRead)];
  if (const auto awaited = own_transaction.locker().awaited_class()) wait = LockWait(*awaited);
  return {
      .pid = own_pid,
      .database = catalog().database(),
      .role = login_role_,
      .application_name = std::string(own_settings.Get("application_name")),
      .client_address = route_.client_host,
      .client_port = route_.client_port,
      .tls_version = route_.tls_version,
      .tls_cipher = route_.tls_cipher,
      .backend_start = start_time_,
      .transaction_start = own_transaction.active() ? context().transaction_time : 0,
      .query_start = context().statement_time,
      .state_change = idle ? idle_since_ : context().statement_time,
      .wait_event_type = std::string(wait.type),
      .wait_event = std::string(wait.name),
      .state = std::string(idle ? IdleStateName(block_.state()) : "active"),
      .xid = own_transaction.ShownId(),
      .query = activity_,
  };
}

std::vector<ActivityRow> Session::ListActivity() {
  std::vector<ActivityRow> rows;
  instance_.backends().ForEach([&](Session& session) { rows.push_back(session.Activity()); });
  std::ranges::sort(rows, {}, &ActivityRow::pid);
  return rows;
}

std::vector<PreparedStatementRow> Session::ListPreparedStatements() {
  std::vector<PreparedStatementRow> rows;
  for (const PreparedStatement* statement : prepared_.ListNamed()) {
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

std::vector<CursorRow> Session::ListCursors() {
  std::vector<CursorRow> rows;
  for (const auto& [name, portal] : portals_.named()) {
    rows.push_back({name, portal.query->script->text, portal.cursor.hold, portal.cursor.binary,
                    portal.cursor.scroll, portal.creation_time});
  }
  return rows;
}

}  // namespace throngdb
