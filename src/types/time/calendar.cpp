#include "types/time/calendar.h"

#include <absl/time/civil_time.h>

namespace throngdb::builtin {
namespace {

constexpr absl::CivilDay kEpochDay(2000, 1, 1);

constexpr size_t kSignificantLetters = 10;

struct UnitNames {
  Unit unit;
  std::string_view names;  // Each between spaces. Only the first ten letters of a name count.
};

constexpr UnitNames kUnitNames[] = {
    {Unit::kMicrosecond, " microsecon us usec usecs usecond useconds "},
    {Unit::kMillisecond, " millisecon ms msec msecs msecond mseconds "},
    {Unit::kSecond, " second seconds s sec secs "},
    {Unit::kMinute, " minute minutes m min mins "},
    {Unit::kHour, " hour hours h hr hrs "},
    {Unit::kDay, " day days d "},
    {Unit::kWeek, " week weeks w "},
    {Unit::kMonth, " month months mon mons "},
    {Unit::kQuarter, " quarter qtr "},
    {Unit::kYear, " year years y yr yrs "},
    {Unit::kDecade, " decade decades dec decs "},
    {Unit::kCentury, " century centuries c cent "},
    {Unit::kMillennium, " millennium millennia mil mils "},
    {Unit::kDayOfWeek, " dow "},
    {Unit::kIsoDayOfWeek, " isodow "},
    {Unit::kDayOfYear, " doy "},
    {Unit::kIsoYear, " isoyear "},
    {Unit::kJulian, " julian j jd "},
    {Unit::kEpoch, " epoch "},
    {Unit::kTimeZone, " timezone "},
    {Unit::kTimeZoneHour, " timezone_h "},
    {Unit::kTimeZoneMinute, " timezone_m "},
};

}  // namespace

int64_t CheckedDate(int64_t date) {
  if (!IsValidDate(date)) throw Error(sqlstate::kDatetimeFieldOverflow, "date out of range");
  return date;
}

int64_t CheckedTimestamp(Int128 time) {
  if (!IsValidTimestamp(time)) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "timestamp out of range");
  }
  return static_cast<int64_t>(time);
}

int DaysInMonth(int64_t year, int month) { return absl::CivilDay(year, month + 1, 0).day(); }

int64_t ToDate(const CivilDate& civil) {
  return absl::CivilDay(civil.year, civil.month, civil.day) - kEpochDay;
}

CivilDate ToCivil(int64_t date) {
  const absl::CivilDay day = kEpochDay + date;
  return {day.year(), day.month(), day.day()};
}

int DayOfYear(int64_t date) { return absl::GetYearDay(kEpochDay + date); }

// A week belongs to the year of its Thursday.
IsoWeek IsoWeekOf(int64_t date) {
  const int64_t thursday = date - (DayOfWeek(date) + 6) % 7 + 3;
  return {ToCivil(thursday).year, (DayOfYear(thursday) + 6) / 7};
}

int64_t StartOfIsoYear(int64_t year) {
  const int64_t fourth = ToDate({year, 1, 4});
  return fourth - (DayOfWeek(fourth) + 6) % 7;
}

TimeZone::Offset OffsetAt(int64_t instant, const TimeZone& zone) {
  return zone.AtInstant(FloorDivide(instant, kMicrosPerSecond));
}

int64_t ToLocal(int64_t instant, const TimeZone& zone) {
  return instant + OffsetAt(instant, zone).seconds * kMicrosPerSecond;
}

int64_t ToInstant(Int128 local, const TimeZone& zone) {
  if (local != static_cast<int64_t>(local)) return CheckedTimestamp(local);
  const int32_t offset =
      zone.AtLocalTime(FloorDivide(static_cast<int64_t>(local), kMicrosPerSecond));
  return CheckedTimestamp(local - offset * kMicrosPerSecond);
}

int64_t DateToTimestamp(int64_t date, const TimeZone& zone) {
  if (!IsFiniteDate(date)) return date < 0 ? INT64_MIN : INT64_MAX;
  if (!IsValidTimestamp(Combine(date, 0))) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "date out of range for timestamp");
  }
  return ToInstant(Combine(date, 0), zone);
}

std::optional<Unit> FindUnit(std::string_view name) {
  name = name.substr(0, kSignificantLetters);
  if (name.find(' ') != std::string_view::npos) return std::nullopt;
  if (EqualsIgnoringCase(name, "mm")) return Unit::kMinute;
  const std::string word = ' ' + Lowercase(name) + ' ';
  for (const UnitNames& entry : kUnitNames) {
    if (entry.names.find(word) != std::string_view::npos) return entry.unit;
  }
  return std::nullopt;
}

std::optional<Unit> FindFieldUnit(std::string_view name) {
  const std::optional<Unit> unit = FindUnit(name);
  const bool only_extracted =
      (unit >= Unit::kDayOfWeek && unit <= Unit::kEpoch) || EqualsIgnoringCase(name, "mm");
  return only_extracted ? std::nullopt : unit;
}

int64_t MicrosIn(Unit unit) {
  constexpr int64_t kMicros[] = {
      1, 1000, kMicrosPerSecond, kMicrosPerMinute, kMicrosPerHour, kMicrosPerDay};
  return kMicros[Raw(unit)];
}

int32_t MonthsIn(Unit unit) {
  constexpr int32_t kMonths[] = {1, 3, 12, 120, 1200, 12000};
  return kMonths[Raw(unit) - Raw(Unit::kMonth)];
}

void AppendSeconds(uint64_t micros, size_t width, std::string& out) {
  AppendInt(micros / kMicrosPerSecond, out, width);
  if (micros % kMicrosPerSecond == 0) return;
  out += '.';
  AppendInt(micros % kMicrosPerSecond, out, 6);
  while (out.back() == '0') out.pop_back();
}

void AppendClock(uint64_t micros, std::string& out) {
  AppendInt(micros / kMicrosPerHour, out, 2);
  out += ':';
  AppendInt(micros / kMicrosPerMinute % 60, out, 2);
  out += ':';
  AppendSeconds(micros % kMicrosPerMinute, 2, out);
}

void AppendOffset(int64_t offset, bool always_minutes, std::string& out) {
  const int64_t size = std::abs(offset);
  out += offset < 0 ? '-' : '+';
  AppendInt(size / 3600, out, 2);
  if (size % 3600 != 0 || always_minutes) AppendInt(size / 60 % 60, out += ':', 2);
  if (size % 60 != 0) AppendInt(size % 60, out += ':', 2);
}

Int128 RoundMicros(int64_t micros, int precision) {
  uint64_t step = 1;
  for (int i = precision; i < 6; ++i) step *= 10;
  const Int128 rounded = (Magnitude(micros) + step / 2) / step * step;
  return micros < 0 ? -rounded : rounded;
}

}  // namespace throngdb::builtin
