// The functions through which a dump brings the planner's statistics. This planner samples a table
// when it needs to, so they check what they are asked to change and keep nothing.
#include <map>
#include <string_view>

#include "catalog/access.h"
#include "system/functions/names.h"
#include "types/core/support.h"

namespace throngdb::system {
namespace {

using NamedArguments = std::map<std::string_view, builtin::TypedValue>;

NamedArguments PairsOf(const Call& call) {
  const auto arguments =
      builtin::VariadicArguments(call, 0).value_or(std::span<builtin::TypedValue>());
  if (arguments.size() % 2 != 0)
    throw Error(sqlstate::kInvalidParameterValue, "variadic arguments must be name/value pairs");
  NamedArguments pairs;
  for (size_t i = 0; i < arguments.size(); i += 2) {
    if (arguments[i].value.is_null()) {
      throw Error(sqlstate::kInvalidParameterValue, "name at variadic position {} is null", i + 1);
    }
    if (arguments[i + 1].value.is_null()) continue;
    pairs[builtin::CastToText(arguments[i].value, *arguments[i].type, call.context)] =
        arguments[i + 1];
  }
  return pairs;
}

std::string_view RequiredText(const Call& call, const NamedArguments& arguments,
                              std::string_view name) {
  const auto found = arguments.find(name);
  if (found == arguments.end() || found->second.value.is_null())
    throw Error(sqlstate::kInvalidParameterValue, "argument \"{}\" must not be null", name);
  return builtin::CastToText(found->second.value, *found->second.type, call.context);
}

void CheckStatisticsTarget(const Call& call, const NamedArguments& arguments, bool of_column) {
  const CatalogView& catalog = SessionOf(call).catalog();
  const std::string_view schema = RequiredText(call, arguments, "schemaname");
  const Object& relation = catalog.GetRelation(SessionOf(call).search_path(), schema,
                                               RequiredText(call, arguments, "relname"));
  const auto* index = relation.As<Index>();
  const auto& table = catalog.Get<Table>(index != nullptr ? index->table : relation.oid);
  const Access& access = SessionOf(call).access();
  if (!access.HasPowersOf(kDatabaseOwnerRole)) access.Require(table, privilege::kMaintain);
  if (!of_column || index != nullptr || arguments.contains("attnum")) return;
  const std::string_view column = RequiredText(call, arguments, "attname");
  if (table.FindColumn(column) < 0) {
    throw Error(sqlstate::kUndefinedColumn, R"(column "{}" of relation "{}" does not exist)",
                column, table.name);
  }
}

template <bool OfColumn>
Value RestoreStatistics(const Call& call) {
  CheckStatisticsTarget(call, PairsOf(call), OfColumn);
  return Value::Bool(true);
}

Value ClearStatistics(const Call& call) {
  constexpr std::string_view kParameters[] = {"schemaname", "relname", "attname", "inherited"};
  NamedArguments arguments;
  for (size_t i = 0; i < call.size(); ++i) arguments[kParameters[i]] = {call[i], &call.TypeOf(i)};
  CheckStatisticsTarget(call, arguments, call.size() > 2);
  return Value::Int(0);
}

constexpr FunctionEntry kStatisticsImportFunctions[] = {
    {"pg_restore_relation_stats(variadic kwargs any) bool volatile nonstrict",
     RestoreStatistics<false>},
    {"pg_restore_attribute_stats(variadic kwargs any) bool volatile nonstrict",
     RestoreStatistics<true>},
    {"pg_clear_relation_stats(schemaname text, relname text) void volatile nonstrict",
     ClearStatistics},
    {"pg_clear_attribute_stats(schemaname text, relname text, attname text, inherited bool) void "
     "volatile nonstrict",
     ClearStatistics},
};

}  // namespace

void RegisterStatisticsImportFunctions(Registry& registry) {
  registry.Add(kStatisticsImportFunctions);
}

}  // namespace throngdb::system
