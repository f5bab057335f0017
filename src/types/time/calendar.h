// The proleptic Gregorian calendar, and the words that hold dates and times.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "types/core/support.h"

namespace throngdb::builtin {

inline constexpr int64_t kMicrosPerSecond = 1'000'000;
inline constexpr int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;
inline constexpr int64_t kMicrosPerHour = 60 * kMicrosPerMinute;
inline constexpr int64_t kMicrosPerDay = 24 * kMicrosPerHour;

inline constexpr int64_t kJulianDayAtEpoch = 2451545;

// The greatest and the least word of each type stand for infinity and -infinity.
constexpr bool IsFiniteDate(int64_t date) { return date != INT32_MIN && date != INT32_MAX; }
constexpr bool IsFiniteTimestamp(int64_t time) { return time != INT64_MIN && time != INT64_MAX; }

// From 4714-11-24 BC to the end of 5874897, and of 294276.
constexpr bool IsValidDate(int64_t date) { return date >= -kJulianDayAtEpoch && date < 2145031949; }
inline constexpr int64_t kFirstTimestamp = -kJulianDayAtEpoch * kMicrosPerDay;
inline constexpr int64_t kTimestampsEnd = 9223371331200000000;
constexpr bool IsValidTimestamp(Int128 time) {
  return time >= kFirstTimestamp && time < kTimestampsEnd;
}

// These throw 22008.
int64_t CheckedDate(int64_t date);
int64_t CheckedTimestamp(Int128 time);

// Year 0 is 1 BC.
struct CivilDate {
  int64_t year = 2000;
  int month = 1;
  int day = 1;

  // As it is written, with BC after it if need be.
  int64_t era_year() const { return year > 0 ? year : 1 - year; }
};

int DaysInMonth(int64_t year, int month);
int64_t ToDate(const CivilDate& civil);
CivilDate ToCivil(int64_t date);

// Sunday is 0.
inline int DayOfWeek(int64_t date) { return static_cast<int>(FloorModulo(date + 6, 7)); }
int DayOfYear(int64_t date);

struct IsoWeek {
  int64_t year;
  int week;
};
IsoWeek IsoWeekOf(int64_t date);

// The Monday of an ISO year's first week.
int64_t StartOfIsoYear(int64_t year);

inline int64_t DateOf(int64_t timestamp) { return FloorDivide(timestamp, kMicrosPerDay); }
inline int64_t TimeOf(int64_t timestamp) { return FloorModulo(timestamp, kMicrosPerDay); }

// Not checked against the limits of a timestamp.
inline Int128 Combine(int64_t date, int64_t time) { return Int128{date} * kMicrosPerDay + time; }

TimeZone::Offset OffsetAt(int64_t instant, const TimeZone& zone);

// Between a finite timestamptz and the clock time in a zone. Only ToInstant checks its result.
int64_t ToLocal(int64_t instant, const TimeZone& zone);
int64_t ToInstant(Int128 local, const TimeZone& zone);

// The start of that day in a zone. Throws 22008.
int64_t DateToTimestamp(int64_t date, const TimeZone& zone);

struct TimeTz {
  int64_t time = 0;
  int64_t offset = 0;  // Seconds east of Greenwich.

  static TimeTz From(Value value) { return Load<TimeTz>(value.AsBytes().data()); }
  Value ToValue(Arena& arena) const { return Value::Bytes(arena.Copy(BytesOf(*this))); }
  int64_t utc_time() const { return time - offset * kMicrosPerSecond; }
};

inline constexpr std::string_view kMonthNames[] = {"January",   "February", "March",    "April",
                                                   "May",       "June",     "July",     "August",
                                                   "September", "October",  "November", "December"};
inline constexpr std::string_view kDayNames[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                 "Thursday", "Friday", "Saturday"};

// In order of size, as far as kMillennium.
enum class Unit : uint8_t {
  kMicrosecond,
  kMillisecond,
  kSecond,
  kMinute,
  kHour,
  kDay,
  kWeek,
  kMonth,
  kQuarter,
  kYear,
  kDecade,
  kCentury,
  kMillennium,
  kDayOfWeek,
  kIsoDayOfWeek,
  kDayOfYear,
  kIsoYear,
  kJulian,
  kEpoch,
  kTimeZone,
  kTimeZoneHour,
  kTimeZoneMinute,
};

// Takes each of a unit's spellings, in any case.
std::optional<Unit> FindUnit(std::string_view name);

// The same, but not for the units from kDayOfWeek to kEpoch, which only extract knows.
std::optional<Unit> FindFieldUnit(std::string_view name);

// Of a unit no longer than a day.
int64_t MicrosIn(Unit unit);

// Of a unit from a month to a millennium.
int32_t MonthsIn(Unit unit);

// 04:05:06.789, from microseconds that are not negative.
void AppendClock(uint64_t micros, std::string& out);

// 6.789, with the whole seconds padded to `width`.
void AppendSeconds(uint64_t micros, size_t width, std::string& out);

// +05:30. The minutes are left out if they are zero and `always_minutes` is not set.
void AppendOffset(int64_t offset, bool always_minutes, std::string& out);

// To this many decimal places of a second, half away from zero.
Int128 RoundMicros(int64_t micros, int precision);

// date, timestamp or timestamptz as JSON has them: 2000-01-01T00:00:00+00:00.
void AppendIso8601(Value value, Oid type, const TimeZone& zone, std::string& out);

}  // namespace throngdb::builtin
