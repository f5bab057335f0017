// extract, date_part and date_trunc.

#include "types/core/builtin.h"
#include "types/numbers/numbers.h"
#include "types/time/interval.h"
#include "types/time/zone_abbreviations.h"

namespace throngdb::builtin {
namespace {

Unit UnitArgument(const Call& call, std::optional<Unit> (*find)(std::string_view) = FindUnit) {
  if (const std::optional<Unit> unit = find(call.Bytes(0))) return *unit;
  throw Error(sqlstate::kInvalidParameterValue, "unit \"{}\" not recognized for type {}",
              Lowercase(call.Bytes(0)), call.TypeOf(1).sql_name);
}

Error UnsupportedUnit(const Call& call) {
  return Error(sqlstate::kFeatureNotSupported, "unit \"{}\" not supported for type {}",
               Lowercase(call.Bytes(0)), call.TypeOf(1).sql_name);
}

// coefficient / 10^scale.
struct Exact {
  Int128 coefficient;
  int scale = 0;
};

// Centuries and millennia start with a year that ends in 1, and there is no zeroth one.
int64_t Ordinal(int64_t year, int64_t years) {
  return year > 0 ? (year + years - 1) / years : -((years - year) / years);
}

std::optional<Exact> DateField(Unit unit, int64_t date) {
  const CivilDate civil = ToCivil(date);
  const auto signed_year = [](int64_t year) { return year > 0 ? year : year - 1; };
  switch (unit) {
    case Unit::kDay:
      return Exact{civil.day};
    case Unit::kWeek:
      return Exact{IsoWeekOf(date).week};
    case Unit::kMonth:
      return Exact{civil.month};
    case Unit::kQuarter:
      return Exact{(civil.month + 2) / 3};
    case Unit::kYear:
      return Exact{signed_year(civil.year)};
    case Unit::kDecade:
      return Exact{FloorDivide(civil.year, 10)};
    case Unit::kCentury:
      return Exact{Ordinal(civil.year, 100)};
    case Unit::kMillennium:
      return Exact{Ordinal(civil.year, 1000)};
    case Unit::kDayOfWeek:
      return Exact{DayOfWeek(date)};
    case Unit::kIsoDayOfWeek:
      return Exact{(DayOfWeek(date) + 6) % 7 + 1};
    case Unit::kDayOfYear:
      return Exact{DayOfYear(date)};
    case Unit::kIsoYear:
      return Exact{signed_year(IsoWeekOf(date).year)};
    case Unit::kJulian:
      return Exact{date + kJulianDayAtEpoch};
    case Unit::kEpoch:
      return Exact{Combine(date, kUnixMicrosAtEpoch) / kMicrosPerSecond};
    default:
      return std::nullopt;
  }
}

std::optional<Exact> ClockField(Unit unit, int64_t micros) {
  if (unit <= Unit::kSecond) return Exact{micros % kMicrosPerMinute, 3 * Raw(unit)};
  if (unit == Unit::kMinute) return Exact{micros / kMicrosPerMinute % 60};
  if (unit == Unit::kHour) return Exact{micros / kMicrosPerHour};
  return std::nullopt;
}

std::optional<Exact> ZoneField(Unit unit, int64_t offset) {
  if (unit == Unit::kTimeZone) return Exact{offset};
  if (unit == Unit::kTimeZoneHour) return Exact{offset / 3600};
  if (unit == Unit::kTimeZoneMinute) return Exact{offset / 60 % 60};
  return std::nullopt;
}

std::optional<Exact> IntervalField(Unit unit, const Interval& interval) {
  if (unit == Unit::kEpoch) {
    constexpr int64_t kMicrosPerYear = 1461 * kMicrosPerDay / 4;
    return Exact{Int128{interval.months / 12} * kMicrosPerYear +
                     Combine(interval.months % 12 * 30 + int64_t{interval.days}, interval.micros),
                 6};
  }
  if (unit == Unit::kDay) return Exact{interval.days};
  if (unit == Unit::kWeek) return Exact{interval.days / 7};
  if (unit == Unit::kMonth) return Exact{interval.months % 12};
  if (unit == Unit::kQuarter) return Exact{interval.months % 12 / 3 + 1};
  if (unit >= Unit::kYear && unit <= Unit::kMillennium)
    return Exact{interval.months / MonthsIn(unit)};
  return ClockField(unit, interval.micros);
}

std::optional<Exact> TimestampField(Unit unit, int64_t time, const TimeZone* zone) {
  if (unit == Unit::kEpoch) return Exact{Int128{time} + kUnixMicrosAtEpoch, 6};
  const int64_t local = zone != nullptr ? ToLocal(time, *zone) : time;
  if (unit <= Unit::kHour) return ClockField(unit, TimeOf(local));
  if (unit < Unit::kTimeZone) return DateField(unit, DateOf(local));
  return zone != nullptr ? ZoneField(unit, (local - time) / kMicrosPerSecond) : std::nullopt;
}

// Of an infinity, a field that only ever grows is infinite, and the others are null.
Value InfiniteField(const Call& call, Unit unit) {
  const bool grows = unit >= Unit::kYear && unit <= Unit::kEpoch &&
                     (unit <= Unit::kMillennium || unit >= Unit::kIsoYear);
  if (!grows) return Value::Null();
  return SpecialNumeric(call.Int(1) < 0 ? NumericKind::kMinusInfinity : NumericKind::kInfinity,
                        call.arena());
}

Value InfiniteIntervalField(const Call& call, Unit unit) {
  if (unit != Unit::kHour && unit != Unit::kDay && unit < Unit::kYear) return Value::Null();
  const bool negative = Interval::From(call[1]).infinity < 0;
  return SpecialNumeric(negative ? NumericKind::kMinusInfinity : NumericKind::kInfinity,
                        call.arena());
}

Value Extract(const Call& call) {
  const Oid type = call.site.argument_types[1];
  const Value value = call[1];
  const Unit unit = UnitArgument(call);
  Arena& arena = call.arena();
  std::optional<Exact> field;
  if (type == oid::kInterval) {
    field = IntervalField(unit, Interval::From(value));
    if (field && !Interval::From(value).is_finite()) return InfiniteIntervalField(call, unit);
  } else if (type == oid::kTime || type == oid::kTimeTz) {
    const TimeTz time = type == oid::kTime ? TimeTz{value.AsInt()} : TimeTz::From(value);
    field = unit == Unit::kEpoch ? Exact{time.utc_time(), 6} : ClockField(unit, time.time);
    if (!field && type == oid::kTimeTz) field = ZoneField(unit, time.offset);
  } else if (type == oid::kDate) {
    field = DateField(unit, value.AsInt());
    if (field && !IsFiniteDate(value.AsInt())) return InfiniteField(call, unit);
  } else {
    if (!IsFiniteTimestamp(value.AsInt())) return InfiniteField(call, unit);
    const TimeZone* zone = type == oid::kTimestampTz ? &call.context.settings.time_zone : nullptr;
    field = TimestampField(unit, value.AsInt(), zone);
    if (unit == Unit::kJulian) {
      const int64_t time = TimeOf(zone != nullptr ? ToLocal(value.AsInt(), *zone) : value.AsInt());
      const Value fraction =
          DivideNumerics(MakeNumeric(time, 0, arena), MakeNumeric(kMicrosPerDay, 0, arena), arena);
      return AddNumerics(MakeNumeric(field->coefficient, 0, arena), fraction, arena);
    }
  }
  if (!field) throw UnsupportedUnit(call);
  return MakeNumeric(field->coefficient, field->scale, arena);
}

// Unlike extract, this takes a date for its midnight.
Value DatePart(const Call& call) {
  const Oid type = call.site.argument_types[1];
  const Oid types[] = {oid::kText, type == oid::kDate ? oid::kTimestamp : type};
  const Value arguments[] = {
      call[0], type == oid::kDate ? Value::Int(DateToTimestamp(call.Int(1), TimeZone())) : call[1]};
  const Value field = Extract({call.context, {.argument_types = types}, arguments});
  return field.is_null() ? field : Value::Float(NumericToFloat(field));
}

int64_t TruncateDate(int64_t date, Unit unit) {
  if (unit == Unit::kDay) return date;
  if (unit == Unit::kWeek) return date - (DayOfWeek(date) + 6) % 7;
  const CivilDate civil = ToCivil(date);
  const int64_t origin = unit >= Unit::kCentury ? 12 : 0;
  int64_t months = civil.year * 12 + civil.month - 1;
  months -= FloorModulo(months - origin, MonthsIn(unit));
  return ToDate({FloorDivide(months, 12), static_cast<int>(FloorModulo(months, 12)) + 1, 1});
}

Value TruncateIn(const Call& call, const TimeZone& zone) {
  if (!IsFiniteTimestamp(call.Int(1))) return call[1];
  const Unit unit = UnitArgument(call, FindFieldUnit);
  if (unit > Unit::kMillennium) throw UnsupportedUnit(call);
  const int64_t local = ToLocal(call.Int(1), zone);
  // Within a day the offset is kept, so that a repeated hour stays the one that it was.
  if (unit < Unit::kDay) return Value::Int(call.Int(1) - FloorModulo(local, MicrosIn(unit)));
  return Value::Int(ToInstant(Combine(TruncateDate(DateOf(local), unit), 0), zone));
}

Value TruncateLocal(const Call& call) { return TruncateIn(call, TimeZone()); }
Value TruncateInstant(const Call& call) {
  return TruncateIn(call, call.context.settings.time_zone);
}

Value TruncateInZone(const Call& call) {
  if (!IsFiniteTimestamp(call.Int(1))) return call[1];
  return TruncateIn(call, WholeZoneNamed(call.Bytes(2)));
}

Value TruncateInterval(const Call& call) {
  const Unit unit = UnitArgument(call, FindFieldUnit);
  if (unit > Unit::kMillennium || unit == Unit::kWeek) throw UnsupportedUnit(call);
  return Truncate(Interval::From(call[1]), unit).ToValue(call.arena());
}

constexpr FunctionEntry kTimeFieldFunctions[] = {
    {"extract(text, date|time|timetz|timestamp|interval) numeric", Extract},
    {"extract(text, timestamptz) numeric stable", Extract},
    {"date_part(text, date|time|timetz|timestamp|interval) float8", DatePart},
    {"date_part(text, timestamptz) float8 stable", DatePart},
    {"date_trunc(text, timestamp) timestamp", TruncateLocal},
    {"date_trunc(text, timestamptz) timestamptz stable", TruncateInstant},
    {"date_trunc(text, timestamptz, text) timestamptz", TruncateInZone},
    {"date_trunc(text, interval) interval", TruncateInterval},
};

}  // namespace

void AddDateTimeFields(Registry& registry) { registry.Add(kTimeFieldFunctions); }

}  // namespace throngdb::builtin
