#include "types/time/posix_zone.h"

#include <algorithm>
#include <charconv>

#include "types/time/calendar.h"

namespace throngdb::builtin {
namespace {

constexpr int64_t kSecondsInDay = kMicrosPerDay / kMicrosPerSecond;

std::optional<int> ConsumeBetween(std::string_view& text, int least, int most) {
  const std::string_view digits = ConsumeWhile(text, IsDigit);
  int number = 0;
  const std::errc error = std::from_chars(digits.begin(), digits.end(), number).ec;
  if (error != std::errc() || number < least || number > most) return std::nullopt;
  return number;
}

// [+-]hh[:mm[:ss]], of less than a week.
std::optional<int32_t> ConsumePosixSeconds(std::string_view& text) {
  const bool negative = Consume(text, "-");
  if (!negative) Consume(text, "+");
  const std::optional<int> hours = ConsumeBetween(text, 0, 167);
  const std::optional<int> minutes = Consume(text, ":") ? ConsumeBetween(text, 0, 59) : 0;
  const std::optional<int> seconds = Consume(text, ":") ? ConsumeBetween(text, 0, 60) : 0;
  if (!hours || !minutes || !seconds) return std::nullopt;
  return (negative ? -1 : 1) * ((*hours * 60 + *minutes) * 60 + *seconds);
}

std::optional<std::string> ConsumePosixAbbreviation(std::string_view& text) {
  if (!Consume(text, "<")) {
    return std::string(
        ConsumeWhile(text, [](char c) { return !IsDigit(c) && c != ',' && c != '-' && c != '+'; }));
  }
  const std::string_view name = ConsumeWhile(text, [](char c) { return c != '>'; });
  if (!Consume(text, ">")) return std::nullopt;
  return std::string(name);
}

}  // namespace

// A comma, then Mmonth.week.day, Jday or day, and perhaps /time.
std::optional<PosixZone::Change> PosixZone::Change::Read(std::string_view& text) {
  if (!Consume(text, ",")) return std::nullopt;
  Change change;
  std::optional<int> day;
  if (Consume(text, "M")) {
    const std::optional<int> month = ConsumeBetween(text, 1, 12);
    const std::optional<int> week = Consume(text, ".") ? ConsumeBetween(text, 1, 5) : std::nullopt;
    if (!month || !week || !Consume(text, ".")) return std::nullopt;
    change = {Form::kWeekdayOfMonth, *month, *week};
    day = ConsumeBetween(text, 0, 6);
  } else if (Consume(text, "J")) {
    change.form = Form::kDayWithoutLeapDay;
    day = ConsumeBetween(text, 1, 365);
  } else {
    day = ConsumeBetween(text, 0, 365);
  }
  const std::optional<int32_t> clock =
      Consume(text, "/") ? ConsumePosixSeconds(text) : change.clock_seconds;
  if (!day || !clock) return std::nullopt;
  change.day = *day;
  change.clock_seconds = *clock;
  return change;
}

int64_t PosixZone::Change::LocalSecondsIn(int64_t year) const {
  constexpr int kFirstOfMarch = 60;
  int64_t date = ToDate({year, 1, 1}) + day;
  if (form == Form::kDayWithoutLeapDay) {
    date = day < kFirstOfMarch ? date - 1 : ToDate({year, 3, 1}) + day - kFirstOfMarch;
  } else if (form == Form::kWeekdayOfMonth) {
    const int64_t first = ToDate({year, month, 1});
    date = first + FloorModulo(day - DayOfWeek(first), 7) + 7 * (week - 1);
    if (date - first >= DaysInMonth(year, month)) date -= 7;
  }
  return date * kSecondsInDay + clock_seconds;
}

std::optional<PosixZone> PosixZone::Parse(std::string_view text) {
  // An offset is written west of Greenwich.
  std::optional<std::string> abbreviation = ConsumePosixAbbreviation(text);
  std::optional<int32_t> west = ConsumePosixSeconds(text);
  if (!abbreviation || !west) return std::nullopt;
  PosixZone zone(std::move(*abbreviation), -*west);
  if (text.empty()) return zone;

  abbreviation = ConsumePosixAbbreviation(text);
  west = text.empty() || text[0] == ',' ? *west - 3600 : ConsumePosixSeconds(text);
  if (text.empty()) text = ",M3.2.0,M11.1.0";
  const std::optional<Change> start = Change::Read(text);
  const std::optional<Change> end = Change::Read(text);
  if (!abbreviation || abbreviation->empty() || !west || !start || !end || !text.empty())
    return std::nullopt;
  zone.daylight_ = Period{std::move(*abbreviation), -*west};
  zone.start_ = *start;
  zone.end_ = *end;
  return zone;
}

// The latest change decides. One may fall up to two weeks outside its own year.
bool PosixZone::IsDaylightTime(int64_t utc_seconds) const {
  const int64_t this_year = ToCivil(FloorDivide(utc_seconds, kSecondsInDay)).year;
  int64_t last_start = INT64_MIN;
  int64_t last_end = INT64_MIN;
  for (int64_t year = this_year - 2; year <= this_year + 1; ++year) {
    const int64_t start = start_.LocalSecondsIn(year) - standard_.offset;
    const int64_t end = end_.LocalSecondsIn(year) - daylight_->offset;
    if (start <= utc_seconds) last_start = start;
    if (end <= utc_seconds) last_end = end;
  }
  return last_start >= last_end;
}

TimeZone::Offset PosixZone::AtInstant(int64_t utc_seconds) const {
  const Period& period = daylight_ && IsDaylightTime(utc_seconds) ? *daylight_ : standard_;
  return {period.offset, period.abbreviation.c_str()};
}

// The offset before a skipped time, like that after a repeated one, is the lesser of the two.
int32_t PosixZone::AtLocalTime(int64_t local_seconds) const {
  if (!daylight_) return standard_.offset;
  const auto [lesser, greater] = std::minmax(standard_.offset, daylight_->offset);
  const auto holds = [&](int32_t offset) {
    return AtInstant(local_seconds - offset).seconds == offset;
  };
  return holds(greater) && !holds(lesser) ? greater : lesser;
}

}  // namespace throngdb::builtin
