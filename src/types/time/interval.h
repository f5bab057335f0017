#pragma once

#include "types/time/calendar.h"

namespace throngdb::builtin {

// Months, days and time are kept apart, since their lengths vary. Arithmetic throws 22008.
struct Interval {
  int64_t micros = 0;
  int32_t days = 0;
  int32_t months = 0;

  static Interval From(Value value) { return Load<Interval>(value.AsBytes().data()); }
  static Interval Checked(Int128 months, Int128 days, Int128 micros);
  Value ToValue(Arena& arena) const { return Value::Bytes(arena.Copy(BytesOf(*this))); }

  // With months of 30 days and days of 24 hours. Intervals compare by this.
  Int128 total_micros() const { return Combine(int64_t{months} * 30 + days, micros); }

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

// The typmod says only what bare numbers mean: the caller applies it.
Interval ReadInterval(std::string_view text, int32_t typmod, IntervalStyle style);
Value ParseInterval(std::string_view text, int32_t typmod, Context& context);

void AppendInterval(const Interval& interval, IntervalStyle style, std::string& out);

}  // namespace throngdb::builtin
