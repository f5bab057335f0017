// pg_catalog and information_schema: their relations and their functions.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/object.h"
#include "executor/portal/statement_tally.h"
#include "executor/statement_context.h"

namespace throngdb::inline system_layer {

// In these rows an empty string, a zero oid and a zero time are shown as null. Times are
// timestamptz values.
struct SettingRow {
  std::string name;
  std::string setting;
  std::string unit;
  std::string description;
  std::string context;  // Who may set it: "user", "postmaster" and so on.
  std::string type;     // "bool", "integer", "real", "string" or "enum".
  std::string source;   // "default", "session" and so on.
  std::string minimum;
  std::string maximum;
  std::vector<std::string> choices;
  std::string boot_value;
  std::string reset_value;
  bool awaits_restart = false;
};

struct ActivityRow {
  int32_t pid = 0;
  Oid database = 0;
  Oid role = 0;
  std::string application_name;
  std::string client_address;
  int32_t client_port = -1;
  std::string tls_version;
  std::string tls_cipher;
  int64_t backend_start = 0;
  int64_t transaction_start = 0;
  int64_t query_start = 0;
  int64_t state_change = 0;
  std::string wait_event_type;
  std::string wait_event;
  std::string state;
  uint64_t xid = 0;
  std::string query;
};

struct PreparedStatementRow {
  std::string name;
  std::string statement;
  int64_t prepare_time = 0;
  std::vector<Oid> parameter_types;
  bool from_sql = false;
};

struct CursorRow {
  std::string name;
  std::string statement;
  bool holdable = false;
  bool binary = false;
  bool scrollable = false;
  int64_t creation_time = 0;
};

struct TransactionCounts {
  uint64_t commits = 0;
  uint64_t rollbacks = 0;
};

// What sessions have done since the server started.
struct WorkCounts {
  static constexpr size_t kLatencyBuckets = 28;

  // Element i counts the statements that took less than 2^i microseconds, and belong to no earlier
  // one. The last has no bound.
  std::array<uint64_t, kLatencyBuckets> latencies{};
  uint64_t statement_micros = 0;
  uint64_t errors = 0;
  std::map<Oid, TransactionCounts> transactions;  // By database.
};

// Where the views of settings, sessions and statistics get their rows. Whoever lets a statement
// read them attaches one to its Context.
class ActivitySources {
 public:
  // Of the reading session.
  virtual std::vector<SettingRow> ListSettings() = 0;
  virtual std::vector<PreparedStatementRow> ListPreparedStatements() = 0;
  virtual std::vector<CursorRow> ListCursors() = 0;
  // Of the whole server.
  virtual std::vector<ActivityRow> ListActivity() = 0;
  virtual std::vector<StatementTally> ListStatements() = 0;
  virtual WorkCounts CountWork() = 0;

 protected:
  ~ActivitySources() = default;
};

// For Context::names.
const ObjectNames& SystemObjectNames();

// The computed relations, for the Catalog's constructor.
std::vector<ObjectPtr> MakeSystemObjects();

// Adds the functions that describe the catalog.
void RegisterSystemFunctions(Registry& registry);

}  // namespace throngdb::inline system_layer
