// Writes intervals in each IntervalStyle.

#include <array>
#include <span>

#include "types/time/interval.h"

namespace throngdb::builtin {
namespace {

struct Part {
  int64_t count;
  const char* name;
  char letter;
};

// From years to minutes.
std::array<Part, 5> PartsOf(const Interval& interval) {
  return {{{interval.months / 12, "year", 'Y'},
           {interval.months % 12, "mon", 'M'},
           {interval.days, "day", 'D'},
           {interval.micros / kMicrosPerHour, "hour", 'H'},
           {interval.micros / kMicrosPerMinute % 60, "min", 'M'}}};
}

// 1 year -2 days +04:05:06: a plus marks only a part that follows a negative one.
void AppendPostgres(const Interval& interval, std::string& out) {
  const size_t start = out.size();
  bool after_negative = false;
  const auto begin_part = [&](int64_t count) {
    if (out.size() > start) out += ' ';
    if (after_negative && count > 0) out += '+';
    after_negative = count < 0;
  };
  const std::array<Part, 5> parts = PartsOf(interval);
  for (const Part& part : std::span(parts).first(3)) {
    if (part.count == 0) continue;
    begin_part(part.count);
    AppendInt(part.count, out);
    out.append(" ").append(part.name).append(part.count == 1 ? "" : "s");
  }
  if (interval.micros == 0 && out.size() > start) return;
  begin_part(interval.micros);
  if (interval.micros < 0) out += '-';
  AppendClock(Magnitude(interval.micros), out);
}

// @ 1 year -2 days 6 secs ago: the first part decides on "ago", and the others are relative to it.
void AppendVerbose(const Interval& interval, std::string& out) {
  out += '@';
  int sign = 0;
  for (const Part& part : PartsOf(interval)) {
    if (part.count == 0) continue;
    if (sign == 0) sign = part.count < 0 ? -1 : 1;
    out += fmt::format(" {} {}{}", sign * part.count, part.name, sign * part.count == 1 ? "" : "s");
  }
  if (const int64_t micros = interval.micros % kMicrosPerMinute; micros != 0) {
    if (sign == 0) sign = micros < 0 ? -1 : 1;
    AppendSeconds(Magnitude(micros), 0, out += sign * micros < 0 ? " -" : " ");
    out += Magnitude(micros) == kMicrosPerSecond ? " sec" : " secs";
  }
  out += sign == 0 ? " 0" : sign < 0 ? " ago" : "";
}

void AppendIso(const Interval& interval, std::string& out) {
  if (interval.months == 0 && interval.days == 0 && interval.micros == 0) {
    out += "PT0S";
    return;
  }
  out += 'P';
  for (const Part& part : PartsOf(interval)) {
    if (part.letter == 'H' && interval.micros != 0) out += 'T';
    if (part.count != 0) out += fmt::format("{}{}", part.count, part.letter);
  }
  if (const int64_t micros = interval.micros % kMicrosPerMinute; micros != 0) {
    AppendSeconds(Magnitude(micros), 0, out += micros < 0 ? "-" : "");
    out += 'S';
  }
}

// The standard has year-month and day-time intervals with one sign. Any other shows all three
// signs.
void AppendSqlStandard(const Interval& interval, std::string& out) {
  const bool negative = interval.months < 0 || interval.days < 0 || interval.micros < 0;
  const bool positive = interval.months > 0 || interval.days > 0 || interval.micros > 0;
  const bool has_day_time = interval.days != 0 || interval.micros != 0;
  const uint64_t months = Magnitude(interval.months);
  const uint64_t micros = Magnitude(interval.micros);
  const auto sign = [](int64_t number) { return number < 0 ? '-' : '+'; };
  if ((negative && positive) || (months != 0 && has_day_time)) {
    out += fmt::format("{}{}-{} {:+} {}", sign(interval.months), months / 12, months % 12,
                       interval.days, sign(interval.micros));
  } else {
    if (negative) out += '-';
    if (!has_day_time) {
      out += months == 0 ? "0" : fmt::format("{}-{}", months / 12, months % 12);
      return;
    }
    if (interval.days != 0) out += fmt::format("{} ", Magnitude(interval.days));
  }
  out += fmt::format("{}:{:02}:", micros / kMicrosPerHour, micros / kMicrosPerMinute % 60);
  AppendSeconds(micros % kMicrosPerMinute, 2, out);
}

}  // namespace

void AppendInterval(const Interval& interval, IntervalStyle style, std::string& out) {
  if (!interval.is_finite()) {
    out += interval.infinity < 0 ? "-infinity" : "infinity";
    return;
  }
  switch (style) {
    case IntervalStyle::kPostgres:
      return AppendPostgres(interval, out);
    case IntervalStyle::kPostgresVerbose:
      return AppendVerbose(interval, out);
    case IntervalStyle::kSqlStandard:
      return AppendSqlStandard(interval, out);
    case IntervalStyle::kIso8601:
      return AppendIso(interval, out);
  }
}

}  // namespace throngdb::builtin
