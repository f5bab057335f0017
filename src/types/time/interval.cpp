// The interval type: its order, modifiers and arithmetic.

#include "types/time/interval.h"

#include <algorithm>
#include <cmath>

#include "types/core/builtin.h"

namespace throngdb::builtin {
namespace {

namespace fields = interval_fields;

constexpr int32_t kAnyPrecision = 0xFFFF;
constexpr double kSecondsPerDay = 86400;

Error IntervalOutOfRange() {
  return Error(sqlstate::kDatetimeFieldOverflow, "interval out of range");
}

Value IntervalParse(std::string_view text, const Type& /*type*/, Context& context) {
  return ParseInterval(text, kNoTypmod, context);
}

void IntervalPrint(Value value, const Type& /*type*/, Context& context, std::string& out) {
  AppendInterval(Interval::From(value), context.settings.interval_style, out);
}

Value IntervalReceive(std::string_view bytes, const Type& /*type*/, Context& context) {
  BinaryReader reader(bytes);
  const Interval interval{reader.Read<int64_t>(), reader.Read<int32_t>(), reader.Read<int32_t>()};
  reader.Finish();
  const Interval infinite = Interval::Infinite(interval.micros < 0 ? -1 : 1);
  if (interval.micros == infinite.micros && interval.days == infinite.days &&
      interval.months == infinite.months) {
    return infinite.ToValue(*context.arena);
  }
  return interval.ToValue(*context.arena);
}

void IntervalSend(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  const Interval interval = Interval::From(value);
  AppendBigEndian(out, interval.micros);
  AppendBigEndian(out, interval.days);
  AppendBigEndian(out, interval.months);
}

int IntervalCompare(Value left, Value right) {
  return ThreeWay(Interval::From(left).rank(), Interval::From(right).rank());
}

uint64_t IntervalHash(Value value) {
  return MixHash(static_cast<uint64_t>(Interval::From(value).total_micros()));
}

void IntervalAppendKey(Value value, std::string& out) {
  const Int128 total = Interval::From(value).rank();
  AppendIntegerKey(static_cast<int64_t>(total >> 64), out);
  AppendBigEndian(out, static_cast<uint64_t>(total));
}

struct FieldRange {
  int32_t fields;
  const char* text;
};

constexpr FieldRange kRanges[] = {
    {fields::kAll, ""},
    {fields::kYear, " year"},
    {fields::kMonth, " month"},
    {fields::kDay, " day"},
    {fields::kHour, " hour"},
    {fields::kMinute, " minute"},
    {fields::kSecond, " second"},
    {fields::kYear | fields::kMonth, " year to month"},
    {fields::kDay | fields::kHour, " day to hour"},
    {fields::kDay | fields::kHour | fields::kMinute, " day to minute"},
    {fields::kDay | fields::kHour | fields::kMinute | fields::kSecond, " day to second"},
    {fields::kHour | fields::kMinute, " hour to minute"},
    {fields::kHour | fields::kMinute | fields::kSecond, " hour to second"},
    {fields::kMinute | fields::kSecond, " minute to second"},
};

int32_t IntervalEncodeTypmod(std::span<const int32_t> modifiers, const Type& /*type*/) {
  if (modifiers.size() > 2 || std::ranges::count(kRanges, modifiers[0], &FieldRange::fields) == 0) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid INTERVAL type modifier");
  }
  if (modifiers.size() == 1) {
    return modifiers[0] == fields::kAll ? kNoTypmod : modifiers[0] << 16 | kAnyPrecision;
  }
  if (modifiers[1] < 0) {
    throw Error(sqlstate::kInvalidParameterValue, "INTERVAL({}) precision must not be negative",
                modifiers[1]);
  }
  return modifiers[0] << 16 | std::min(modifiers[1], 6);
}

void IntervalPrintTypmod(int32_t typmod, std::string& out) {
  for (const FieldRange& range : kRanges) {
    if (range.fields == typmod >> 16) out += range.text;
  }
  if ((typmod & kAnyPrecision) != kAnyPrecision) out += fmt::format("({})", typmod & kAnyPrecision);
}

Value IntervalApplyTypmod(Value value, int32_t typmod, bool /*is_explicit*/, Arena& arena) {
  const Interval interval = Interval::From(value);
  if (!interval.is_finite()) return value;
  const Unit smallest = SmallestField(typmod);
  if (smallest != Unit::kSecond) return Truncate(interval, smallest).ToValue(arena);
  const Int128 micros = RoundMicros(interval.micros, typmod & kAnyPrecision);
  return Interval::Checked(interval.months, interval.days, micros).ToValue(arena);
}

// Takes each part already scaled. A fraction of a month spills into days, and of a day into time.
Interval FromFractions(double months, double days, double micros) {
  if (!(std::abs(months) < 1e10 && std::abs(days) < 1e10 && std::abs(micros) < 1e19))
    throw IntervalOutOfRange();
  const auto round_to_micros = [](double number) { return std::rint(number * 1e6) / 1e6; };
  const double spilled_days = round_to_micros((months - std::trunc(months)) * 30);
  double seconds = round_to_micros(
      (days - std::trunc(days) + spilled_days - std::trunc(spilled_days)) * kSecondsPerDay);
  const double carried = std::trunc(seconds / kSecondsPerDay);
  seconds -= carried * kSecondsPerDay;
  return Interval::Checked(
      static_cast<int64_t>(months),
      static_cast<int64_t>(std::trunc(days) + std::trunc(spilled_days) + carried),
      static_cast<Int128>(std::rint(micros + seconds * kMicrosPerSecond)));
}

// The sign of infinity times zero, and of opposite infinities added, is 0: they have no value.
Interval InfiniteWithSign(int sign) {
  if (sign == 0) throw IntervalOutOfRange();
  return Interval::Infinite(sign);
}

Interval Argument(const Call& call, size_t index) { return Interval::From(call[index]); }

Value IntervalNegate(const Call& call) { return (-Argument(call, 0)).ToValue(call.arena()); }
Value IntervalAdd(const Call& call) {
  return (Argument(call, 0) + Argument(call, 1)).ToValue(call.arena());
}
Value IntervalSubtract(const Call& call) {
  return (Argument(call, 0) - Argument(call, 1)).ToValue(call.arena());
}
Value IntervalMultiply(const Call& call) {
  return (Argument(call, 0) * call.Float(1)).ToValue(call.arena());
}
Value MultiplyReversed(const Call& call) {
  return (Argument(call, 1) * call.Float(0)).ToValue(call.arena());
}
Value IntervalDivide(const Call& call) {
  return (Argument(call, 0) / call.Float(1)).ToValue(call.arena());
}

Value JustifyHours(const Call& call) {
  const Interval interval = Argument(call, 0);
  if (!interval.is_finite()) return call[0];
  const Int128 total = Combine(interval.days, interval.micros);
  return Interval::Checked(interval.months, total / kMicrosPerDay, total % kMicrosPerDay)
      .ToValue(call.arena());
}

Value JustifyDays(const Call& call) {
  const Interval interval = Argument(call, 0);
  if (!interval.is_finite()) return call[0];
  const int64_t total = int64_t{interval.months} * 30 + interval.days;
  return Interval::Checked(total / 30, total % 30, interval.micros).ToValue(call.arena());
}

Value Justify(const Call& call) {
  if (!Argument(call, 0).is_finite()) return call[0];
  const Int128 total = Argument(call, 0).total_micros();
  const Int128 days = total / kMicrosPerDay;
  return Interval::Checked(days / 30, days % 30, total % kMicrosPerDay).ToValue(call.arena());
}

Value Make(const Call& call) {
  const double micros = std::rint(call.Float(6) * kMicrosPerSecond);
  if (!(std::abs(micros) < 1e19)) throw IntervalOutOfRange();
  return Interval::Checked(call.Int(0) * 12 + call.Int(1), call.Int(2) * 7 + call.Int(3),
                           Int128{call.Int(4) * 60 + call.Int(5)} * kMicrosPerMinute +
                               static_cast<Int128>(micros))
      .ToValue(call.arena());
}

constexpr FunctionEntry kIntervalFunctions[] = {
    {"-(interval) interval", IntervalNegate},
    {"+(interval, interval) interval", IntervalAdd},
    {"-(interval, interval) interval", IntervalSubtract},
    {"*(interval, float8) interval", IntervalMultiply},
    {"*(float8, interval) interval", MultiplyReversed},
    {"/(interval, float8) interval", IntervalDivide},
    {"justify_hours(interval) interval", JustifyHours},
    {"justify_days(interval) interval", JustifyDays},
    {"justify_interval(interval) interval", Justify},
    {"make_interval(years int4 = 0, months int4 = 0, weeks int4 = 0, days int4 = 0, "
     "hours int4 = 0, mins int4 = 0, secs float8 = 0) interval",
     Make},
};

}  // namespace

const Codec kIntervalCodec = {IntervalParse, IntervalPrint, IntervalReceive, IntervalSend};
const Ordering kIntervalOrdering = {IntervalCompare, IntervalHash, IntervalAppendKey};
const TypmodRules kIntervalTypmod = {IntervalEncodeTypmod, IntervalPrintTypmod,
                                     IntervalApplyTypmod};

Interval Interval::Checked(Int128 months, Int128 days, Int128 micros) {
  const Interval result{static_cast<int64_t>(micros), static_cast<int32_t>(days),
                        static_cast<int32_t>(months)};
  if (result.micros != micros || result.days != days || result.months != months)
    throw IntervalOutOfRange();
  return result;
}

Interval Interval::operator-() const { return Interval{} - *this; }

Interval Interval::operator+(const Interval& other) const {
  if (!is_finite() || !other.is_finite()) return InfiniteWithSign(infinity + other.infinity);
  return Checked(Int128{months} + other.months, Int128{days} + other.days,
                 Int128{micros} + other.micros);
}

Interval Interval::operator-(const Interval& other) const {
  if (!is_finite() || !other.is_finite()) return InfiniteWithSign(infinity - other.infinity);
  return Checked(Int128{months} - other.months, Int128{days} - other.days,
                 Int128{micros} - other.micros);
}

Interval Interval::operator*(double factor) const {
  if (!is_finite() || std::isinf(factor))
    return InfiniteWithSign(ThreeWay(rank(), Int128{0}) * ThreeWay(factor, 0.0));
  return FromFractions(months * factor, days * factor, static_cast<double>(micros) * factor);
}

Interval Interval::operator/(double divisor) const {
  if (divisor == 0) throw DivisionByZero();
  if (!is_finite())
    return InfiniteWithSign(std::isinf(divisor) ? 0 : infinity * ThreeWay(divisor, 0.0));
  return FromFractions(months / divisor, days / divisor, static_cast<double>(micros) / divisor);
}

Unit SmallestField(int32_t typmod) {
  const int32_t kept = typmod < 0 ? fields::kAll : typmod >> 16;
  if ((kept & fields::kSecond) != 0) return Unit::kSecond;
  if ((kept & fields::kMinute) != 0) return Unit::kMinute;
  if ((kept & fields::kHour) != 0) return Unit::kHour;
  if ((kept & fields::kDay) != 0) return Unit::kDay;
  return (kept & fields::kMonth) != 0 ? Unit::kMonth : Unit::kYear;
}

Interval Truncate(Interval interval, Unit unit) {
  if (!interval.is_finite()) return interval;
  if (unit < Unit::kDay) {
    interval.micros -= interval.micros % MicrosIn(unit);
    return interval;
  }
  if (unit < Unit::kMonth) return {0, interval.days, interval.months};
  return {0, 0, interval.months - interval.months % MonthsIn(unit)};
}

int64_t Advance(int64_t time, const Interval& interval, const TimeZone& zone) {
  if (!interval.is_finite()) {
    const bool backwards = interval.infinity < 0;
    // Opposite infinities have no sum, which this refuses.
    if (time == (backwards ? INT64_MAX : INT64_MIN)) CheckedTimestamp(time);
    return backwards ? INT64_MIN : INT64_MAX;
  }
  if (!IsFiniteTimestamp(time)) return time;
  if (interval.months != 0) {
    const int64_t local = ToLocal(time, zone);
    CivilDate date = ToCivil(DateOf(local));
    const int64_t months = date.year * 12 + date.month - 1 + interval.months;
    date.year = FloorDivide(months, 12);
    date.month = static_cast<int>(FloorModulo(months, 12)) + 1;
    date.day = std::min(date.day, DaysInMonth(date.year, date.month));
    time = ToInstant(Combine(ToDate(date), TimeOf(local)), zone);
  }
  if (interval.days != 0) time = ToInstant(Combine(interval.days, ToLocal(time, zone)), zone);
  return CheckedTimestamp(Int128{time} + interval.micros);
}

void AddIntervalFunctions(Registry& registry) { registry.Add(kIntervalFunctions); }

}  // namespace throngdb::builtin
