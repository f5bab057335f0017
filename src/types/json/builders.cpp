// Functions and aggregates that make json or jsonb from SQL values. All of them write text first.

#include "runtime/fibers/fiber.h"
#include "types/core/builtin.h"
#include "types/json/jsonb.h"
#include "types/records/record.h"
#include "types/time/calendar.h"

namespace throngdb::builtin {
namespace {

// The separator goes between the members of the outermost array or row.
void AppendAsJson(TypedValue source, Context& context, std::string& out,
                  std::string_view separator = ",");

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

// Appends "key" : value. The key must not be null.
void AppendPairAsJson(TypedValue key, TypedValue value, Context& context, std::string& out) {
  const Type& type = context.types->BaseTypeOf(key.type->oid);
  if (type.is_array() || type.is_row() || type.oid == oid::kJson || type.oid == oid::kJsonb) {
    throw Error(sqlstate::kInvalidParameterValue,
                "key value must be scalar, not array, composite, or json");
  }
  const size_t start = out.size();
  AppendAsJson(key, context, out);
  if (out[start] != '"') out.insert(start, 1, '"') += '"';
  AppendAsJson(value, context, out += " : ");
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
  std::string text = "[";
  for (const TypedValue& argument : *arguments) {
    AppendAsJson(argument, call.context, text += text.size() > 1 ? ", " : "");
  }
  return BuiltJson(call, text += ']');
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
  std::string text = "{";
  for (size_t i = 0; i < arguments->size(); i += 2) {
    if ((*arguments)[i].value.is_null()) {
      throw Error(sqlstate::kInvalidParameterValue, "argument {}{}", i + 1,
                  result.oid == oid::kJson ? " cannot be null" : ": key must not be null");
    }
    AppendPairAsJson((*arguments)[i], (*arguments)[i + 1], call.context, text += i > 0 ? ", " : "");
  }
  return BuiltJson(call, text += '}');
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
    if (keys[i].is_null()) {
      throw Error(sqlstate::kNullValueNotAllowed, "null value not allowed for object key");
    }
    AppendPairAsJson({keys[i], type}, {values[shared ? i + 1 : i], type}, call.context,
                     text += i > 0 ? ", " : "");
  }
  return BuiltJson(call, text += '}');
}

void JsonAggStep(StateBuffer& members, Arena& arena, const Call& call) {
  std::string text;
  if (!members.view().empty()) {
    const Type& type = call.context.types->BaseTypeOf(call.site.argument_types[0]);
    text = !call[0].is_null() && (type.is_array() || type.is_row()) ? ", \n " : ", ";
  }
  AppendAsJson({call[0], &call.TypeOf(0)}, call.context, text);
  members.Append(text, arena);
}

Value JsonAggFinish(const StateBuffer& members, const Call& call) {
  if (members.view().empty()) return Value::Null();
  return BuiltJson(call, fmt::format("[{}]", members.view()));
}

void JsonObjectAggStep(StateBuffer& members, Arena& arena, const Call& call) {
  if (call[0].is_null()) {
    throw Error(sqlstate::kInvalidParameterValue, "field name must not be null");
  }
  std::string text = members.view().empty() ? "" : ", ";
  AppendPairAsJson({call[0], &call.TypeOf(0)}, {call[1], &call.TypeOf(1)}, call.context, text);
  members.Append(text, arena);
}

Value JsonObjectAggFinish(const StateBuffer& members, const Call& call) {
  if (members.view().empty()) return Value::Null();
  return BuiltJson(call, fmt::format("{{ {} }}", members.view()));
}

constexpr const Aggregate* kJsonAgg = &kAggregate<StateBuffer, JsonAggStep, JsonAggFinish>;
constexpr const Aggregate* kJsonObjectAgg =
    &kAggregate<StateBuffer, JsonObjectAggStep, JsonObjectAggFinish>;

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
    {"json_agg(anyelement) json nonstrict", kJsonAgg},
    {"jsonb_agg(anyelement) jsonb nonstrict", kJsonAgg},
    {"json_object_agg(any, any) json nonstrict", kJsonObjectAgg},
    {"jsonb_object_agg(any, any) jsonb nonstrict", kJsonObjectAgg},
};

}  // namespace

void AddJsonBuilders(Registry& registry) { registry.Add(kJsonBuilders); }

}  // namespace throngdb::builtin
