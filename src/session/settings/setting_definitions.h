// The settings that exist, and how their values are written.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "executor/statement_context.h"
#include "parser/ast_utility.h"
#include "parser/statement_traits.h"
#include "routines/environment.h"
#include "types/core/context.h"

namespace throngdb::inline session_layer {

// The settings that statements consult, in the form that they need.
struct SettingValues : StatementSettings, RoutineSettings {
  FormatSettings format;
  std::chrono::milliseconds statement_timeout{};
  std::chrono::milliseconds transaction_timeout{};
  std::chrono::milliseconds lock_timeout{};
  std::chrono::milliseconds deadlock_timeout{};
  std::chrono::milliseconds idle_in_transaction_timeout{};
  std::chrono::milliseconds idle_session_timeout{};
  int64_t query_memory_bytes = 0;
  uint64_t temporary_file_bytes = 0;
  int64_t least_logged_micros = 0;  // INT64_MAX if durations are not logged.
  LoggedStatements logged_statements = LoggedStatements::kNone;
  bool tracks_statements = true;
  ast::Isolation default_isolation = ast::Isolation::kReadCommitted;
  bool default_read_only = false;
  bool default_deferrable = false;
  bool synchronous_commit = true;
  NoticeLevel least_sent = NoticeLevel::kNotice;
  bool sends_warnings = true;
};

enum class SettingType : uint8_t { kBool, kInteger, kReal, kString, kEnum };

struct SettingDefinition {
  enum Flag : uint16_t {
    kReported = 1,         // The client is told of every change.
    kAtStart = 2,          // Set only when the server starts.
    kInternal = 4,         // Never set.
    kList = 8,             // SET takes several values.
    kNameList = 16,        // They are identifiers.
    kOnlyDefault = 32,     // Other values would change behaviour in ways that are not implemented.
    kIdentity = 64,        // Left out of pg_settings and RESET ALL.
    kOfTransaction = 128,  // Its value is kept by the transaction.
    kAtReload = 256,       // Set only for the whole server, but without a restart.
    kSuperuser = 512,      // No other role may set it.
    kPath = 1024,          // Names a file of the server, which not every role may learn.
  };
  // Stores a value of the right type and range, and may respell it. False if it is invalid.
  using Apply = bool (*)(std::string& value, SettingValues& values);

  std::string_view name;
  SettingType type;
  std::string_view initial;  // As pg_settings shows it: a number is in `unit`.
  std::string_view description;
  uint16_t flags = 0;
  Apply apply = nullptr;
  std::string_view unit;  // Of a bare number. It is PostgreSQL's, if that has the setting.
  int64_t minimum = 0;
  int64_t maximum = INT32_MAX;
  std::string_view choices;  // Of an enum, with commas between.

  bool Has(int flag) const { return (flags & flag) != 0; }
};

// Sorted by name, ignoring case.
std::span<const SettingDefinition> SettingDefinitions();

// Ignores case. Null if there is none.
const SettingDefinition* FindSettingDefinition(std::string_view name);

// The form in which a value is kept. Throws 22023 if it is not of the setting's type and range.
std::string NormalizeSetting(const SettingDefinition& definition, std::string_view text);

// A kept value as SHOW gives it, in the largest unit that fits exactly.
std::string DisplaySetting(const SettingDefinition& definition, std::string_view value);

// The setting's unit, in bytes or microseconds.
int64_t UnitSize(const SettingDefinition& definition);

// Of a kept integer value.
int64_t SettingNumber(std::string_view value);

// The identifiers of a comma-separated list, unquoted and folded. Nothing if it is malformed.
std::optional<std::vector<std::string>> SplitIdentifiers(std::string_view list);

inline std::string_view OnOff(bool truth) { return truth ? "on" : "off"; }
std::string_view IsolationName(ast::Isolation isolation);
ast::Isolation IsolationNamed(std::string_view name);

Error InvalidSettingValue(std::string_view name, std::string_view value);

}  // namespace throngdb::inline session_layer
