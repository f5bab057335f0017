#include "types/time/moments.h"

#include <algorithm>
#include <span>

#include "types/arrays/array.h"
#include "types/core/builtin.h"
#include "types/time/calendar.h"

namespace throngdb::builtin {
namespace {

Oid WiderMomentType(Oid left, Oid right) {
  return left == oid::kTimestampTz || right == oid::kTimestampTz ? oid::kTimestampTz
                                                                 : oid::kTimestamp;
}

Value WidenToCompare(const Call& call) {
  const Type& source = call.context.types->BaseTypeOf(call.site.argument_types[0]);
  const Type& target = CastTarget(call);
  if (!source.is_array())
    return Value::Int(WidenedMoment(call.Int(0), source.oid, target.oid, call.context));
  const ArrayView array(call[0]);
  const Oid from = call.context.types->BaseTypeOf(source.element).oid;
  const std::span<Value> elements = array.Elements(call.arena());
  for (Value& element : elements) {
    if (element.is_null()) continue;
    element = Value::Int(WidenedMoment(element.AsInt(), from, target.element, call.context));
  }
  return MakeArray(BuiltinType(target.element), elements, array.dimensions(), call.arena());
}

template <bool Less, bool Equal, bool Greater>
Value CompareMoments(const Call& call) {
  const std::span<const Oid> types = call.site.argument_types;
  const Oid wider = WiderMomentType(types[0], types[1]);
  const int64_t left = WidenedMoment(call.Int(0), types[0], wider, call.context);
  const int64_t right = WidenedMoment(call.Int(1), types[1], wider, call.context);
  return Value::Bool(left < right ? Less : left == right ? Equal : Greater);
}

struct MomentOperator {
  const char* symbol;
  ScalarFunction body;
};

constexpr MomentOperator kMomentOperators[] = {
    {"=", CompareMoments<false, true, false>}, {"<>", CompareMoments<true, false, true>},
    {"<", CompareMoments<true, false, false>}, {"<=", CompareMoments<true, true, false>},
    {">", CompareMoments<false, false, true>}, {">=", CompareMoments<false, true, true>},
};

constexpr const char* kMomentOperands[] = {
    "(date, timestamp) bool",
    "(timestamp, date) bool",
    "(date|timestamp, timestamptz) bool stable",
    "(timestamptz, date|timestamp) bool stable",
};

}  // namespace

int64_t WidenedMoment(int64_t word, Oid source, Oid target, const Context& context) {
  if (source == target) return word;
  if (source == oid::kDate ? !IsFiniteDate(word) : !IsFiniteTimestamp(word))
    return word < 0 ? INT64_MIN : INT64_MAX;
  Int128 time = source == oid::kDate ? Combine(word, 0) : word;
  if (target == oid::kTimestampTz && IsValidTimestamp(time)) {
    const int64_t seconds = FloorDivide(static_cast<int64_t>(time), kMicrosPerSecond);
    time -= context.settings.time_zone.AtLocalTime(seconds) * kMicrosPerSecond;
  }
  return static_cast<int64_t>(std::clamp<Int128>(time, kFirstTimestamp - 1, kTimestampsEnd));
}

void AddMomentComparisons(Registry& registry) {
  for (const MomentOperator& each : kMomentOperators) {
    for (const char* operands : kMomentOperands) {
      const std::string signature = std::string(each.symbol) + operands;
      const FunctionEntry entry(signature.c_str(), each.body);
      registry.Add(std::span(&entry, 1));
    }
  }
}

}  // namespace throngdb::builtin

namespace throngdb::inline types_layer {

Oid ComparedMomentType(const Function& function) {
  if (!function.is_operator || std::ranges::count(builtin::kMomentOperators, function.scalar,
                                                  &builtin::MomentOperator::body) == 0)
    return oid::kNone;
  return builtin::WiderMomentType(function.parameters[0].type, function.parameters[1].type);
}

const Function& WideningToCompare(Oid type) {
  static const Function local{.name = "timestamp", .scalar = builtin::WidenToCompare};
  static const Function zoned{
      .name = "timestamptz", .volatility = Volatility::kStable, .scalar = builtin::WidenToCompare};
  return type == oid::kTimestampTz ? zoned : local;
}

}  // namespace throngdb::inline types_layer
