#include "types/jsonpath/item.h"

#include <algorithm>

#include "types/numbers/numbers.h"
#include "types/time/calendar.h"

namespace throngdb::builtin {
namespace {

Jsonb ScalarJsonb(JsonKind kind, std::string_view scalar, Arena& arena) {
  char* bytes = arena.Allocate(scalar.size() + 1);
  bytes[0] = static_cast<char>(kind);
  std::ranges::copy(scalar, bytes + 1);
  return Jsonb(Value::Bytes({bytes, scalar.size() + 1}));
}

}  // namespace

PathItem PathItem::OfBool(bool truth) {
  static constexpr char kTruths[][2] = {{Raw(JsonKind::kBoolean), 0}, {Raw(JsonKind::kBoolean), 1}};
  return PathItem(Jsonb(Value::Bytes({kTruths[truth ? 1 : 0], 2})));
}

PathItem PathItem::OfNumber(Value numeric, Arena& arena) {
  return PathItem(ScalarJsonb(JsonKind::kNumber, numeric.AsBytes(), arena));
}

PathItem PathItem::OfInteger(int64_t number, Arena& arena) {
  return OfNumber(MakeNumeric(number, 0, arena), arena);
}

PathItem PathItem::OfString(std::string_view text, Arena& arena) {
  return PathItem(ScalarJsonb(JsonKind::kString, text, arena));
}

PathItem PathItem::OfMoment(Value value, Oid type, const Context& context) {
  if (type == oid::kTimeTz) {
    const TimeTz time = TimeTz::From(value);
    return PathItem(Moment{time.time, type, static_cast<int32_t>(time.offset)});
  }
  const bool zoned = type == oid::kTimestampTz && IsFiniteTimestamp(value.AsInt());
  return PathItem(Moment{value.AsInt(), type,
                         zoned ? OffsetAt(value.AsInt(), context.settings.time_zone).seconds : 0});
}

Jsonb PathItem::ToJsonb(Arena& arena) const {
  if (!is_moment()) return json_;
  std::string text;
  if (moment_.type == oid::kTime || moment_.type == oid::kTimeTz) {
    AppendClock(moment_.word, text);
    if (moment_.type == oid::kTimeTz) AppendOffset(moment_.offset, true, text);
  } else {
    AppendIso8601(Value::Int(moment_.word), moment_.type, TimeZone::Fixed(moment_.offset), text);
  }
  return ScalarJsonb(JsonKind::kString, text, arena);
}

Value PathItem::MomentValue(Arena& arena) const {
  return moment_.type == oid::kTimeTz ? TimeTz{moment_.word, moment_.offset}.ToValue(arena)
                                      : Value::Int(moment_.word);
}

std::string_view PathItem::TypeName() const {
  return is_moment() ? BuiltinType(moment_.type).sql_name : JsonKindName(json_.kind());
}

}  // namespace throngdb::builtin
