// IS JSON, and the constructors of SQL/JSON.

#include <unordered_set>
#include <vector>

#include "types/json/builders.h"
#include "types/json/document.h"
#include "types/jsonpath/item.h"
#include "types/sqljson/bodies.h"
#include "types/sqljson/forms.h"

namespace throngdb::builtin {
namespace {

// The text in a string, in a bytea, or of a JSON value.
std::string_view JsonTextOfArgument(const Call& call) {
  const Type& type = call.context.types->BaseTypeOf(call.site.argument_types[1]);
  if (type.oid == oid::kBytea) {
    ValidateUtf8(call.Bytes(1));
    return call.Bytes(1);
  }
  return type.oid == oid::kJsonb ? JsonDocument(call[1], true, call.arena()).JsonText()
                                 : CastToText(call[1], type, call.context);
}

// Reads one value, and tells whether some object in it has a key twice.
bool ReadForRepeatedKey(JsonReader& reader) {
  if (!IsContainer(reader.Peek())) {
    reader.Skip();
    return false;
  }
  bool found = false;
  std::unordered_set<std::string> keys;
  reader.ReadMembers([&](std::string_view quoted_key) {
    if (!quoted_key.empty()) found |= !keys.insert(UnquoteJson(quoted_key)).second;
    found |= ReadForRepeatedKey(reader);
  });
  return found;
}

// Throws if the text is not JSON.
bool MeetsJsonOptions(std::string_view text, const JsonOptions& options) {
  using Item = JsonOptions::Item;
  JsonReader reader(text);
  const JsonKind kind = reader.Peek();
  const Item item = kind == JsonKind::kArray    ? Item::kArray
                    : kind == JsonKind::kObject ? Item::kObject
                                                : Item::kScalar;
  if (options.item != Item::kValue && options.item != item) return false;
  bool repeats = false;
  if (options.unique_keys) {
    CheckJsonEscapes(JsonReader(text).Skip());
    repeats = ReadForRepeatedKey(reader);
  } else {
    reader.Skip();
  }
  reader.Finish();
  return !repeats;
}

// Valid JSON text, or null, in the type that RETURNING names.
Value ReturnJson(const Call& call, const JsonOptions& options,
                 std::optional<std::string_view> text) {
  const Type& type = call.context.TypeOf(call.site.result_type);
  if (!text) {
    CheckDomains(type, Value::Null(), call.context);
    return Value::Null();
  }
  if (type.oid == oid::kJsonb) return Jsonb::Parse(*text, call.arena()).value();
  const Value copy = call.Copy(*text);
  if (type.oid == oid::kJson || type.oid == oid::kBytea) return copy;
  return type.Parse(copy.AsBytes(), call.context, options.typmod);
}

JsonBuildRules BuildRulesOf(const Call& call) {
  const JsonOptions options = JsonOptions::From(call[0]);
  return {.is_binary = call.site.result_type == oid::kJsonb && !options.format_json,
          .absent_on_null = options.absent_on_null,
          .unique_keys = options.unique_keys};
}

struct JsonFormState {
  JsonMemberList members;
  JsonOptions options;
};

void JsonObjectFormStep(JsonFormState& state, Arena& arena, const Call& call) {
  state.options = JsonOptions::From(call[0]);
  state.members.AddPair(call, 1, BuildRulesOf(call), arena);
}

void JsonArrayFormStep(JsonFormState& state, Arena& arena, const Call& call) {
  state.options = JsonOptions::From(call[0]);
  state.members.AddElement(call, 1, BuildRulesOf(call), arena);
}

Value JsonFormFinish(const JsonFormState& state, const Call& call) {
  return ReturnJson(call, state.options, state.members.Finish());
}

}  // namespace

const Aggregate kJsonObjectAggregateForm =
    kAggregate<JsonFormState, JsonObjectFormStep, JsonFormFinish>;
const Aggregate kJsonArrayAggregateForm =
    kAggregate<JsonFormState, JsonArrayFormStep, JsonFormFinish>;

Value ConvertJsonInput(const Call& call) {
  const Type& source = call.context.types->BaseTypeOf(call.site.argument_types[1]);
  const Type& target = BuiltinType(call.site.result_type);
  if (source.oid == target.oid) return call[1];
  if (source.category == TypeCategory::kString || call.site.argument_types[1] == oid::kBytea) {
    return target.Parse(JsonTextOfArgument(call), call.context);
  }
  std::string text;
  AppendAsJson({call[1], &source}, call.context, text);
  return ReturnJson(call, {}, text);
}

Value TestIsJson(const Call& call) {
  using Item = JsonOptions::Item;
  const JsonOptions options = JsonOptions::From(call[0]);
  if (call.site.argument_types[1] == oid::kJsonb) {
    const Jsonb value(call[1]);
    return Value::Bool(options.item == Item::kValue ||
                       options.item == (value.is_array()    ? Item::kArray
                                        : value.is_object() ? Item::kObject
                                                            : Item::kScalar));
  }
  const std::string_view text = JsonTextOfArgument(call);
  return Value::Bool(
      UnlessDataIsBad([&] { return MeetsJsonOptions(text, options); }).value_or(false));
}

Value ConstructParsedJson(const Call& call) {
  const std::string_view text = JsonTextOfArgument(call);
  if (MeetsJsonOptions(text, JsonOptions::From(call[0]))) return Value::Bytes(text);
  throw Error(sqlstate::kDuplicateJsonObjectKeyValue, "duplicate JSON object key value");
}

Value ConstructJsonScalar(const Call& call) {
  std::string text;
  AppendAsJson({call[1], &call.TypeOf(1)}, call.context, text);
  return call.Copy(text);
}

Value SerializeJson(const Call& call) {
  return ReturnJson(call, JsonOptions::From(call[0]),
                    call[1].is_null() ? std::nullopt : std::optional(JsonTextOfArgument(call)));
}

Value ConstructJsonObject(const Call& call) {
  return ReturnJson(call, JsonOptions::From(call[0]),
                    JsonObjectText(*VariadicArguments(call, 1), BuildRulesOf(call), call.context));
}

Value ConstructJsonArray(const Call& call) {
  return ReturnJson(call, JsonOptions::From(call[0]),
                    JsonArrayText(*VariadicArguments(call, 1), BuildRulesOf(call), call.context));
}

}  // namespace throngdb::builtin
