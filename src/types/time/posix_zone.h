// A zone written as POSIX's TZ variable is: "UTC+3", "<+0530>-5:30", "CET-1CEST,M3.5.0,M10.5.0/3".
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "types/time/time_zone.h"

namespace throngdb::builtin {

// Seconds and offsets count as TimeZone's do.
class PosixZone {
 public:
  // The text must be in upper case. Daylight time with no dates follows the rule of the USA.
  static std::optional<PosixZone> Parse(std::string_view text);

  PosixZone(std::string abbreviation, int32_t offset)
      : standard_{std::move(abbreviation), offset} {}

  bool is_fixed() const { return !daylight_ || daylight_->offset == standard_.offset; }
  TimeZone::Offset AtInstant(int64_t utc_seconds) const;
  int32_t AtLocalTime(int64_t local_seconds) const;

 private:
  struct Period {
    std::string abbreviation;
    int32_t offset = 0;
  };

  // When in each year the clocks are changed.
  struct Change {
    enum class Form : uint8_t { kDayFromZero, kDayWithoutLeapDay, kWeekdayOfMonth };

    Form form = Form::kDayFromZero;
    int month = 0;
    int week = 0;  // 5 is the last.
    int day = 0;   // Of the year, or of the week.
    int32_t clock_seconds = 2 * 3600;

    static std::optional<Change> Read(std::string_view& text);
    int64_t LocalSecondsIn(int64_t year) const;
  };

  bool IsDaylightTime(int64_t utc_seconds) const;

  Period standard_;
  std::optional<Period> daylight_;
  Change start_;
  Change end_;
};

}  // namespace throngdb::builtin
