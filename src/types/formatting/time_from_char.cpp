// to_date, to_timestamp, and the reading of times for jsonpath.

#include "types/formatting/time_from_char.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/formatting/picture.h"
#include "types/formatting/time_template.h"
#include "types/time/calendar.h"
#include "types/time/zone_abbreviations.h"

namespace throngdb::builtin {
namespace {

class TimeScanner {
 public:
  TimeScanner(std::string_view text, std::span<const TimeTemplateItem> items, bool standard = false)
      : text_(text), rest_(text), standard_(standard), fixed_(standard) {
    Pace pace;
    size_t i = 0;
    for (; i < items.size() && !rest_.empty(); ++i, pace.Step(kTemplateItemWork)) {
      const TimeTemplateItem& item = items[i];
      fixed_ |= item.part == TimePart::kFixedFormat;
      if (item.is_field() || i == 0) SkipBlanks();
      if (!item.is_field()) {
        SkipText(item);
        continue;
      }
      const TimeTemplateItem* next = i + 1 < items.size() ? &items[i + 1] : nullptr;
      const bool digit_follows =
          next != nullptr && (next->is_field() ? next->is_number() : IsDigit(next->text[0]));
      ReadField(item, digit_follows && !item.fill && item.text.empty());
      surplus_ = 0;
      SkipBlanks();
    }
    if (!standard || items.empty()) return;
    if (i < items.size()) throw Invalid("input string is too short for datetime format");
    if (!TrimSpace(rest_).empty()) {
      throw Invalid("trailing characters remain in input string after datetime format");
    }
  }

  int64_t Date() const {
    CivilDate civil{Year(), 1, 1};
    if (At(TimePart::kJulianDay) != 0)
      civil = ToCivil(At(TimePart::kJulianDay) - kJulianDayAtEpoch);
    int64_t day_of_year = At(TimePart::kDayOfYear);
    if (const int64_t week = At(TimePart::kIsoWeek); week != 0) {
      const int64_t weekday =
          At(TimePart::kDayOfWeek) == 0 ? 0 : (At(TimePart::kDayOfWeek) + 5) % 7;
      civil = ToCivil(StartOfIsoYear(civil.year) + (week - 1) * 7 + weekday);
    }
    if (At(TimePart::kWeekOfYear) != 0) day_of_year = At(TimePart::kWeekOfYear) * 7 - 6;
    int64_t day = At(TimePart::kDay) != 0 ? At(TimePart::kDay) : civil.day;
    if (At(TimePart::kWeekOfMonth) != 0) day = At(TimePart::kWeekOfMonth) * 7 - 6;
    int64_t month = At(TimePart::kMonth) != 0 ? At(TimePart::kMonth) : civil.month;

    if (day_of_year != 0 && (month <= 1 || day <= 1)) {
      if (civil.year == 0 && At(TimePart::kEra) == 0) {
        throw Invalid("cannot calculate day of year without year information");
      }
      if (iso_.value_or(false)) return StartOfIsoYear(civil.year) + day_of_year - 1;
      const CivilDate found = ToCivil(ToDate({civil.year, 1, 1}) + day_of_year - 1);
      if (found.year != civil.year) throw FieldOutOfRange();
      if (month <= 1) month = found.month;
      if (day <= 1) day = found.day;
    }
    if (month < 1 || month > 12 || day < 1 ||
        day > DaysInMonth(civil.year, static_cast<int>(month))) {
      throw FieldOutOfRange();
    }
    return ToDate({civil.year, static_cast<int>(month), static_cast<int>(day)});
  }

  int64_t Time() const {
    const auto either = [&](TimePart part, int64_t other) {
      return At(part) != 0 ? At(part) : other;
    };
    const int64_t of_day = At(TimePart::kSecondOfDay);
    int64_t hour = either(TimePart::kHour24, of_day / 3600);
    const int64_t minute = either(TimePart::kMinute, of_day / 60 % 60);
    const int64_t second = either(TimePart::kSecond, of_day % 60);
    const int64_t micros = At(TimePart::kFraction) + milliseconds_ * 1000;
    if (twelve_hours_) {
      if (hour < 1 || hour > 12) {
        throw Invalid(fmt::format("hour \"{}\" is invalid for the 12-hour clock", hour))
            .Hint("Use the 24-hour clock, or give an hour between 1 and 12.");
      }
      hour = hour % 12 + 12 * At(TimePart::kMeridiem);
    }
    if (std::min({hour, minute, second, micros}) < 0 || hour > 23 || minute > 59 || second > 59 ||
        micros >= kMicrosPerSecond) {
      throw FieldOutOfRange();
    }
    return ((hour * 60 + minute) * 60 + second) * kMicrosPerSecond +
           static_cast<int64_t>(RoundMicros(micros, precision_));
  }

  // In seconds east of Greenwich, if the text gives one.
  std::optional<int64_t> Offset() const {
    if (zone_sign_ == 0) return std::nullopt;
    const int64_t hours = At(TimePart::kZoneHour);
    const int64_t minutes = At(TimePart::kZoneMinute);
    if (hours < 0 || hours > 15 || minutes < 0 || minutes > 59) {
      throw Error(sqlstate::kInvalidTimeZoneDisplacementValue,
                  "time zone displacement out of range: \"{}\"", text_);
    }
    return zone_sign_ * (hours * 60 + minutes) * 60;
  }

  // If the text has an abbreviation.
  const std::optional<TimeZone>& zone() const { return zone_; }

 private:
  static Error Invalid(std::string_view message) {
    return Error(sqlstate::kInvalidDatetimeFormat, "{}", message);
  }

  static std::string Spelling(const TimeTemplateItem& item) {
    return ChangeCase(item.keyword, item.letter_case, oid::kCCollation);
  }

  static Error InvalidValue(std::string_view value, const TimeTemplateItem& item) {
    return Invalid(fmt::format(R"(invalid value "{}" for "{}")", value, Spelling(item)));
  }

  Error FieldOutOfRange() const {
    return Error(sqlstate::kDatetimeFieldOverflow, "date/time field value out of range: \"{}\"",
                 text_);
  }

  int64_t At(TimePart part) const { return values_[Raw(part)]; }

  void Set(TimePart part, int64_t value, const TimeTemplateItem& item) {
    Set(values_[Raw(part)], value, item);
  }

  static void Set(int64_t& field, int64_t value, const TimeTemplateItem& item) {
    if (field != 0 && field != value) {
      throw Invalid(
          fmt::format("conflicting values for \"{}\" field in formatting string", Spelling(item)));
    }
    field = value;
  }

  // Year 0 is 1 BC.
  int64_t Year() const {
    const int64_t sign = At(TimePart::kEra) != 0 ? -1 : 1;
    const int64_t century = sign * At(TimePart::kCentury);
    const int64_t year = At(TimePart::kYear);
    if (year != 0 && (century == 0 || year_digits_ > 2))
      return sign * year + (sign * year < 0 ? 1 : 0);
    if (century == 0) return 0;
    if (year == 0) return century > 0 ? century * 100 - 99 : century * 100 + 1;
    if (year % 100 == 0) return century > 0 ? century * 100 : century * 100 + 1;
    return century > 0 ? (century - 1) * 100 + year % 100 : (century + 1) * 100 - year % 100 + 1;
  }

  void SkipBlanks() {
    if (!fixed_) surplus_ += std::ssize(ConsumeWhile(rest_, IsSpace));
  }

  // A separator takes one of the text's if it is there. Other characters take whatever is there,
  // unless a blank was skipped in their place.
  void SkipText(const TimeTemplateItem& item) {
    if (rest_.empty()) return;
    if (standard_ && !rest_.starts_with(item.text)) {
      throw Invalid(fmt::format("unmatched format {} \"{}\"",
                                item.part == TimePart::kSeparator ? "separator" : "character",
                                item.text));
    }
    const bool skips =
        fixed_ || (item.part == TimePart::kSeparator ? IsTimeSeparator(rest_[0]) : surplus_ <= 0);
    if (skips) {
      rest_.remove_prefix(CharacterBytes(rest_[0]));
    } else {
      --surplus_;
    }
  }

  struct Number {
    int64_t value;
    size_t digits;
  };

  // With `exact`, it takes just as many characters as the field is wide.
  Number ReadNumber(const TimeTemplateItem& item, bool exact) {
    ConsumeWhile(rest_, IsSpace);
    const std::string_view field = rest_.substr(0, PrefixBytes(rest_, item.width));
    if (exact && field.size() < item.width) {
      throw Invalid(
          fmt::format("source string too short for \"{}\" formatting field", Spelling(item)));
    }
    const std::string_view source = exact ? field : rest_;
    int32_t value = 0;
    const auto [end, error] =
        std::from_chars(source.begin() + (source.starts_with('+') ? 1 : 0), source.end(), value);
    if (error == std::errc::invalid_argument || (exact && end != source.end())) {
      throw InvalidValue(field, item);
    }
    if (error != std::errc()) {
      throw Error(sqlstate::kDatetimeFieldOverflow,
                  "value for \"{}\" in source string is out of range", Spelling(item));
    }
    const size_t digits = end - source.begin();
    rest_.remove_prefix(digits);
    return {value, digits};
  }

  // Returns the index of the longest name that the text starts with.
  int64_t ReadName(const TimeTemplateItem& item, size_t count,
                   FunctionRef<std::string(size_t)> name_of) {
    size_t found = 0;
    size_t length = 0;
    for (size_t i = 0; i < count; ++i) {
      const std::string name = name_of(i);
      if (name.size() <= length || !StartsWithIgnoringCase(rest_, name)) continue;
      found = i;
      length = name.size();
    }
    if (length == 0)
      throw InvalidValue(ConsumeWhile(rest_, [](char c) { return !IsSpace(c); }), item);
    rest_.remove_prefix(length);
    return static_cast<int64_t>(found);
  }

  void ReadWord(const TimeTemplateItem& item) {
    const auto one_of = [&](std::span<const std::string_view> names) {
      return ReadName(item, names.size(),
                      [&](size_t i) { return std::string(names[i].substr(0, item.width)); });
    };
    constexpr std::string_view kEras[][2] = {{"AD", "BC"}, {"A.D.", "B.C."}};
    constexpr std::string_view kMeridiems[][2] = {{"AM", "PM"}, {"A.M.", "P.M."}};
    if (item.part == TimePart::kEra) Set(item.part, one_of(kEras[item.width / 4]), item);
    if (item.part == TimePart::kMeridiem) Set(item.part, one_of(kMeridiems[item.width / 4]), item);
    if (item.part == TimePart::kMonthName) Set(TimePart::kMonth, one_of(kMonthNames) + 1, item);
    if (item.part == TimePart::kDayName) Set(TimePart::kDayOfWeek, one_of(kDayNames) + 1, item);
    if (item.part == TimePart::kRomanMonth) {
      const auto numeral = [](size_t i) {
        return RomanNumeral(static_cast<int64_t>(i) + 1, false);
      };
      Set(TimePart::kMonth, ReadName(item, 12, numeral) + 1, item);
    }
  }

  // Takes the longest abbreviation that the text starts with. False if it has no letter there.
  bool ReadZoneAbbreviation(const TimeTemplateItem& item) {
    constexpr size_t kLongest = 10;
    if (rest_.empty() || !IsLetter(rest_[0])) return false;
    for (auto name = rest_.substr(0, kLongest); !name.empty(); name.remove_suffix(1)) {
      if (FindZoneAbbreviation(name) == nullptr) continue;
      zone_ = ZoneNamed(name);
      zone_sign_ = 0;
      rest_.remove_prefix(name.size());
      return true;
    }
    throw InvalidValue(rest_, item).Detail("Time zone abbreviation is not recognized.");
  }

  void ReadZone(TimeTemplateItem item, bool exact) {
    if (item.part == TimePart::kZoneName && ReadZoneAbbreviation(item)) return;
    item.width = 2;
    ReadZoneSign();
    Set(TimePart::kZoneHour, ReadNumber(item, exact).value, item);
    if (Consume(rest_, ":")) Set(TimePart::kZoneMinute, ReadNumber(item, exact).value, item);
  }

  void ReadZoneSign() {
    // A minus may have been skipped as a separator that the template does not have.
    const bool skipped_minus = surplus_ > 0 && rest_.size() < text_.size() &&
                               text_[text_.size() - rest_.size() - 1] == '-';
    const bool plus = Consume(rest_, "+") || Consume(rest_, " ");
    zone_sign_ = !plus && (Consume(rest_, "-") || skipped_minus) ? -1 : 1;
  }

  void ReadYear(const TimeTemplateItem& item, bool exact) {
    auto [year, digits] = ReadNumber(item, exact && item.part != TimePart::kYearWithComma);
    year_digits_ = item.width;
    if (item.part == TimePart::kYearWithComma) {
      if (!Consume(rest_, ",")) throw Invalid(R"(invalid input string for "Y,YYY")");
      year = year * 1000 + ReadNumber({.keyword = item.keyword, .width = 3}, true).value;
    } else if (item.width < 4 && digits < 4) {
      // The year nearest to 2020 that ends so.
      year += year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : 1000;
    }
    Set(TimePart::kYear, year, item);
  }

  void ReadField(const TimeTemplateItem& item, bool exact) {
    const TimePart part = item.part;
    if (part >= TimePart::kYear || part == TimePart::kMonthName || part == TimePart::kRomanMonth) {
      const bool iso = part >= TimePart::kIsoYear;
      if (std::exchange(iso_, iso).value_or(iso) != iso) {
        throw Invalid("invalid combination of date conventions")
            .Hint("Do not mix Gregorian and ISO week date conventions in a formatting template.");
      }
    }
    twelve_hours_ |= part == TimePart::kHour12 || part == TimePart::kMeridiem;
    if (part == TimePart::kZoneHour) ReadZoneSign();
    if (part == TimePart::kZoneMinute && zone_sign_ == 0) zone_sign_ = 1;
    if (part == TimePart::kZoneName || part == TimePart::kZoneOffset) return ReadZone(item, exact);
    if (part < TimePart::kZoneHour) return ReadWord(item);

    if (part == TimePart::kYear || part == TimePart::kYearWithComma || part == TimePart::kIsoYear) {
      ReadYear(item, exact);
    } else {
      Store(item, ReadNumber(item, exact));
    }
    rest_.remove_prefix(PrefixBytes(rest_, item.text.size()));
  }

  void Store(const TimeTemplateItem& item, Number number) {
    switch (item.part) {
      case TimePart::kFraction:
        if (item.keyword.starts_with("FF")) precision_ = static_cast<int>(item.width);
        for (; number.digits < (item.keyword == "MS" ? 3 : 6); ++number.digits) number.value *= 10;
        return Set(item.keyword == "MS" ? milliseconds_ : values_[Raw(item.part)], number.value,
                   item);
      case TimePart::kHour12:
        return Set(TimePart::kHour24, number.value, item);
      case TimePart::kIsoDayOfYear:
        return Set(TimePart::kDayOfYear, number.value, item);
      case TimePart::kIsoDayOfWeek:
        return Set(TimePart::kDayOfWeek, number.value >= 7 ? 1 : number.value + 1, item);
      default:
        return Set(item.part, number.value, item);
    }
  }

  std::string_view text_;
  std::string_view rest_;
  std::array<int64_t, Raw(TimePart::kIsoDayOfWeek) + 1> values_{};  // Zero if not given.
  int64_t milliseconds_ = 0;                                        // They add to the microseconds.
  std::optional<bool> iso_;
  bool standard_;
  bool fixed_;  // FX: no blank is skipped.
  bool twelve_hours_ = false;
  int64_t surplus_ = 0;  // How many more characters were skipped than the template has.
  int64_t zone_sign_ = 0;
  std::optional<TimeZone> zone_;
  size_t year_digits_ = 0;
  int precision_ = 6;
};

Value DateFromChar(const Call& call) {
  const TimeScanner scanner(call.Bytes(0), ParseTimeTemplate(call.Bytes(1)));
  // The time and the zone are dropped, but must be valid.
  scanner.Time();
  const int64_t date = scanner.Date();
  scanner.Offset();
  if (!IsValidDate(date)) {
    throw Error(sqlstate::kDatetimeFieldOverflow, "date out of range: \"{}\"", call.Bytes(0));
  }
  return Value::Int(date);
}

Value TimestampFromChar(const Call& call) {
  const TimeScanner scanner(call.Bytes(0), ParseTimeTemplate(call.Bytes(1)));
  const int64_t time = scanner.Time();
  const Int128 local = Combine(scanner.Date(), time);
  const std::optional<int64_t> offset = scanner.Offset();
  return Value::Int(
      offset ? CheckedTimestamp(local - Int128{*offset} * kMicrosPerSecond)
             : ToInstant(local, scanner.zone().value_or(call.context.settings.time_zone)));
}

constexpr FunctionEntry kTimeScanning[] = {
    {"to_date(text, text) date stable", DateFromChar},
    {"to_timestamp(text, text) timestamptz stable", TimestampFromChar},
};

bool HasTimePart(std::span<const TimeTemplateItem> items, TimePart first, TimePart last) {
  return std::ranges::any_of(
      items, [&](const TimeTemplateItem& item) { return item.part >= first && item.part <= last; });
}

}  // namespace

bool IsZonedTemplate(std::span<const TimeTemplateItem> items) {
  return HasTimePart(items, TimePart::kZoneName, TimePart::kZoneMinute);
}

Moment ScanMoment(std::string_view text, std::span<const TimeTemplateItem> items) {
  const TimeScanner scanner(text, items, true);
  const int64_t time = scanner.Time();
  const int64_t date = scanner.Date();
  auto offset = static_cast<int32_t>(scanner.Offset().value_or(0));
  if (const std::optional<TimeZone>& zone = scanner.zone()) {
    offset = zone->AtLocalTime(static_cast<int64_t>(Combine(date, time) / kMicrosPerSecond));
  }
  const bool zoned = IsZonedTemplate(items);
  const bool timed = HasTimePart(items, TimePart::kMeridiem, TimePart::kMeridiem) ||
                     HasTimePart(items, TimePart::kHour12, TimePart::kSecondOfDay);
  const bool dated = HasTimePart(items, TimePart::kEra, TimePart::kEra) ||
                     HasTimePart(items, TimePart::kMonthName, TimePart::kRomanMonth) ||
                     HasTimePart(items, TimePart::kCentury, TimePart::kIsoDayOfWeek);
  if (!timed && (zoned || !dated)) {
    throw Error(sqlstate::kInvalidDatetimeFormat, "datetime format is {} not timed",
                dated ? "zoned but" : "not dated and");
  }
  if (!dated) return {time, zoned ? oid::kTimeTz : oid::kTime, offset};
  if (!timed) {
    if (IsValidDate(date)) return {date, oid::kDate};
    throw Error(sqlstate::kDatetimeFieldOverflow, "date out of range: \"{}\"", text);
  }
  const Oid type = zoned ? oid::kTimestampTz : oid::kTimestamp;
  const Int128 instant = Combine(date, time) - Int128{offset} * kMicrosPerSecond;
  if (IsValidTimestamp(instant)) return {static_cast<int64_t>(instant), type, offset};
  throw Error(sqlstate::kDatetimeFieldOverflow, "{} out of range", BuiltinType(type).name);
}

void AddDateTimeScanning(Registry& registry) { registry.Add(kTimeScanning); }

}  // namespace throngdb::builtin
