#pragma once

#include "types/time/calendar.h"

namespace throngdb::builtin {

// Months, days and time are kept apart, since their lengths vary. Arithmetic throws 22008.
//
// An infinity has every field at its limit, as in the binary form. Rows of format 1 may hold those
// fields as a finite interval, so a stored infinity has one more byte, its sign.
struct Interval {
  int64_t micros = 0;
  int32_t days = 0;
  int32_t months = 0;
  int8_t infinity = 0;  // Its sign, or 0 if it is finite.

  static constexpr size_t kFiniteBytes = 16;

  static constexpr Interval Infinite(int sign) {
    return sign < 0 ? Interval{INT64_MIN, INT32_MIN, INT32_MIN, -1}
                    : Interval{INT64_MAX, INT32_MAX, INT32_MAX, 1};
  }
  static Interval From(Value value) {
    const char* bytes = value.AsBytes().data();
    if (value.AsBytes().size() > kFiniteBytes) return Infinite(Load<int8_t>(bytes + kFiniteBytes));
    return {Load<int64_t>(bytes), Load<int32_t>(bytes + 8), Load<int32_t>(bytes + 12)};
  }
  static Interval Checked(Int128 months, Int128 days, Int128 micros);
  Value ToValue(Arena& arena) const {
    return Value::Bytes(arena.Copy(BytesOf(*this).substr(0, kFiniteBytes + (is_finite() ? 0 : 1))));
  }

  bool is_finite() const { return infinity == 0; }

  // With months of 30 days and days of 24 hours.
  Int128 total_micros() const { return Combine(int64_t{months} * 30 + days, micros); }
  // Intervals compare by this.
  Int128 rank() const { return total_micros() + infinity; }

  Interval operator-() const;
  Interval operator+(const Interval& other) const;
  Interval operator-(const Interval& other) const;
  Interval operator*(double factor) const;
  Interval operator/(double divisor) const;
};

// An interval's typmod is a set of fields in its high half and a precision in its low half.
// The bits are those that the grammar gives.
namespace interval_fields {
inline constexpr int32_t kMonth = 1 << 1;
inline constexpr int32_t kYear = 1 << 2;
inline constexpr int32_t kDay = 1 << 3;
inline constexpr int32_t kHour = 1 << 10;
inline constexpr int32_t kMinute = 1 << 11;
inline constexpr int32_t kSecond = 1 << 12;
inline constexpr int32_t kAll = 0x7FFF;
}  // namespace interval_fields

// The smallest field that a typmod keeps.
Unit SmallestField(int32_t typmod);

// Drops everything smaller than the unit.
Interval Truncate(Interval interval, Unit unit);

// A timestamp plus an interval. Months first, keeping to the end of a shorter month; then days, on
// the zone's clock; then elapsed time.
int64_t Advance(int64_t time, const Interval& interval, const TimeZone& zone);

// The typmod says only what bare numbers mean: the caller applies it.
Interval ReadInterval(std::string_view text, int32_t typmod, IntervalStyle style);
Value ParseInterval(std::string_view text, int32_t typmod, Context& context);

void AppendInterval(const Interval& interval, IntervalStyle style, std::string& out);

}  // namespace throngdb::builtin
