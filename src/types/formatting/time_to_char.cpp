// to_char for timestamps and intervals.

#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/formatting/picture.h"
#include "types/formatting/time_template.h"
#include "types/time/interval.h"

namespace throngdb::builtin {
namespace {

class TimePrinter {
 public:
  TimePrinter(int64_t time, const TimeZone* zone)
      : offset_(zone != nullptr ? OffsetAt(time, *zone) : TimeZone::Offset{0, ""}) {
    const int64_t local = time + offset_.seconds * kMicrosPerSecond;
    date_ = DateOf(local);
    civil_ = ToCivil(DateOf(local));
    day_of_year_ = DayOfYear(DateOf(local));
    micros_ = TimeOf(local);
  }

  explicit TimePrinter(const Interval& interval)
      : civil_{interval.months / 12, interval.months % 12, interval.days},
        day_of_year_(int64_t{interval.months} * 30 + interval.days),
        micros_(interval.micros) {}

  void Append(const TimeTemplateItem& item, std::string& out) const {
    if (!item.is_field()) {
      out += item.text;
    } else if (item.is_number()) {
      AppendNumber(item, out);
    } else {
      const std::string word = ChangeCase(Word(item), item.letter_case, oid::kCCollation);
      const bool padded = !item.fill && !word.empty() && word.size() < item.width;
      out.append(word).append(padded ? item.width - word.size() : 0, ' ');
    }
  }

 private:
  int64_t date() const {
    if (date_) return *date_;
    throw Error(sqlstate::kInvalidDatetimeFormat,
                "invalid format specification for an interval value")
        .Hint("Intervals are not tied to specific calendar dates.");
  }

  int32_t offset() const {
    date();
    return offset_.seconds;
  }

  int64_t Shown(int64_t year) const { return date_ && year <= 0 ? 1 - year : year; }
  int64_t hour() const { return micros_ / kMicrosPerHour; }

  std::string Word(const TimeTemplateItem& item) const {
    const auto abbreviation = [&](char first, char second) {
      return item.width == 2 ? std::string{first, second} : std::string{first, '.', second, '.'};
    };
    switch (item.part) {
      case TimePart::kEra:
        return ToCivil(date()).year > 0 ? abbreviation('A', 'D') : abbreviation('B', 'C');
      case TimePart::kMeridiem:
        return abbreviation(hour() % 24 >= 12 ? 'P' : 'A', 'M');
      case TimePart::kMonthName:
        return std::string(kMonthNames[ToCivil(date()).month - 1].substr(0, item.width));
      case TimePart::kDayName:
        return std::string(kDayNames[DayOfWeek(date())].substr(0, item.width));
      case TimePart::kRomanMonth:
        if (civil_.month == 0) return civil_.year == 0 ? "" : civil_.year > 0 ? "XII" : "I";
        return RomanNumeral(civil_.month + (civil_.month < 0 ? 13 : 0), false);
      case TimePart::kZoneName:
        date();
        return offset_.abbreviation;
      case TimePart::kZoneHour:
      case TimePart::kZoneOffset: {
        const bool hour_only = item.part == TimePart::kZoneHour;
        const int32_t size = std::abs(offset());
        std::string text = offset() < 0 ? "-" : "+";
        AppendInt(size / 3600, text, item.fill && !hour_only ? 0 : 2);
        if (!hour_only && size % 3600 != 0) AppendInt(size / 60 % 60, text += ':', 2);
        return text;
      }
      default:
        return "";
    }
  }

  int64_t Number(const TimeTemplateItem& item) const {
    constexpr int64_t kPowers[] = {1, 10, 100, 1000, 10'000, 100'000, 1'000'000};
    const auto last_digits = [&](int64_t year) {
      return item.width < 4 ? Shown(year) % kPowers[item.width] : Shown(year);
    };
    switch (item.part) {
      case TimePart::kZoneMinute:
        return std::abs(offset()) / 60 % 60;
      case TimePart::kHour12:
        return hour() % 12 == 0 ? 12 : hour() % 12;
      case TimePart::kHour24:
        return hour();
      case TimePart::kMinute:
        return micros_ / kMicrosPerMinute % 60;
      case TimePart::kSecond:
        return micros_ / kMicrosPerSecond % 60;
      case TimePart::kFraction:
        return micros_ % kMicrosPerSecond / kPowers[6 - item.width];
      case TimePart::kSecondOfDay:
        return micros_ / kMicrosPerSecond;
      case TimePart::kCentury:
        if (!date_) return civil_.year / 100;
        return civil_.year > 0 ? (civil_.year + 99) / 100 : civil_.year / 100 - 1;
      case TimePart::kQuarter:
        return (civil_.month - 1) / 3 + 1;
      case TimePart::kJulianDay:
        return date() + kJulianDayAtEpoch;
      case TimePart::kMonth:
        return civil_.month;
      case TimePart::kDay:
        return civil_.day;
      case TimePart::kDayOfYear:
        return day_of_year_;
      case TimePart::kDayOfWeek:
        return DayOfWeek(date()) + 1;
      case TimePart::kWeekOfMonth:
        return (int64_t{civil_.day} - 1) / 7 + 1;
      case TimePart::kWeekOfYear:
        return (day_of_year_ - 1) / 7 + 1;
      case TimePart::kIsoYear:
        return last_digits(IsoWeekOf(date()).year);
      case TimePart::kIsoWeek:
        return IsoWeekOf(date()).week;
      case TimePart::kIsoDayOfYear:
        return date() - StartOfIsoYear(IsoWeekOf(date()).year) + 1;
      case TimePart::kIsoDayOfWeek:
        return (DayOfWeek(date()) + 6) % 7 + 1;
      default:
        return last_digits(civil_.year);
    }
  }

  void AppendNumber(const TimeTemplateItem& item, std::string& out) const {
    if (item.part == TimePart::kQuarter && civil_.month == 0) return;
    const int64_t number = Number(item);
    const bool always_padded =
        item.part == TimePart::kFraction || item.part == TimePart::kZoneMinute;
    const bool padded = always_padded || (!item.fill && item.part != TimePart::kSecondOfDay);
    // In these fields a minus sign takes the place of a digit.
    const bool sign_counts = item.part == TimePart::kFraction || item.part == TimePart::kDay ||
                             item.part == TimePart::kDayOfYear ||
                             item.part == TimePart::kWeekOfYear;
    std::string digits;
    if (item.part == TimePart::kYearWithComma) {
      digits = fmt::format("{},{:03}", number / 1000, number % 1000);
    } else {
      AppendInt(number, digits, !padded ? 0 : item.width - (number < 0 && sign_counts ? 1 : 0));
    }
    out += digits;
    if (!item.text.empty() && item.part != TimePart::kZoneMinute)
      out += OrdinalSuffix(digits, item.text == "th");
  }

  std::optional<int64_t> date_;  // Nothing for an interval.
  TimeZone::Offset offset_;
  CivilDate civil_;
  int64_t day_of_year_ = 0;
  int64_t micros_ = 0;
};

Value PrintByTemplate(const Call& call, const TimePrinter& printer) {
  if (call.Bytes(1).empty()) return Value::Null();
  std::string text;
  Pace pace;
  for (const TimeTemplateItem& item : ParseTimeTemplate(call.Bytes(1))) {
    printer.Append(item, text);
    pace.Step(kTemplateItemWork);
  }
  return call.Copy(text);
}

Value TimestampToChar(const Call& call) {
  if (!IsFiniteTimestamp(call.Int(0))) return Value::Null();
  const bool zoned = call.site.argument_types[0] == oid::kTimestampTz;
  return PrintByTemplate(
      call, TimePrinter(call.Int(0), zoned ? &call.context.settings.time_zone : nullptr));
}

Value IntervalToChar(const Call& call) {
  if (!Interval::From(call[0]).is_finite()) return Value::Null();
  return PrintByTemplate(call, TimePrinter(Interval::From(call[0])));
}

Value TimeOfDayText(const Call& call) {
  const TimePrinter printer(TimestampNow(), &call.context.settings.time_zone);
  std::string text;
  for (const TimeTemplateItem& item : ParseTimeTemplate("Dy Mon DD HH24:MI:SS.US YYYY TZ")) {
    printer.Append(item, text);
  }
  return call.Copy(text);
}

constexpr FunctionEntry kTimeFormatting[] = {
    {"to_char(timestamp|timestamptz, text) text stable", TimestampToChar},
    {"to_char(interval, text) text stable", IntervalToChar},
    {"timeofday() text volatile", TimeOfDayText},
};

}  // namespace

void AddDateTimeFormatting(Registry& registry) { registry.Add(kTimeFormatting); }

}  // namespace throngdb::builtin
