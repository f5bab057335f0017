#include "commands/tables/vacuum_options.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/error.h"
#include "types/core/support.h"

namespace throngdb::ddl {
namespace {

void CheckBufferUsageLimit(std::string_view text) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"", 1}, {"B", 1.0 / 1024}, {"kB", 1}, {"MB", 1 << 10}, {"GB", 1 << 20}, {"TB", 1 << 30}};
  double number = -1;
  const char* end = std::from_chars(text.begin(), text.end(), number).ptr;
  for (const auto& [unit, kilobytes] : kUnits) {
    const double size = number * kilobytes;
    if (builtin::TrimSpace({end, text.end()}) == unit &&
        (size == 0 || (size >= 128 && size <= 1 << 24)))
      return;
  }
  throw Error(sqlstate::kInvalidParameterValue,
              "BUFFER_USAGE_LIMIT option must be 0 or between 128 kB and 16777216 kB");
}

void CheckOnlyDatabaseStats(const ast::Vacuum& statement) {
  if (!statement.tables.empty()) {
    throw Error(sqlstate::kFeatureNotSupported,
                "ONLY_DATABASE_STATS cannot be specified with a list of tables");
  }
  for (const std::string_view other : {"analyze", "freeze", "full", "disable_page_skipping",
                                       "skip_locked", "skip_database_stats"}) {
    if (IsSet(statement, other)) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "ONLY_DATABASE_STATS cannot be specified with other VACUUM options");
    }
  }
}

}  // namespace

bool IsSet(const ast::Vacuum& statement, std::string_view name) {
  const auto option = std::ranges::find(statement.options, name, &ast::Option::name);
  return option != statement.options.end() && option->AsBool();
}

bool IsCleared(const ast::Vacuum& statement, std::string_view name) {
  return std::ranges::count(statement.options, name, &ast::Option::name) > 0 &&
         !IsSet(statement, name);
}

void CheckVacuumOptions(const ast::Vacuum& statement) {
  static constexpr std::string_view kHints[] = {"analyze",
                                                "freeze",
                                                "full",
                                                "disable_page_skipping",
                                                "index_cleanup",
                                                "process_toast",
                                                "truncate",
                                                "parallel",
                                                "process_main",
                                                "skip_database_stats",
                                                "only_database_stats"};
  for (const ast::Option& option : statement.options) {
    const bool known =
        option.name == "verbose" || option.name == "skip_locked" ||
        option.name == "buffer_usage_limit" ||
        (!statement.analyze_only && std::ranges::find(kHints, option.name) != std::end(kHints));
    if (!known) {
      throw Error(sqlstate::kSyntaxError, "unrecognized {} option \"{}\"",
                  statement.analyze_only ? "ANALYZE" : "VACUUM", option.name)
          .At(option.offset);
    }
    if (option.name != "buffer_usage_limit") continue;
    CheckBufferUsageLimit(option.value);
    if (IsSet(statement, "full") && !IsSet(statement, "analyze")) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "BUFFER_USAGE_LIMIT cannot be specified for VACUUM FULL");
    }
  }
  const auto has_columns = [](const ast::Vacuum::Table& table) { return !table.columns.empty(); };
  if (!statement.analyze_only && !IsSet(statement, "analyze") &&
      std::ranges::any_of(statement.tables, has_columns))
    throw Error(sqlstate::kFeatureNotSupported,
                "ANALYZE option must be specified when a column list is provided");
  if (IsSet(statement, "only_database_stats")) CheckOnlyDatabaseStats(statement);
  if (IsSet(statement, "full") && IsCleared(statement, "process_toast"))
    throw Error(sqlstate::kFeatureNotSupported, "PROCESS_TOAST required with VACUUM FULL");
}

}  // namespace throngdb::ddl
