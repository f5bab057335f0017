// The templates of to_char, to_date and to_timestamp.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "types/collations/collation.h"

namespace throngdb::builtin {

enum class TimePart : uint8_t {
  // Not numbers.
  kText,
  kSeparator,  // A space or a punctuation mark outside quotes.
  kFixedFormat,
  kEra,
  kMeridiem,
  kMonthName,
  kDayName,
  kRomanMonth,
  kZoneName,
  kZoneOffset,
  kZoneHour,
  // Numbers.
  kZoneMinute,
  kHour12,
  kHour24,
  kMinute,
  kSecond,
  kFraction,
  kSecondOfDay,
  kCentury,
  kQuarter,
  kJulianDay,
  // Numbers of the Gregorian calendar.
  kYear,
  kYearWithComma,
  kMonth,
  kDay,
  kDayOfYear,
  kDayOfWeek,
  kWeekOfMonth,
  kWeekOfYear,
  // Numbers of ISO's calendar of weeks.
  kIsoYear,
  kIsoWeek,
  kIsoDayOfYear,
  kIsoDayOfWeek,
};

struct TimeTemplateItem {
  TimePart part = TimePart::kText;
  std::string_view keyword;  // In upper case.
  size_t width = 0;          // In digits or letters.
  std::string text;          // One character of text, or the ordinal suffix as written.
  LetterCase letter_case = LetterCase::kUpper;
  bool fill = false;  // FM: no padding.

  bool is_field() const { return part > TimePart::kSeparator; }
  bool is_number() const { return part >= TimePart::kZoneMinute; }
};

std::vector<TimeTemplateItem> ParseTimeTemplate(std::string_view text);

// The same, but throws 22007 at unquoted text that the SQL standard does not count as a separator.
std::vector<TimeTemplateItem> ParseStandardTimeTemplate(std::string_view text);

// Whether a character is a space or a punctuation mark.
bool IsTimeSeparator(char c);

}  // namespace throngdb::builtin
