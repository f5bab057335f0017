// jsonb_path_query and its kin, and the operators @? and @@.

#include <vector>

#include "types/core/builtin.h"
#include "types/jsonpath/evaluator.h"

namespace throngdb::builtin {
namespace {

// The arguments are a document, a path, its variables and `silent`. An operator has only the first
// two, and is silent.
class PathCall {
 public:
  PathCall(const Call& call, bool uses_zone)
      : document_(call[0]),
        path_(call[1]),
        environment_{call.context, call.size() == 2 || call.Bool(3), uses_zone} {
    if (call.size() == 2) return;
    if (!variables_.object.emplace(call[2]).is_object()) {
      throw Error(sqlstate::kInvalidParameterValue, "\"vars\" argument is not an object")
          .Detail("Jsonpath parameters should be encoded as key-value pairs of \"vars\" object.");
    }
  }

  const PathEnvironment& environment() const { return environment_; }

  std::optional<bool> Exists() const {
    return PathExists(path_, document_, variables_, environment_);
  }

  PathItems Query() const {
    PathItems items;
    QueryPath(path_, document_, variables_, environment_, items);
    return items;
  }

 private:
  Jsonb document_;
  JsonPath path_;
  PathVariables variables_;
  PathEnvironment environment_;
};

template <bool UsesZone>
Value JsonbPathExists(const Call& call) {
  const std::optional<bool> exists = PathCall(call, UsesZone).Exists();
  return exists ? Value::Bool(*exists) : Value::Null();
}

template <bool UsesZone>
Value JsonbPathMatch(const Call& call) {
  const PathCall path(call, UsesZone);
  const PathItems items = path.Query();
  if (items.size() == 1 && items[0].Is(JsonKind::kBoolean)) return Value::Bool(items[0].truth());
  if (items.size() != 1 || !items[0].Is(JsonKind::kNull)) {
    path.environment().Fail(sqlstate::kSingletonSqlJsonItemRequired,
                            "single boolean result is expected");
  }
  return Value::Null();
}

template <bool UsesZone>
RowSource* JsonbPathQuery(const Call& call) {
  std::vector<Value> rows;
  Pace pace;
  for (const PathItem& item : PathCall(call, UsesZone).Query()) {
    pace.Step(sizeof(PathItem));
    rows.push_back(item.ToJsonb(call.arena()).value());
  }
  return ListRows(rows, call.arena());
}

template <bool UsesZone>
Value JsonbPathQueryArray(const Call& call) {
  return WrapInArray(PathCall(call, UsesZone).Query(), call.arena()).value();
}

template <bool UsesZone>
Value JsonbPathQueryFirst(const Call& call) {
  const PathItems items = PathCall(call, UsesZone).Query();
  return items.empty() ? Value::Null() : items[0].ToJsonb(call.arena()).value();
}

#define PATH_PARAMETERS "(target jsonb, path jsonpath, vars jsonb = {}, silent bool = false) "

constexpr FunctionEntry kJsonPathFunctions[] = {
    {"@?(jsonb, jsonpath) bool index path_exists", JsonbPathExists<false>},
    {"@@(jsonb, jsonpath) bool index path_matches", JsonbPathMatch<false>},
    {"jsonb_path_exists_opr(jsonb, jsonpath) bool", JsonbPathExists<false>},
    {"jsonb_path_match_opr(jsonb, jsonpath) bool", JsonbPathMatch<false>},
    {"jsonb_path_exists" PATH_PARAMETERS "bool", JsonbPathExists<false>},
    {"jsonb_path_match" PATH_PARAMETERS "bool", JsonbPathMatch<false>},
    {"jsonb_path_query" PATH_PARAMETERS "setof jsonb", JsonbPathQuery<false>},
    {"jsonb_path_query_array" PATH_PARAMETERS "jsonb", JsonbPathQueryArray<false>},
    {"jsonb_path_query_first" PATH_PARAMETERS "jsonb", JsonbPathQueryFirst<false>},
    {"jsonb_path_exists_tz" PATH_PARAMETERS "bool stable", JsonbPathExists<true>},
    {"jsonb_path_match_tz" PATH_PARAMETERS "bool stable", JsonbPathMatch<true>},
    {"jsonb_path_query_tz" PATH_PARAMETERS "setof jsonb stable", JsonbPathQuery<true>},
    {"jsonb_path_query_array_tz" PATH_PARAMETERS "jsonb stable", JsonbPathQueryArray<true>},
    {"jsonb_path_query_first_tz" PATH_PARAMETERS "jsonb stable", JsonbPathQueryFirst<true>},
};

#undef PATH_PARAMETERS

}  // namespace

void AddJsonPathFunctions(Registry& registry) { registry.Add(kJsonPathFunctions); }

}  // namespace throngdb::builtin
