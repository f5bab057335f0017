// Functions and aggregates that make json or jsonb from SQL values. All of them write text first.

#include "types/json/builders.h"

#include <unordered_set>
#include <vector>

#include "runtime/fibers/fiber.h"
#include "types/core/builtin.h"
#include "types/json/jsonb.h"
#include "types/records/record.h"
#include "types/time/calendar.h"

namespace throngdb::builtin {
namespace {

void AppendArrayAsJson(const ArrayView& array, Context& context, std::string& out,
                       std::string_view separator) {
  const Type& element = context.TypeOf(array.element_type());
  const std::span<const Dimension> dimensions = array.dimensions();
  out += '[';
  for (size_t next = 0; next < array.size();) {
    const auto append_next = [&](size_t /*index*/) {
      AppendAsJson({array[next++], &element}, context, out);
    };
    if (next > 0) out += separator;
    if (dimensions.size() == 1) {
      append_next(0);
    } else {
      AppendNested(dimensions.subspan(1), "[,]", out, append_next);
    }
  }
  out += ']';
}

void AppendRowAsJson(Value row, Context& context, std::string& out, std::string_view separator) {
  out += '{';
  bool started = false;
  for (const RecordField& field : ExpandRecord(row, context)) {
    if (std::exchange(started, true)) out += separator;
    AppendJsonString(field.name, out);
    AppendAsJson({field.value, field.type}, context, out += ':');
  }
  out += '}';
}

bool IsJsonNumberType(const Type& type) {
  return type.codec == &kIntegerCodec || type.codec == &kFloatCodec || type.oid == oid::kNumeric;
}

// The key must not be null.
std::string QuotedJsonKey(TypedValue key, Context& context) {
  const Type& type = context.types->BaseTypeOf(key.type->oid);
  if (type.is_array() || type.is_row() || type.oid == oid::kJson || type.oid == oid::kJsonb) {
    throw Error(sqlstate::kInvalidParameterValue,
                "key value must be scalar, not array, composite, or json");
  }
  std::string text;
  AppendAsJson(key, context, text);
  return text[0] == '"' ? text : '"' + text + '"';
}

Error NullJsonKey() {
  return Error(sqlstate::kNullValueNotAllowed, "null value not allowed for object key");
}

void RequireUniqueJsonKeys(std::span<const Value> quoted_keys, bool is_binary) {
  std::unordered_set<std::string_view> seen;
  for (const Value key : quoted_keys) {
    YieldPoint();
    if (seen.insert(key.AsBytes()).second) continue;
    throw Error(sqlstate::kDuplicateJsonObjectKeyValue, "duplicate JSON object key value{}{}",
                is_binary ? "" : ": ", is_binary ? "" : key.AsBytes());
  }
}

Value BuiltJson(const Call& call, std::string_view text) {
  return call.site.result_type == oid::kJsonb ? Jsonb::Parse(text, call.arena()).value()
                                              : call.Copy(text);
}

Value ToJson(const Call& call) {
  std::string text;
  AppendAsJson({call[0], &call.TypeOf(0)}, call.context, text,
               call.size() == 2 && call.Bool(1) ? ",\n " : ",");
  return BuiltJson(call, text);
}

Value JsonBuildArray(const Call& call) {
  const auto arguments = VariadicArguments(call, 0);
  if (!arguments) return Value::Null();
  return BuiltJson(call, JsonArrayText(*arguments, {}, call.context));
}

Value JsonBuildObject(const Call& call) {
  const auto arguments = VariadicArguments(call, 0);
  if (!arguments) return Value::Null();
  const Type& result = BuiltinType(call.site.result_type);
  if (arguments->size() % 2 != 0) {
    throw Error(sqlstate::kInvalidParameterValue, "argument list must have even number of elements")
        .Hint(fmt::format(
            "The arguments of {}_build_object() must consist of alternating keys and values.",
            result.name));
  }
  for (size_t i = 0; result.oid == oid::kJson && i < arguments->size(); i += 2) {
    if (!(*arguments)[i].value.is_null()) continue;
    throw Error(sqlstate::kInvalidParameterValue, "argument {} cannot be null", i + 1);
  }
  return BuiltJson(
      call, JsonObjectText(*arguments, {.is_binary = result.oid == oid::kJsonb}, call.context));
}

// Keys and values come in two arrays, or in turn in one.
Value JsonObjectOfTexts(const Call& call) {
  const ArrayView keys(call[0]);
  const ArrayView values(call[call.size() - 1]);
  const bool shared = call.size() == 1;
  const size_t depth = keys.dimensions().size();
  const char* problem = nullptr;
  if (shared ? depth > 2 : depth > 1 || depth != values.dimensions().size()) {
    problem = "wrong number of array subscripts";
  } else if (depth == 2 && keys.dimensions()[1].length != 2) {
    problem = "array must have two columns";
  } else if (shared && keys.size() % 2 != 0) {
    problem = "array must have even number of elements";
  } else if (keys.size() != values.size()) {
    problem = "mismatched array dimensions";
  }
  if (problem != nullptr) throw Error(sqlstate::kArraySubscriptError, "{}", problem);

  const Type* type = &BuiltinType(oid::kText);
  std::string text = "{";
  for (size_t i = 0; i < keys.size(); i += shared ? 2 : 1) {
    if (keys[i].is_null()) throw NullJsonKey();
    text.append(i > 0 ? ", " : "") += QuotedJsonKey({keys[i], type}, call.context);
    AppendAsJson({values[shared ? i + 1 : i], type}, call.context, text += " : ");
  }
  return BuiltJson(call, text += '}');
}

template <bool Strict>
void JsonAggStep(JsonMemberList& members, Arena& arena, const Call& call) {
  members.AddElement(call, 0, {.absent_on_null = Strict}, arena);
}

template <bool Strict, bool Unique>
void JsonObjectAggStep(JsonMemberList& members, Arena& arena, const Call& call) {
  // PostgreSQL 15's json_object_agg words its error as jsonb_object_agg does.
  const bool is_binary = call.site.result_type == oid::kJsonb || (!Strict && !Unique);
  members.AddPair(call, 0, {is_binary, Strict, Unique}, arena);
}

Value JsonAggFinish(const JsonMemberList& members, const Call& call) {
  const std::optional<std::string> text = members.Finish();
  return text ? BuiltJson(call, *text) : Value::Null();
}

template <bool Strict = false>
constexpr const Aggregate* kJsonAgg =
    &kAggregate<JsonMemberList, JsonAggStep<Strict>, JsonAggFinish>;
template <bool Strict = false, bool Unique = false>
constexpr const Aggregate* kJsonObjectAgg =
    &kAggregate<JsonMemberList, JsonObjectAggStep<Strict, Unique>, JsonAggFinish>;

constexpr FunctionEntry kJsonBuilders[] = {
    {"to_json(anyelement) json stable", ToJson},
    {"to_jsonb(anyelement) jsonb stable", ToJson},
    {"row_to_json(record) json stable", ToJson},
    {"row_to_json(record, bool) json stable", ToJson},
    {"array_to_json(anyarray) json stable", ToJson},
    {"array_to_json(anyarray, bool) json stable", ToJson},
    {"json_build_array() json stable", JsonBuildArray},
    {"jsonb_build_array() jsonb stable", JsonBuildArray},
    {"json_build_array(variadic any) json stable nonstrict", JsonBuildArray},
    {"jsonb_build_array(variadic any) jsonb stable nonstrict", JsonBuildArray},
    {"json_build_object() json stable", JsonBuildObject},
    {"jsonb_build_object() jsonb stable", JsonBuildObject},
    {"json_build_object(variadic any) json stable nonstrict", JsonBuildObject},
    {"jsonb_build_object(variadic any) jsonb stable nonstrict", JsonBuildObject},
    {"json_object(text[]) json", JsonObjectOfTexts},
    {"jsonb_object(text[]) jsonb", JsonObjectOfTexts},
    {"json_object(text[], text[]) json", JsonObjectOfTexts},
    {"jsonb_object(text[], text[]) jsonb", JsonObjectOfTexts},
    {"json_agg(anyelement) json nonstrict", kJsonAgg<>},
    {"jsonb_agg(anyelement) jsonb nonstrict", kJsonAgg<>},
    {"json_object_agg(any, any) json nonstrict", kJsonObjectAgg<>},
    {"jsonb_object_agg(any, any) jsonb nonstrict", kJsonObjectAgg<>},
    {"json_agg_strict(anyelement) json nonstrict", kJsonAgg<true>},
    {"jsonb_agg_strict(anyelement) jsonb nonstrict", kJsonAgg<true>},
    {"json_object_agg_strict(any, any) json nonstrict", kJsonObjectAgg<true>},
    {"jsonb_object_agg_strict(any, any) jsonb nonstrict", kJsonObjectAgg<true>},
    {"json_object_agg_unique(any, any) json nonstrict", kJsonObjectAgg<false, true>},
    {"jsonb_object_agg_unique(any, any) jsonb nonstrict", kJsonObjectAgg<false, true>},
    {"json_object_agg_unique_strict(any, any) json nonstrict", kJsonObjectAgg<true, true>},
    {"jsonb_object_agg_unique_strict(any, any) jsonb nonstrict", kJsonObjectAgg<true, true>},
};

}  // namespace

void AppendAsJson(TypedValue source, Context& context, std::string& out,
                  std::string_view separator) {
  CheckStack();
  YieldPoint();
  CheckValueSize(out.size());
  const Value value = source.value;
  const Type& type = context.types->BaseTypeOf(source.type->oid);
  if (value.is_null()) {
    out += "null";
  } else if (type.oid == oid::kBool) {
    out += value.AsBool() ? "true" : "false";
  } else if (type.oid == oid::kJson || type.oid == oid::kJsonb) {
    type.Print(value, context, out);
  } else if (type.oid == oid::kDate || type.codec == &kTimestampCodec) {
    AppendIso8601(value, type.oid, context.settings.time_zone, out += '"');
    out += '"';
  } else if (type.is_array()) {
    AppendArrayAsJson(ArrayView(value), context, out, separator);
  } else if (type.is_row()) {
    AppendRowAsJson(value, context, out, separator);
  } else if (const std::string text = ToText(value, type, context);
             IsJsonNumberType(type) && IsDigit(text.back())) {
    out += text;
  } else {
    AppendJsonString(text, out);
  }
}

std::string JsonArrayText(std::span<const TypedValue> elements, JsonBuildRules rules,
                          Context& context) {
  std::string text = "[";
  for (const TypedValue& element : elements) {
    if (rules.absent_on_null && element.value.is_null()) continue;
    AppendAsJson(element, context, text += text.size() > 1 ? ", " : "");
  }
  text += ']';
  return text;
}

std::string JsonObjectText(std::span<const TypedValue> members, JsonBuildRules rules,
                           Context& context) {
  std::string text = "{";
  std::vector<Value> keys;
  for (size_t i = 0; i < members.size(); i += 2) {
    if (members[i].value.is_null()) {
      if (!rules.is_binary) throw NullJsonKey();
      throw Error(sqlstate::kInvalidParameterValue, "argument {}: key must not be null", i + 1);
    }
    const std::string key = QuotedJsonKey(members[i], context);
    if (rules.unique_keys) keys.push_back(Value::Bytes(context.arena->Copy(key)));
    if (rules.absent_on_null && members[i + 1].value.is_null()) continue;
    text.append(text.size() > 1 ? ", " : "") += key;
    AppendAsJson(members[i + 1], context, text += " : ");
  }
  RequireUniqueJsonKeys(keys, rules.is_binary);
  text += '}';
  return text;
}

void JsonMemberList::AddElement(const Call& call, size_t first, JsonBuildRules rules,
                                Arena& arena) {
  shape_ = Shape::kArray;
  const Value value = call[first];
  if (rules.absent_on_null && value.is_null()) return;
  std::string text;
  if (!text_.view().empty()) {
    const Type& type = call.context.types->BaseTypeOf(call.site.argument_types[first]);
    text = !value.is_null() && (type.is_array() || type.is_row()) ? ", \n " : ", ";
  }
  AppendAsJson({value, &call.TypeOf(first)}, call.context, text);
  text_.Append(text, arena);
}

void JsonMemberList::AddPair(const Call& call, size_t first, JsonBuildRules rules, Arena& arena) {
  shape_ = Shape::kObject;
  is_binary_ = rules.is_binary;
  if (call[first].is_null()) {
    if (!rules.is_binary) throw NullJsonKey();
    throw Error(sqlstate::kInvalidParameterValue, "field name must not be null");
  }
  std::string text = QuotedJsonKey({call[first], &call.TypeOf(first)}, call.context);
  if (rules.unique_keys) keys_.Append(Value::Bytes(text), arena);
  if (rules.absent_on_null && call[first + 1].is_null()) return;
  AppendAsJson({call[first + 1], &call.TypeOf(first + 1)}, call.context, text += " : ");
  if (!text_.view().empty()) text_.Append(", ", arena);
  text_.Append(text, arena);
}

std::optional<std::string> JsonMemberList::Finish() const {
  if (shape_ == Shape::kNone) return std::nullopt;
  if (shape_ == Shape::kArray) return fmt::format("[{}]", text_.view());
  RequireUniqueJsonKeys(keys_.values(), is_binary_);
  return fmt::format("{{ {} }}", text_.view());
}

void AddJsonBuilders(Registry& registry) { registry.Add(kJsonBuilders); }

}  // namespace throngdb::builtin
