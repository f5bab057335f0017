// Enums and domains.

#include <algorithm>
#include <vector>

#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/core/builtin.h"
#include "types/core/support.h"

namespace throngdb::builtin {
namespace {

Value ParseEnum(std::string_view text, const Type& type, Context& /*context*/) {
  for (const EnumLabel& label : type.labels) {
    if (label.name == text) return Value::Int(label.value);
  }
  throw Error(sqlstate::kInvalidTextRepresentation, "invalid input value for enum {}: \"{}\"",
              type.sql_name, text);
}

const std::string& LabelOf(Value value, const Type& type) {
  const auto found = std::ranges::lower_bound(type.labels, value.AsInt(), {}, &EnumLabel::value);
  if (found == type.labels.end() || found->value != value.AsInt()) {
    throw Error(sqlstate::kInvalidBinaryRepresentation, "invalid internal value for enum: {}",
                value.AsInt());
  }
  return found->name;
}

void PrintEnum(Value value, const Type& type, Context& /*context*/, std::string& out) {
  out += LabelOf(value, type);
}

Value ReceiveEnum(std::string_view bytes, const Type& type, Context& context) {
  return ParseEnum(ReceiveText(bytes, type, context).AsBytes(), type, context);
}

void SendEnum(Value value, const Type& type, Context& context, std::string& out) {
  SendText(Value::Bytes(LabelOf(value, type)), type, context, out);
}

const Type& NonEmptyEnum(const Call& call) {
  const Type& type = call.TypeOf(0);
  if (type.labels.empty()) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "enum {} contains no values",
                type.sql_name);
  }
  return type;
}

Value EnumFirst(const Call& call) { return Value::Int(NonEmptyEnum(call).labels.front().value); }
Value EnumLast(const Call& call) { return Value::Int(NonEmptyEnum(call).labels.back().value); }

Value EnumRange(const Call& call) {
  const Type& type = call.TypeOf(0);
  const bool bounded = call.size() == 2;
  std::vector<Value> values;
  for (const EnumLabel& label : type.labels) {
    if (bounded && !call[0].is_null() && label.value < call.Int(0)) continue;
    if (bounded && !call[1].is_null() && label.value > call.Int(1)) continue;
    values.push_back(Value::Int(label.value));
  }
  return MakeArray(type, values, call.arena());
}

Value ParseDomain(std::string_view text, const Type& type, Context& context) {
  CheckStack();
  const Value value = context.TypeOf(type.base).Parse(text, context, type.base_typmod);
  context.domains->CheckDomain(type, value);
  return value;
}

void PrintDomain(Value value, const Type& type, Context& context, std::string& out) {
  context.types->BaseTypeOf(type.base).Print(value, context, out);
}

Value ReceiveDomain(std::string_view bytes, const Type& type, Context& context) {
  CheckStack();
  const Value value = context.TypeOf(type.base).Receive(bytes, context, type.base_typmod);
  context.domains->CheckDomain(type, value);
  return value;
}

void SendDomain(Value value, const Type& type, Context& context, std::string& out) {
  context.types->BaseTypeOf(type.base).Send(value, context, out);
}

constexpr FunctionEntry kEnumFunctions[] = {
    {"enum_first(anyenum) anyenum stable nonstrict", EnumFirst},
    {"enum_last(anyenum) anyenum stable nonstrict", EnumLast},
    {"enum_range(anyenum) anyarray stable nonstrict", EnumRange},
    {"enum_range(anyenum, anyenum) anyarray stable nonstrict", EnumRange},
};

}  // namespace

const Codec kEnumCodec = {ParseEnum, PrintEnum, ReceiveEnum, SendEnum};
const Codec kDomainCodec = {ParseDomain, PrintDomain, ReceiveDomain, SendDomain};

void AddEnumFunctions(Registry& registry) { registry.Add(kEnumFunctions); }

}  // namespace throngdb::builtin
