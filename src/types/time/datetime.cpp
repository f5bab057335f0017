// The text and binary forms of date, time, timetz, timestamp and timestamptz.

#include <algorithm>

#include "types/core/builtin.h"
#include "types/time/parse.h"

namespace throngdb::builtin {
namespace {

constexpr int32_t kMaxPrecision = 6;

Error TimeOutOfRange(std::string_view what, std::string_view text) {
  return Error(sqlstate::kDatetimeFieldOverflow, "{} out of range: \"{}\"", what, text);
}

const char* InfinityName(int64_t word) { return word < 0 ? "-infinity" : "infinity"; }

void AppendDate(const CivilDate& date, DateStyle style, DateOrder order, std::string& out) {
  if (style == DateStyle::kIso) {
    AppendInt(date.era_year(), out, 4);
    AppendInt(date.month, out += '-', 2);
    AppendInt(date.day, out += '-', 2);
    return;
  }
  const char separator = style == DateStyle::kSql ? '/' : style == DateStyle::kGerman ? '.' : '-';
  const bool day_first = style == DateStyle::kGerman || order == DateOrder::kDmy;
  AppendInt(day_first ? date.day : date.month, out, 2);
  AppendInt(day_first ? date.month : date.day, out += separator, 2);
  AppendInt(date.era_year(), out += separator, 4);
}

void AppendEra(const CivilDate& date, std::string& out) {
  if (date.year <= 0) out += " BC";
}

Value ParseDate(std::string_view text, const Type& type, Context& context) {
  const ParsedDateTime parsed = ParseDateTime(text, type.oid, context);
  if (parsed.infinity != 0) return Value::Int(parsed.infinity < 0 ? INT32_MIN : INT32_MAX);
  if (!IsValidDate(*parsed.date)) throw TimeOutOfRange("date", text);
  return Value::Int(*parsed.date);
}

void PrintDate(Value value, const Type& /*type*/, Context& context, std::string& out) {
  if (!IsFiniteDate(value.AsInt())) {
    out += InfinityName(value.AsInt());
    return;
  }
  const CivilDate date = ToCivil(value.AsInt());
  AppendDate(date, context.settings.date_style, context.settings.date_order, out);
  AppendEra(date, out);
}

Value ReceiveDate(std::string_view bytes, const Type& type, Context& context) {
  const Value date = ReceiveWord(bytes, type, context);
  if (IsFiniteDate(date.AsInt())) CheckedDate(date.AsInt());
  return date;
}

int32_t OffsetOf(const ParsedDateTime& parsed, int64_t date, const Context& context) {
  if (parsed.offset) return *parsed.offset;
  const TimeZone& zone = parsed.zone ? *parsed.zone : context.settings.time_zone;
  if (!IsValidDate(date)) return 0;
  return zone.AtLocalTime(date * (kMicrosPerDay / kMicrosPerSecond) +
                          parsed.time / kMicrosPerSecond);
}

Value ParseTimestamp(std::string_view text, const Type& type, Context& context) {
  const ParsedDateTime parsed = ParseDateTime(text, type.oid, context);
  if (parsed.infinity != 0) return Value::Int(parsed.infinity < 0 ? INT64_MIN : INT64_MAX);
  Int128 time = Combine(*parsed.date, parsed.time);
  if (type.oid == oid::kTimestampTz)
    time -= OffsetOf(parsed, *parsed.date, context) * kMicrosPerSecond;
  if (!IsValidTimestamp(time)) throw TimeOutOfRange("timestamp", text);
  return Value::Int(static_cast<int64_t>(time));
}

void PrintTimestamp(Value value, const Type& type, Context& context, std::string& out) {
  if (!IsFiniteTimestamp(value.AsInt())) {
    out += InfinityName(value.AsInt());
    return;
  }
  const FormatSettings& settings = context.settings;
  const bool zoned = type.oid == oid::kTimestampTz;
  const auto offset = zoned ? OffsetAt(value.AsInt(), settings.time_zone) : TimeZone::Offset{};
  const int64_t local = value.AsInt() + offset.seconds * kMicrosPerSecond;
  const CivilDate date = ToCivil(DateOf(local));
  if (settings.date_style == DateStyle::kPostgres) {
    const std::string_view month = kMonthNames[date.month - 1].substr(0, 3);
    out += kDayNames[DayOfWeek(DateOf(local))].substr(0, 3);
    out += settings.date_order == DateOrder::kDmy ? fmt::format(" {:02} {} ", date.day, month)
                                                  : fmt::format(" {} {:02} ", month, date.day);
    AppendClock(TimeOf(local), out);
    AppendInt(date.era_year(), out += ' ', 4);
  } else {
    AppendDate(date, settings.date_style, settings.date_order, out);
    AppendClock(TimeOf(local), out += ' ');
  }
  if (zoned && settings.date_style == DateStyle::kIso) AppendOffset(offset.seconds, false, out);
  if (zoned && settings.date_style != DateStyle::kIso) out.append(" ").append(offset.abbreviation);
  AppendEra(date, out);
}

Value ReceiveTimestamp(std::string_view bytes, const Type& type, Context& context) {
  const Value time = ReceiveWord(bytes, type, context);
  if (IsFiniteTimestamp(time.AsInt())) CheckedTimestamp(time.AsInt());
  return time;
}

Value ParseTime(std::string_view text, const Type& type, Context& context) {
  return Value::Int(ParseDateTime(text, type.oid, context).time);
}

void PrintTime(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  AppendClock(value.AsInt(), out);
}

int64_t CheckedTime(int64_t time) {
  if (time < 0 || time > kMicrosPerDay)
    throw Error(sqlstate::kDatetimeFieldOverflow, "time out of range");
  return time;
}

Value ReceiveTime(std::string_view bytes, const Type& type, Context& context) {
  return Value::Int(CheckedTime(ReceiveWord(bytes, type, context).AsInt()));
}

Value ParseTimeTz(std::string_view text, const Type& type, Context& context) {
  const ParsedDateTime parsed = ParseDateTime(text, type.oid, context);
  const int64_t today = DateOf(ToLocal(context.transaction_time, context.settings.time_zone));
  return TimeTz{parsed.time, OffsetOf(parsed, parsed.date.value_or(today), context)}.ToValue(
      *context.arena);
}

void PrintTimeTz(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  AppendClock(TimeTz::From(value).time, out);
  AppendOffset(TimeTz::From(value).offset, false, out);
}

// The wire counts the offset west of Greenwich.
Value ReceiveTimeTz(std::string_view bytes, const Type& /*type*/, Context& context) {
  BinaryReader reader(bytes);
  const TimeTz time{CheckedTime(reader.Read<int64_t>()), -int64_t{reader.Read<int32_t>()}};
  reader.Finish();
  if (std::abs(time.offset) >= 16 * 3600) {
    throw Error(sqlstate::kInvalidTimeZoneDisplacementValue, "time zone displacement out of range");
  }
  return time.ToValue(*context.arena);
}

void SendTimeTz(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  AppendBigEndian(out, TimeTz::From(value).time);
  AppendBigEndian(out, static_cast<int32_t>(-TimeTz::From(value).offset));
}

std::pair<int64_t, int64_t> TimeTzRank(Value value) {
  return {TimeTz::From(value).utc_time(), -TimeTz::From(value).offset};
}

int CompareTimeTz(Value left, Value right) { return ThreeWay(TimeTzRank(left), TimeTzRank(right)); }
uint64_t HashTimeTz(Value value) { return HashBytes(value.AsBytes()); }

void AppendTimeTzKey(Value value, std::string& out) {
  AppendIntegerKey(TimeTzRank(value).first, out);
  AppendIntegerKey(TimeTzRank(value).second, out);
}

int32_t EncodePrecision(std::span<const int32_t> modifiers, const Type& type) {
  if (modifiers.size() != 1) throw Error(sqlstate::kInvalidParameterValue, "invalid type modifier");
  if (modifiers[0] < 0) {
    throw Error(sqlstate::kInvalidParameterValue, "{} precision must not be negative",
                Uppercase(type.sql_name.substr(0, type.sql_name.find(' '))) +
                    fmt::format("({}){}", modifiers[0],
                                type.name.ends_with("tz") ? " WITH TIME ZONE" : ""));
  }
  return std::min(modifiers[0], kMaxPrecision);
}

void PrintPrecision(int32_t typmod, std::string& out) { out += fmt::format("({})", typmod); }

Value RoundTime(Value value, int32_t typmod, bool /*is_explicit*/, Arena& /*arena*/) {
  if (!IsFiniteTimestamp(value.AsInt())) return value;
  return Value::Int(static_cast<int64_t>(RoundMicros(value.AsInt(), typmod)));
}

Value RoundTimeTz(Value value, int32_t typmod, bool /*is_explicit*/, Arena& arena) {
  const TimeTz time = TimeTz::From(value);
  return TimeTz{static_cast<int64_t>(RoundMicros(time.time, typmod)), time.offset}.ToValue(arena);
}

}  // namespace

const Codec kDateCodec = {ParseDate, PrintDate, ReceiveDate, SendWord};
const Codec kTimestampCodec = {ParseTimestamp, PrintTimestamp, ReceiveTimestamp, SendWord};
const Codec kTimeCodec = {ParseTime, PrintTime, ReceiveTime, SendWord};
const Codec kTimeTzCodec = {ParseTimeTz, PrintTimeTz, ReceiveTimeTz, SendTimeTz};
const Ordering kTimeTzOrdering = {CompareTimeTz, HashTimeTz, AppendTimeTzKey};
const TypmodRules kTimeTypmod = {EncodePrecision, PrintPrecision, RoundTime};
const TypmodRules kTimeTzTypmod = {EncodePrecision, PrintPrecision, RoundTimeTz};

void AppendIso8601(Value value, Oid type, const TimeZone& zone, std::string& out) {
  const int64_t word = value.AsInt();
  if (type == oid::kDate ? !IsFiniteDate(word) : !IsFiniteTimestamp(word)) {
    out += InfinityName(word);
    return;
  }
  const int64_t local = type == oid::kTimestampTz ? ToLocal(word, zone) : word;
  const CivilDate date = ToCivil(type == oid::kDate ? word : DateOf(local));
  AppendDate(date, DateStyle::kIso, DateOrder::kYmd, out);
  if (type != oid::kDate) AppendClock(TimeOf(local), out += 'T');
  if (type == oid::kTimestampTz) AppendOffset((local - word) / kMicrosPerSecond, true, out);
  AppendEra(date, out);
}

}  // namespace throngdb::builtin
