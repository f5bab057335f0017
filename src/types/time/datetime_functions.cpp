// Casts, arithmetic and constructors of dates and times.

#include <algorithm>
#include <cmath>

#include "types/core/builtin.h"
#include "types/time/interval.h"
#include "types/time/tokens.h"
#include "types/time/zone_abbreviations.h"

namespace throngdb::builtin {
namespace {

const TimeZone& SessionZone(const Call& call) { return call.context.settings.time_zone; }

// The session's zone for a timestamptz, and UTC, in which nothing shifts, for a timestamp.
const TimeZone& ZoneFor(Oid type, const Context& context) {
  static const TimeZone utc;
  return type == oid::kTimestampTz ? context.settings.time_zone : utc;
}

const TimeZone& ArgumentZone(const Call& call) {
  return ZoneFor(call.context.types->BaseTypeOf(call.site.argument_types[0]).oid, call.context);
}

Value FromDate(const Call& call) {
  return Value::Int(DateToTimestamp(call.Int(0), ZoneFor(CastTarget(call).oid, call.context)));
}

Value ToDateCast(const Call& call) {
  if (!IsFiniteTimestamp(call.Int(0))) return Value::Int(call.Int(0) < 0 ? INT32_MIN : INT32_MAX);
  return Value::Int(DateOf(ToLocal(call.Int(0), ArgumentZone(call))));
}

Value ToTimeCast(const Call& call) {
  if (!IsFiniteTimestamp(call.Int(0))) return Value::Null();
  return Value::Int(TimeOf(ToLocal(call.Int(0), ArgumentZone(call))));
}

Value InstantIn(Value local, const TimeZone& zone) {
  return IsFiniteTimestamp(local.AsInt()) ? Value::Int(ToInstant(local.AsInt(), zone)) : local;
}

Value LocalIn(Value instant, const TimeZone& zone) {
  if (!IsFiniteTimestamp(instant.AsInt())) return instant;
  return Value::Int(CheckedTimestamp(ToLocal(instant.AsInt(), zone)));
}

Value AddZone(const Call& call) { return InstantIn(call[0], SessionZone(call)); }
Value DropZone(const Call& call) { return LocalIn(call[0], SessionZone(call)); }

Value InstantToTimeTz(const Call& call) {
  if (!IsFiniteTimestamp(call.Int(0))) return Value::Null();
  const int32_t offset = OffsetAt(call.Int(0), SessionZone(call)).seconds;
  return TimeTz{TimeOf(call.Int(0) + offset * kMicrosPerSecond), offset}.ToValue(call.arena());
}

int64_t Today(const Call& call) {
  return DateOf(ToLocal(call.context.transaction_time, SessionZone(call)));
}

Value TimeToTimeTz(const Call& call) {
  const int64_t local = Today(call) * kMicrosPerDay + call.Int(0);
  return TimeTz{call.Int(0), SessionZone(call).AtLocalTime(local / kMicrosPerSecond)}.ToValue(
      call.arena());
}

Value TimeTzToTime(const Call& call) { return Value::Int(TimeTz::From(call[0]).time); }
Value TimeToInterval(const Call& call) { return Interval{call.Int(0)}.ToValue(call.arena()); }
Value IntervalToTime(const Call& call) {
  if (!Interval::From(call[0]).is_finite())
    throw Error(sqlstate::kDatetimeFieldOverflow, "cannot convert infinite interval to time");
  return Value::Int(TimeOf(Interval::From(call[0]).micros));
}

bool IsTimeOfDay(Oid type) { return type == oid::kTime || type == oid::kTimeTz; }

// Any of the types, plus an interval.
Value TimeShift(const Call& call, Value value, Oid type, const Interval& interval) {
  if (!interval.is_finite() && IsTimeOfDay(type))
    throw Error(sqlstate::kDatetimeFieldOverflow, "cannot add infinite interval to time");
  if (type == oid::kTime) return Value::Int(TimeOf(value.AsInt() + TimeOf(interval.micros)));
  if (type == oid::kTimeTz) {
    const TimeTz time = TimeTz::From(value);
    return TimeTz{TimeOf(time.time + TimeOf(interval.micros)), time.offset}.ToValue(call.arena());
  }
  const TimeZone& zone = ZoneFor(type, call.context);
  const int64_t start = type == oid::kDate ? DateToTimestamp(value.AsInt(), zone) : value.AsInt();
  return Value::Int(Advance(start, interval, zone));
}

template <size_t Moment>
Value TimePlusInterval(const Call& call) {
  return TimeShift(call, call[Moment], call.site.argument_types[Moment],
                   Interval::From(call[1 - Moment]));
}

Value MinusInterval(const Call& call) {
  if (!Interval::From(call[1]).is_finite() && IsTimeOfDay(call.site.argument_types[0]))
    throw Error(sqlstate::kDatetimeFieldOverflow, "cannot subtract infinite interval from time");
  return TimeShift(call, call[0], call.site.argument_types[0], -Interval::From(call[1]));
}

Value AddInZone(const Call& call) {
  return Value::Int(Advance(call.Int(0), Interval::From(call[1]), WholeZoneNamed(call.Bytes(2))));
}

Value SubtractInZone(const Call& call) {
  return Value::Int(Advance(call.Int(0), -Interval::From(call[1]), WholeZoneNamed(call.Bytes(2))));
}

Value AddDays(int64_t date, int64_t days) {
  return Value::Int(IsFiniteDate(date) ? CheckedDate(date + days) : date);
}

template <size_t Date>
Value PlusDays(const Call& call) {
  return AddDays(call.Int(Date), call.Int(1 - Date));
}
Value MinusDays(const Call& call) { return AddDays(call.Int(0), -call.Int(1)); }

template <size_t Date>
Value PlusTime(const Call& call) {
  const int64_t midnight = DateToTimestamp(call.Int(Date), TimeZone());
  if (!IsFiniteTimestamp(midnight)) return Value::Int(midnight);
  const Value time = call[1 - Date];
  return Value::Int(CheckedTimestamp(
      Int128{midnight} + (time.is_bytes() ? TimeTz::From(time).utc_time() : time.AsInt())));
}

Value DateAndTimeInZone(const Call& call) {
  return InstantIn(PlusTime<0>(call), SessionZone(call));
}

Value DateDifference(const Call& call) {
  if (!IsFiniteDate(call.Int(0)) || !IsFiniteDate(call.Int(1))) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "cannot subtract infinite dates");
  }
  return Value::Int(call.Int(0) - call.Int(1));
}

Value TimeDifference(const Call& call) {
  return Interval{call.Int(0) - call.Int(1)}.ToValue(call.arena());
}

// At least one of the two is infinite.
Interval InfiniteDifference(int64_t left, int64_t right) {
  const auto extent = [](int64_t time) {
    return IsFiniteTimestamp(time) ? Interval{} : Interval::Infinite(time < 0 ? -1 : 1);
  };
  return extent(left) - extent(right);
}

Value TimestampDifference(const Call& call) {
  if (!IsFiniteTimestamp(call.Int(0)) || !IsFiniteTimestamp(call.Int(1)))
    return InfiniteDifference(call.Int(0), call.Int(1)).ToValue(call.arena());
  const Int128 micros = Int128{call.Int(0)} - call.Int(1);
  return Interval::Checked(0, micros / kMicrosPerDay, micros % kMicrosPerDay).ToValue(call.arena());
}

// Subtracts field by field. A borrowed month has as many days as the earlier moment's.
Value Age(const Call& call) {
  const TimeZone& zone = ArgumentZone(call);
  int64_t later = call.size() == 2 ? call.Int(0) : DateToTimestamp(Today(call), zone);
  int64_t earlier = call.Int(call.size() - 1);
  // As in PostgreSQL 15, infinity counts as the last moment.
  if (later == INT64_MIN || earlier == INT64_MIN)
    return InfiniteDifference(later, earlier).ToValue(call.arena());
  const bool backwards = later < earlier;
  if (backwards) std::swap(later, earlier);
  const auto split = [&](int64_t time) {
    const int64_t clock = TimeOf(time) + OffsetAt(time, zone).seconds * kMicrosPerSecond;
    return std::pair(ToCivil(DateOf(time) + DateOf(clock)), TimeOf(clock));
  };
  const auto [to, to_clock] = split(later);
  const auto [from, from_clock] = split(earlier);
  const int64_t micros = to_clock - from_clock;
  int64_t days = to.day - from.day + DateOf(micros);
  int64_t months = (to.year - from.year) * 12 + to.month - from.month;
  for (; days < 0; --months) days += DaysInMonth(from.year, from.month);
  const Interval age = Interval::Checked(months, days, TimeOf(micros));
  return (backwards ? -age : age).ToValue(call.arena());
}

TimeZone ZoneArgument(const Call& call) {
  if (call.site.argument_types[0] == oid::kText) return ZoneNamed(call.Bytes(0));
  const Interval offset = Interval::From(call[0]);
  if (offset.months != 0 || offset.days != 0) {
    throw Error(sqlstate::kInvalidParameterValue, "interval time zone \"{}\" must {}",
                ToText(call[0], call.TypeOf(0), call.context),
                offset.is_finite() ? "not include months or days" : "be finite");
  }
  if (Magnitude(offset.micros) > 7 * kMicrosPerDay) {
    throw Error(sqlstate::kInvalidTimeZoneDisplacementValue, "time zone displacement out of range");
  }
  return TimeZone::Fixed(static_cast<int32_t>(offset.micros / kMicrosPerSecond));
}

Value LocalAtZone(const Call& call) {
  return IsFiniteTimestamp(call.Int(1)) ? InstantIn(call[1], ZoneArgument(call)) : call[1];
}

Value InstantAtZone(const Call& call) {
  return IsFiniteTimestamp(call.Int(1)) ? LocalIn(call[1], ZoneArgument(call)) : call[1];
}

Value TimeIn(const Call& call, Value time, const TimeZone& zone) {
  const int32_t offset = OffsetAt(call.context.transaction_time, zone).seconds;
  return TimeTz{TimeOf(TimeTz::From(time).utc_time() + offset * kMicrosPerSecond), offset}.ToValue(
      call.arena());
}

Value TimeAtZone(const Call& call) { return TimeIn(call, call[1], ZoneArgument(call)); }
Value TimeAtLocal(const Call& call) { return TimeIn(call, call[0], SessionZone(call)); }

Value TransactionTime(const Call& call) { return Value::Int(call.context.transaction_time); }
Value StatementTime(const Call& call) { return Value::Int(call.context.statement_time); }
Value ClockTime(const Call& /*call*/) { return Value::Int(TimestampNow()); }

Value IsFiniteDateValue(const Call& call) { return Value::Bool(IsFiniteDate(call.Int(0))); }
Value IsFiniteTimestampValue(const Call& call) {
  return Value::Bool(IsFiniteTimestamp(call.Int(0)));
}
Value IsFiniteInterval(const Call& call) {
  return Value::Bool(Interval::From(call[0]).is_finite());
}

// A negative year is BC.
int64_t DateFromArguments(const Call& call) {
  const CivilDate date{call.Int(0) + (call.Int(0) < 0 ? 1 : 0), static_cast<int>(call.Int(1)),
                       static_cast<int>(call.Int(2))};
  if (call.Int(0) == 0 || date.month < 1 || date.month > 12 || date.day < 1 ||
      date.day > DaysInMonth(date.year, date.month)) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "date field value out of range: {}-{:02}-{:02}",
                date.year, date.month, date.day);
  }
  if (!IsValidDate(ToDate(date))) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "date out of range: {}-{:02}-{:02}", date.year,
                date.month, date.day);
  }
  return ToDate(date);
}

int64_t TimeFromArguments(const Call& call, size_t first) {
  const int64_t hour = call.Int(first);
  const int64_t minute = call.Int(first + 1);
  const double second = call.Float(first + 2);
  if (hour >= 0 && hour <= 24 && minute >= 0 && minute <= 59 && second >= 0 && second <= 60) {
    const int64_t time =
        (hour * 60 + minute) * kMicrosPerMinute + std::llrint(second * kMicrosPerSecond);
    if (time <= kMicrosPerDay) return time;
  }
  throw Error(sqlstate::kDatetimeFieldOverflow, "time field value out of range: {}:{:02}:{:02g}",
              hour, minute, second);
}

Value MakeDate(const Call& call) { return Value::Int(DateFromArguments(call)); }
Value MakeTime(const Call& call) { return Value::Int(TimeFromArguments(call, 0)); }

Value MakeTimestamp(const Call& call) {
  const int64_t date = DateFromArguments(call);
  const Int128 local = Combine(date, TimeFromArguments(call, 3));
  if (call.size() == 6)
    return Value::Int(ToInstant(local, ZoneFor(call.site.result_type, call.context)));
  const std::string_view name = call.Bytes(6);
  if (!name.empty() && IsDigit(name[0])) {
    throw Error(sqlstate::kInvalidParameterValue,
                "invalid input syntax for type numeric time zone: \"{}\"", name)
        .Hint(R"(Numeric time zones must have "-" or "+" as first character.)");
  }
  // Here, unlike in a zone's name, a bare offset counts east.
  const OffsetReading offset = ReadZoneOffset(name);
  if (offset.fault == ReadingFault::kRange)
    throw Error(sqlstate::kInvalidParameterValue, "numeric time zone \"{}\" out of range", name);
  if (offset.fault == ReadingFault::kSyntax) return Value::Int(ToInstant(local, ZoneNamed(name)));
  return Value::Int(CheckedTimestamp(local - offset.seconds * kMicrosPerSecond));
}

Value FromUnixTime(const Call& call) {
  const double seconds = call.Float(0);
  if (std::isnan(seconds)) throw Error(sqlstate::kDatetimeFieldOverflow, "timestamp cannot be NaN");
  if (std::isinf(seconds)) return Value::Int(seconds < 0 ? INT64_MIN : INT64_MAX);
  constexpr int64_t kUnixSecondsAtEpoch = kUnixMicrosAtEpoch / kMicrosPerSecond;
  const double micros = std::rint((seconds - kUnixSecondsAtEpoch) * kMicrosPerSecond);
  if (std::abs(micros) > 1e19 || !IsValidTimestamp(static_cast<Int128>(micros))) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "timestamp out of range: \"{:g}\"", seconds);
  }
  return Value::Int(static_cast<int64_t>(micros));
}

Value DateBin(const Call& call) {
  if (!IsFiniteTimestamp(call.Int(1))) return call[1];
  if (!IsFiniteTimestamp(call.Int(2)))
    throw Error(sqlstate::kDatetimeFieldOverflow, "origin out of range");
  if (!Interval::From(call[0]).is_finite()) {
    throw Error(sqlstate::kDatetimeFieldOverflow,
                "timestamps cannot be binned into infinite intervals");
  }
  if (Interval::From(call[0]).months != 0) {
    throw Error(sqlstate::kFeatureNotSupported,
                "timestamps cannot be binned into intervals containing months or years");
  }
  const Int128 stride = Interval::From(call[0]).total_micros();
  if (stride > INT64_MAX) throw Error(sqlstate::kDatetimeFieldOverflow, "interval out of range");
  if (stride <= 0)
    throw Error(sqlstate::kDatetimeFieldOverflow, "stride must be greater than zero");
  const Int128 excess = (Int128{call.Int(1)} - call.Int(2)) % stride;
  return Value::Int(CheckedTimestamp(call.Int(1) - (excess < 0 ? excess + stride : excess)));
}

// (start, end) OVERLAPS (start, end), where an end may be an interval. A period holds its start
// but not its end. A null end may be anything.
Value TimeOverlaps(const Call& call) {
  Value periods[2][2];
  const Ordering& ordering = OrderingOf(call.TypeOf(0));
  for (size_t i = 0; i < 2; ++i) {
    Value start = call[2 * i];
    Value end = call[2 * i + 1];
    if (call.site.argument_types[2 * i + 1] == oid::kInterval && !end.is_null()) {
      end = start.is_null()
                ? start
                : TimeShift(call, start, call.site.argument_types[0], Interval::From(end));
    }
    if (CompareNullsLast(ordering, start, end) > 0) std::swap(start, end);
    if (start.is_null()) return start;
    periods[i][0] = start;
    periods[i][1] = end;
  }
  const int order = ordering.compare(periods[0][0], periods[1][0]);
  const auto& [first_start, first_end] = periods[order < 0 ? 0 : 1];
  const auto& [second_start, second_end] = periods[order < 0 ? 1 : 0];
  if (first_end.is_null()) return first_end;
  if (order != 0 && ordering.compare(second_start, first_end) < 0) return Value::Bool(true);
  return second_end.is_null() ? second_end : Value::Bool(order == 0);
}

class TimestampSeries final : public RowSource {
 public:
  explicit TimestampSeries(const Call& call)
      : next_(call.Int(0)),
        last_(call.Int(1)),
        step_(Interval::From(call[2])),
        type_(call.site.result_type) {
    if (call.size() == 4) zone_ = WholeZoneNamed(call.Bytes(3));
  }

  bool Next(Context& context, std::span<Value> row) override {
    if (step_.total_micros() > 0 ? next_ > last_ : next_ < last_) return false;
    row[0] = Value::Int(next_);
    next_ = Advance(next_, step_, zone_ ? *zone_ : ZoneFor(type_, context));
    return true;
  }

 private:
  int64_t next_;
  int64_t last_;
  Interval step_;
  Oid type_;
  std::optional<TimeZone> zone_;  // If the call names one.
};

RowSource* TimeGenerateSeries(const Call& call) {
  if (Interval::From(call[2]).total_micros() == 0) {
    throw Error(sqlstate::kInvalidParameterValue, "step size cannot equal zero");
  }
  if (!Interval::From(call[2]).is_finite())
    throw Error(sqlstate::kInvalidParameterValue, "step size cannot be infinite");
  return call.arena().New<TimestampSeries>(call);
}

constexpr FunctionEntry kTimeFunctions[] = {
    {"now() timestamptz stable", TransactionTime},
    {"transaction_timestamp() timestamptz stable", TransactionTime},
    {"statement_timestamp() timestamptz stable", StatementTime},
    {"clock_timestamp() timestamptz volatile", ClockTime},
    {"+(date, int4) date", PlusDays<0>},
    {"+(int4, date) date", PlusDays<1>},
    {"-(date, int4) date", MinusDays},
    {"-(date, date) int4", DateDifference},
    {"+(date, time) timestamp", PlusTime<0>},
    {"+(time, date) timestamp", PlusTime<1>},
    {"+(date, timetz) timestamptz", PlusTime<0>},
    {"+(timetz, date) timestamptz", PlusTime<1>},
    {"timestamp(date, time) timestamp", PlusTime<0>},
    {"timestamptz(date, timetz) timestamptz", PlusTime<0>},
    {"timestamptz(date, time) timestamptz stable", DateAndTimeInZone},
    {"+(date, interval) timestamp", TimePlusInterval<0>},
    {"+(interval, date) timestamp", TimePlusInterval<1>},
    {"-(date, interval) timestamp", MinusInterval},
    {"+(timestamp|time|timetz, interval) $1", TimePlusInterval<0>},
    {"+(interval, timestamp|time|timetz) $2", TimePlusInterval<1>},
    {"-(timestamp|time|timetz, interval) $1", MinusInterval},
    {"+(timestamptz, interval) timestamptz stable", TimePlusInterval<0>},
    {"+(interval, timestamptz) timestamptz stable", TimePlusInterval<1>},
    {"-(timestamptz, interval) timestamptz stable", MinusInterval},
    {"date_add(timestamptz, interval) timestamptz stable", TimePlusInterval<0>},
    {"date_add(timestamptz, interval, text) timestamptz", AddInZone},
    {"date_subtract(timestamptz, interval) timestamptz stable", MinusInterval},
    {"date_subtract(timestamptz, interval, text) timestamptz", SubtractInZone},
    {"-(time, time) interval", TimeDifference},
    {"-(timestamp, timestamp) interval", TimestampDifference},
    {"-(timestamptz, timestamptz) interval", TimestampDifference},
    {"age(timestamp, timestamp) interval", Age},
    {"age(timestamptz, timestamptz) interval", Age},
    {"age(timestamp|timestamptz) interval stable", Age},
    {"timezone(text|interval, timestamp) timestamptz", LocalAtZone},
    {"timezone(text|interval, timestamptz) timestamp", InstantAtZone},
    {"timezone(text|interval, timetz) timetz stable", TimeAtZone},
    {"timezone(timestamp) timestamptz stable", AddZone},
    {"timezone(timestamptz) timestamp stable", DropZone},
    {"timezone(timetz) timetz stable", TimeAtLocal},
    {"isfinite(date) bool", IsFiniteDateValue},
    {"isfinite(timestamp|timestamptz) bool", IsFiniteTimestampValue},
    {"isfinite(interval) bool", IsFiniteInterval},
    {"make_date(year int4, month int4, day int4) date", MakeDate},
    {"make_time(hour int4, min int4, sec float8) time", MakeTime},
    {"make_timestamp(year int4, month int4, mday int4, hour int4, min int4, sec float8) timestamp",
     MakeTimestamp},
    {"make_timestamptz(year int4, month int4, mday int4, hour int4, min int4, sec float8) "
     "timestamptz stable",
     MakeTimestamp},
    {"make_timestamptz(year int4, month int4, mday int4, hour int4, min int4, sec float8, "
     "timezone text) timestamptz stable",
     MakeTimestamp},
    {"to_timestamp(float8) timestamptz", FromUnixTime},
    {"date_bin(interval, timestamp, timestamp) timestamp", DateBin},
    {"date_bin(interval, timestamptz, timestamptz) timestamptz", DateBin},
    {"overlaps(time, time|interval, time, time|interval) bool nonstrict", TimeOverlaps},
    {"overlaps(timetz, timetz, timetz, timetz) bool nonstrict", TimeOverlaps},
    {"overlaps(timestamp, timestamp|interval, timestamp, timestamp|interval) bool nonstrict",
     TimeOverlaps},
    {"overlaps(timestamptz, timestamptz|interval, timestamptz, timestamptz|interval) bool "
     "stable nonstrict",
     TimeOverlaps},
    {"generate_series(timestamp, timestamp, interval) setof timestamp", TimeGenerateSeries},
    {"generate_series(timestamptz, timestamptz, interval) setof timestamptz stable",
     TimeGenerateSeries},
    {"generate_series(timestamptz, timestamptz, interval, text) setof timestamptz",
     TimeGenerateSeries},
};

constexpr CastEntry kTimeCasts[] = {
    {"date -> timestamp implicit", FromDate},
    {"date -> timestamptz implicit stable", FromDate},
    {"timestamp -> date assignment", ToDateCast},
    {"timestamp -> time assignment", ToTimeCast},
    {"timestamp -> timestamptz implicit stable", AddZone},
    {"timestamptz -> date assignment stable", ToDateCast},
    {"timestamptz -> time assignment stable", ToTimeCast},
    {"timestamptz -> timetz assignment stable", InstantToTimeTz},
    {"timestamptz -> timestamp assignment stable", DropZone},
    {"time -> timetz implicit stable", TimeToTimeTz},
    {"time -> interval implicit", TimeToInterval},
    {"timetz -> time assignment", TimeTzToTime},
    {"interval -> time assignment", IntervalToTime},
};

}  // namespace

void AddDateTimeFunctions(Registry& registry) {
  registry.Add(kTimeFunctions);
  registry.Add(kTimeCasts);
}

}  // namespace throngdb::builtin
