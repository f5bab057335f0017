#include "commands/tables/options.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

#include "base/error.h"

namespace throngdb::ddl {
namespace {

enum class Form : uint8_t { kInteger, kReal, kBoolean, kWord };

struct StorageParameter {
  OptionsOf owner;
  std::string_view name;
  Form form;
  double min = 0;
  double max = INT32_MAX;
  std::string_view words;  // Between spaces.
};

constexpr std::string_view kBooleans = " true false t f on off yes no y n 1 0 ";

using enum OptionsOf;
constexpr StorageParameter kParameters[] = {
    {kTable, "fillfactor", Form::kInteger, 10, 100},
    {kTable, "toast_tuple_target", Form::kInteger, 128, 8160},
    {kTable, "parallel_workers", Form::kInteger, 0, 1024},
    {kTable, "autovacuum_enabled", Form::kBoolean},
    {kTable, "autovacuum_vacuum_threshold", Form::kInteger},
    {kTable, "autovacuum_vacuum_insert_threshold", Form::kInteger, -1},
    {kTable, "autovacuum_analyze_threshold", Form::kInteger},
    {kTable, "autovacuum_vacuum_scale_factor", Form::kReal, 0, 100},
    {kTable, "autovacuum_vacuum_insert_scale_factor", Form::kReal, 0, 100},
    {kTable, "autovacuum_analyze_scale_factor", Form::kReal, 0, 100},
    {kTable, "autovacuum_vacuum_cost_delay", Form::kReal, 0, 100},
    {kTable, "autovacuum_vacuum_cost_limit", Form::kInteger, 1, 10000},
    {kTable, "autovacuum_freeze_min_age", Form::kInteger},
    {kTable, "autovacuum_freeze_max_age", Form::kInteger},
    {kTable, "autovacuum_freeze_table_age", Form::kInteger},
    {kTable, "autovacuum_multixact_freeze_min_age", Form::kInteger},
    {kTable, "autovacuum_multixact_freeze_max_age", Form::kInteger},
    {kTable, "autovacuum_multixact_freeze_table_age", Form::kInteger},
    {kTable, "log_autovacuum_min_duration", Form::kInteger, -1},
    {kTable, "vacuum_index_cleanup", Form::kWord, 0, 0, " auto on off true false yes no 1 0 "},
    {kTable, "vacuum_truncate", Form::kBoolean},
    {kTable, "user_catalog_table", Form::kBoolean},
    {kView, "check_option", Form::kWord, 0, 0, " local cascaded "},
    {kView, "security_barrier", Form::kBoolean},
    {kView, "security_invoker", Form::kBoolean},
    {kColumn, "n_distinct", Form::kReal, -1, HUGE_VAL},
    {kColumn, "n_distinct_inherited", Form::kReal, -1, HUGE_VAL},
    {kTablespace, "seq_page_cost", Form::kReal, 0, HUGE_VAL},
    {kTablespace, "random_page_cost", Form::kReal, 0, HUGE_VAL},
    {kTablespace, "effective_io_concurrency", Form::kInteger, 0, 1000},
    {kTablespace, "maintenance_io_concurrency", Form::kInteger, 0, 1000},
};

template <typename T>
std::optional<T> ReadNumber(std::string_view text) {
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

bool IsAmong(std::string_view value, std::string_view words) {
  std::string word = fmt::format(" {} ", value);
  for (char& letter : word) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return value.find(' ') == std::string_view::npos && words.find(word) != std::string_view::npos;
}

void CheckValue(const StorageParameter& parameter, std::string_view value) {
  static constexpr std::string_view kFormNames[] = {"integer", "floating point", "boolean", "enum"};
  const bool numeric = parameter.form == Form::kInteger || parameter.form == Form::kReal;
  const std::optional<double> number = ReadNumber<double>(value);
  if (numeric ? !number.has_value()
              : !IsAmong(value, parameter.form == Form::kBoolean ? kBooleans : parameter.words)) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid value for {} option \"{}\": {}",
                kFormNames[Raw(parameter.form)], parameter.name, value);
  }
  if (numeric && !(*number >= parameter.min && *number <= parameter.max)) {
    throw Error(sqlstate::kInvalidParameterValue, "value {} out of bounds for option \"{}\"", value,
                parameter.name)
        .Detail(fmt::format(R"(Valid values are between "{}" and "{}".)", parameter.min,
                            parameter.max));
  }
}

Error UnrecognizedParameter(std::string_view name) {
  return {sqlstate::kInvalidParameterValue, "unrecognized parameter \"{}\"", name};
}

const StorageParameter& ParameterNamed(OptionsOf owner, std::string_view name) {
  for (const StorageParameter& parameter : kParameters) {
    if (parameter.owner == owner && parameter.name == name) return parameter;
  }
  throw UnrecognizedParameter(name);
}

std::string_view ValueOf(const ast::Option& change) {
  return change.has_value ? change.value : "true";
}

void AddOnce(Options& options, const ast::Option& change) {
  if (std::ranges::any_of(options, [&](const auto& set) { return set.first == change.name; })) {
    throw Error(sqlstate::kInvalidParameterValue, "parameter \"{}\" specified more than once",
                change.name);
  }
  options.emplace_back(change.name, ValueOf(change));
}

}  // namespace

void SetOptions(Options& options, OptionsOf owner, ast::List<ast::Option> changes) {
  constexpr std::string_view kToast = "toast.";
  ResetOptions(options, changes);
  for (const ast::Option& change : changes) {
    // Some PostgreSQL servers note this on every column, and their dumps repeat it.
    if (owner == kColumn && change.name == "pg_attver") continue;
    if (owner <= kPartitionedTable && change.name == "oids") {
      if (!change.AsBool()) continue;
      throw Error(sqlstate::kFeatureNotSupported, "tables declared WITH OIDS are not supported");
    }
    const bool of_toast = owner <= kPartitionedTable && change.name.starts_with(kToast);
    CheckValue(
        ParameterNamed(of_toast ? kTable : owner, change.name.substr(of_toast ? kToast.size() : 0)),
        ValueOf(change));
    if (!of_toast) AddOnce(options, change);
  }
}

void SetIndexOptions(Index& index, ast::List<ast::Option> changes) {
  ResetOptions(index.options, changes);
  const std::span<const IndexParameter> known = index.method->parameters;
  for (const ast::Option& change : changes) {
    const auto parameter = std::ranges::find(known, change.name, &IndexParameter::name);
    if (parameter == known.end()) throw UnrecognizedParameter(change.name);
    CheckValue({.name = parameter->name,
                .form = parameter->is_boolean ? Form::kBoolean : Form::kInteger,
                .min = static_cast<double>(parameter->min),
                .max = static_cast<double>(parameter->max)},
               ValueOf(change));
    AddOnce(index.options, change);
  }
}

void ResetOptions(Options& options, ast::List<ast::Option> names) {
  for (const ast::Option& option : names) {
    std::erase_if(options, [&](const auto& set) { return set.first == option.name; });
  }
}

int32_t IntegerOption(const ast::Option& option) {
  if (const auto number = ReadNumber<int32_t>(option.value)) return *number;
  throw Error(sqlstate::kSyntaxError, "{} requires an integer value", option.name);
}

}  // namespace throngdb::ddl
