#include "types/time/parse.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "types/time/tokens.h"
#include "types/time/zone_abbreviations.h"

namespace throngdb::builtin {
namespace {

// Takes the tokens in order. What a number means depends on which parts have been given before it,
// and no part may be given twice.
class DateTimeParser {
 public:
  DateTimeParser(std::string_view text, Oid type, const Context& context)
      : text_(text),
        type_(type),
        wants_time_(type == oid::kTime || type == oid::kTimeTz),
        context_(context) {}

  ParsedDateTime Run() {
    const TimeTokens tokens(text_, TypeName());
    tokens_ = tokens.all();
    for (; at_ < tokens_.size(); ++at_) Read(tokens_[at_]);
    return Finish();
  }

 private:
  using Kind = TimeToken::Kind;
  using Parts = uint32_t;

  static constexpr Parts kYear = 1U << 0;
  static constexpr Parts kMonth = 1U << 1;
  static constexpr Parts kDay = 1U << 2;
  static constexpr Parts kHour = 1U << 3;
  static constexpr Parts kMinute = 1U << 4;
  static constexpr Parts kSecond = 1U << 5;
  static constexpr Parts kFraction = 1U << 6;
  static constexpr Parts kZone = 1U << 7;
  static constexpr Parts kDaylightTime = 1U << 8;
  static constexpr Parts kWeekday = 1U << 9;
  static constexpr Parts kMeridiem = 1U << 10;
  static constexpr Parts kEra = 1U << 11;
  static constexpr Parts kSpecialValue = 1U << 12;
  static constexpr Parts kDate = kYear | kMonth | kDay;
  static constexpr Parts kTime = kHour | kMinute | kSecond | kFraction;

  bool HasAll(Parts parts) const { return (given_ & parts) == parts; }
  bool HasAny(Parts parts) const { return (given_ & parts) != 0; }

  void Give(Parts parts) {
    if (HasAny(parts)) throw Invalid();
    given_ |= parts;
  }

  std::string_view TypeName() const {
    if (type_ == oid::kTimestampTz) return "timestamp with time zone";
    if (type_ == oid::kTimeTz) return "time with time zone";
    return type_ == oid::kDate ? "date" : type_ == oid::kTime ? "time" : "timestamp";
  }

  Error Invalid() const { return InvalidDateTime(TypeName(), text_); }

  Error Overflow() const {
    return Error(sqlstate::kDatetimeFieldOverflow, "date/time field value out of range: \"{}\"",
                 text_);
  }

  int64_t ConsumeNumber(std::string_view& text) const {
    const std::optional<int64_t> number = ConsumeInteger(text);
    if (!number || !FitsInt32(*number)) throw Overflow();
    return *number;
  }

  int64_t NumberAtStart(std::string_view text) const { return ConsumeNumber(text); }

  double Fraction(std::string_view text) const {
    if (const std::optional<double> fraction = ParseFraction(text)) return *fraction;
    throw Invalid();
  }

  void Read(const TimeToken& token) {
    switch (token.kind) {
      case Kind::kNumber:
        return label_ ? ReadLabelledNumber(token.text) : ReadNumber(token.text);
      case Kind::kClock:
        return ReadColonTime(token.text);
      case Kind::kSeparated:
        return ReadSeparated(token.text);
      case Kind::kSigned:
        return ReadOffset(token.text);
      case Kind::kWord:
        return ReadWord(token.text);
    }
  }

  // Only T may label what is not a plain number.
  void EndTimeLabel() {
    if (wants_time_ || !label_) return;
    if (std::exchange(label_, {})->kind != TimeWord::Kind::kTimeFollows) throw Invalid();
  }

  void ReadColonTime(std::string_view text) {
    EndTimeLabel();
    const ClockReading clock = ReadClock(text, /*pair_is_minutes=*/false);
    if (clock.fault == ReadingFault::kSyntax) throw Invalid();
    if (clock.fault == ReadingFault::kRange || !FitsInt32(clock.hours)) throw Overflow();
    if (!wants_time_ && clock.hours * kMicrosPerHour + clock.micros > kMicrosPerDay)
      throw Overflow();
    Give(kTime);
    // A leap second or a rounded fraction may have filled the last minute, or the last second.
    hour_ = clock.hours;
    minute_ = std::min<int64_t>(clock.micros / kMicrosPerMinute, 59);
    second_ = std::min<int64_t>(clock.micros / kMicrosPerSecond - minute_ * 60, 60);
    micros_ = clock.micros - (minute_ * 60 + second_) * kMicrosPerSecond;
  }

  void ReadOffset(std::string_view text) {
    const OffsetReading offset = ReadZoneOffset(text);
    if (offset.fault == ReadingFault::kRange) {
      throw Error(sqlstate::kInvalidTimeZoneDisplacementValue,
                  "time zone displacement out of range: \"{}\"", text_);
    }
    if (offset.fault == ReadingFault::kSyntax) throw Invalid();
    Give(kZone);
    offset_ = offset.seconds;
  }

  // A date, a zone's name, or a number with an offset stuck to it.
  void ReadSeparated(std::string_view text) {
    if (!wants_time_ && label_ && label_->value == Raw(Unit::kJulian)) {
      label_.reset();
      const int64_t day = ConsumeNumber(text);
      ReadOffset(text);
      SetDate(day - kJulianDayAtEpoch);
      return Give(kTime);
    }
    const bool is_date = wants_time_ ? StartsWithDate() || (at_ == 0 && NextIs(Kind::kClock))
                                     : !label_ && !HasAll(kMonth | kDay);
    if (is_date) return ReadDate(text);
    if (!IsDigit(text[0]) && (wants_time_ || !label_)) {
      zone_ = TimeZone::FromName(text);
      if (!zone_) throw UnknownZone(text);
      return Give(kZone);
    }
    EndTimeLabel();
    const size_t minus = text.find('-');
    if (HasAll(kTime) || minus == std::string_view::npos) throw Invalid();
    ReadOffset(text.substr(minus));
    ReadRunTogether(text.substr(0, minus), wants_time_);
  }

  bool NextIs(Kind kind) const { return at_ + 1 < tokens_.size() && tokens_[at_ + 1].kind == kind; }

  // A time of day may have a date before it, for the sake of a zone's name after it.
  bool StartsWithDate() const {
    return at_ == 0 && tokens_.size() > 1 && tokens_.back().kind == Kind::kSeparated;
  }

  // 1999-01-08, 1/8/1999, 08-jan-1999 or 1999.008. A month's name is placed before the numbers.
  void ReadDate(std::string_view text) {
    std::array<std::string_view, 4> numbers;  // A fourth one is never right.
    size_t count = 0;
    bool month_named = false;
    while (!text.empty()) {
      ConsumeWhile(text, [](char c) { return !IsLetter(c) && !IsDigit(c); });
      if (text.empty()) throw Invalid();
      if (IsDigit(text[0])) {
        numbers[std::min(count++, numbers.size() - 1)] = ConsumeWhile(text, IsDigit);
      } else {
        const std::optional<TimeWord> word = FindTimeWord(ConsumeWhile(text, IsLetter));
        if (!word || word->kind != TimeWord::Kind::kMonth) throw Invalid();
        Give(kMonth);
        month_ = word->value;
        month_named = true;
      }
      if (!text.empty()) text.remove_prefix(1);
    }
    for (size_t i = 0; i < std::min(count, numbers.size()); ++i)
      ReadDateNumber(numbers[i], month_named);
    if ((given_ & ~kZone) != kDate || zone_is_abbreviated_) throw Invalid();
  }

  void ReadNumber(std::string_view text) {
    const size_t point = text.find('.');
    const bool has_point = point != std::string_view::npos;
    if (has_point && (wants_time_ ? StartsWithDate() : !HasAny(kDate))) return ReadDate(text);
    if (wants_time_) return ReadRunTogether(text, /*is_time=*/true);
    const bool is_long = text.size() >= 6 && (!HasAny(kDate) || !HasAny(kTime));
    if ((has_point && point > 2) || is_long) return ReadRunTogether(text, /*is_time=*/false);
    ReadDateNumber(text, month_named_);
  }

  // yyyymmdd or yymmdd while the date is incomplete; hhmmss or hhmm, with any fraction.
  void ReadRunTogether(std::string_view text, bool is_time) {
    const std::string_view digits = text.substr(0, text.find('.'));
    const size_t size = digits.size();
    if (size < text.size()) {
      std::string_view after_point = text.substr(size + 1);
      const size_t places = ConsumeWhile(after_point, IsDigit).size();
      micros_ = std::llrint(Fraction(text.substr(size, 1 + places)) * kMicrosPerSecond);
    } else if (!is_time && !HasAll(kDate) && size >= 6) {
      Give(kDate);
      year_ = NumberAtStart(digits.substr(0, size - 4));
      month_ = NumberAtStart(digits.substr(size - 4, 2));
      day_ = NumberAtStart(digits.substr(size - 2));
      short_year_ |= size == 6;
      return;
    }
    if (size != 4 && size != 6) throw Invalid();
    Give(kTime);
    hour_ = NumberAtStart(digits.substr(0, 2));
    minute_ = NumberAtStart(digits.substr(2, 2));
    second_ = NumberAtStart(digits.substr(4));
  }

  void ReadDateNumber(std::string_view text, bool month_named) {
    if (!IsDigit(text[0])) throw Invalid();
    std::string_view fraction = text;
    const int64_t number = ConsumeNumber(fraction);
    if (!fraction.empty()) micros_ = std::llrint(Fraction(fraction) * kMicrosPerSecond);
    const Parts date = given_ & kDate;
    const DateOrder order = context_.settings.date_order;
    const bool is_long = text.size() >= 3;
    const bool is_first = date == 0 || (date == kMonth && month_named);
    if (date == kDate) return ReadRunTogether(text, /*is_time=*/true);
    if (date == (kYear | kDay)) throw Invalid();
    if (date == kYear && text.size() == 3 && number >= 1 && number <= 366) {
      Give(kMonth | kDay);
      day_of_year_ = number;
    } else if ((is_first && (is_long || order == DateOrder::kYmd)) || date == (kMonth | kDay)) {
      Give(kYear);
      year_ = number;
      short_year_ = !is_long;
    } else if (date == (kYear | kMonth) && month_named && is_long && short_year_) {
      // In "8 Jan 1999" under YMD, what was taken for the year is the day.
      Give(kDay);
      day_ = std::exchange(year_, number);
      short_year_ = false;
    } else if (HasAny(kMonth) || (is_first && order == DateOrder::kDmy)) {
      Give(kDay);
      day_ = number;
    } else {
      Give(kMonth);
      month_ = number;
    }
  }

  // J2451187, T040506, or one part of y2001m02d04h05mm06s07.
  void ReadLabelledNumber(std::string_view text) {
    const TimeWord label = *std::exchange(label_, {});
    const auto unit = static_cast<Unit>(label.value);
    std::string_view fraction = text;
    const int64_t number = ConsumeNumber(fraction);
    special_.reset();
    if (label.kind == TimeWord::Kind::kTimeFollows) return ReadRunTogether(text, /*is_time=*/true);
    if (unit == Unit::kJulian) {
      SetDate(number - kJulianDayAtEpoch);
      if (!fraction.empty()) SetTime(static_cast<int64_t>(Fraction(fraction) * kMicrosPerDay));
      return;
    }
    if (!fraction.empty()) {
      if (unit != Unit::kSecond) throw Invalid();
      Give(kFraction);
      micros_ = std::llrint(Fraction(fraction) * kMicrosPerSecond);
    }
    const auto set = [&](Parts part, int64_t& field) {
      Give(part);
      field = number;
    };
    if (unit == Unit::kYear) return set(kYear, year_);
    if (unit == Unit::kMonth && !HasAll(kMonth | kHour)) return set(kMonth, month_);
    if (unit == Unit::kDay) return set(kDay, day_);
    if (unit == Unit::kHour) return set(kHour, hour_);
    if (unit == Unit::kMonth || unit == Unit::kMinute) return set(kMinute, minute_);
    if (unit == Unit::kSecond) return set(kSecond, second_);
    throw Invalid();
  }

  void SetDate(int64_t date) {
    Give(kDate);
    whole_date_ = date;
  }

  void SetTime(int64_t time) {
    Give(kTime);
    hour_ = time / kMicrosPerHour;
    minute_ = time / kMicrosPerMinute % 60;
    second_ = time / kMicrosPerSecond % 60;
    micros_ = time % kMicrosPerSecond;
  }

  void ReadWord(std::string_view text) {
    if (const std::optional<TimeWord> word = FindTimeWord(text)) return ReadKeyword(*word);
    const ZoneAbbreviation* abbreviation = FindZoneAbbreviation(text);
    Give(abbreviation != nullptr && abbreviation->is_daylight_time ? kZone | kDaylightTime : kZone);
    if (abbreviation != nullptr && abbreviation->zone.empty()) {
      offset_ = abbreviation->offset();
      return;
    }
    zone_is_abbreviated_ = abbreviation != nullptr;
    zone_ = abbreviation != nullptr ? ZoneNamed(text) : TimeZone::FromName(text);
    if (!zone_) throw Invalid();
  }

  void ReadKeyword(const TimeWord& word) {
    switch (word.kind) {
      case TimeWord::Kind::kIgnored:
        return;
      case TimeWord::Kind::kMeridiem:
        meridiem_hours_ = word.value;
        return Give(kMeridiem);
      case TimeWord::Kind::kEra:
        before_christ_ = word.value != 0;
        return Give(kEra);
      case TimeWord::Kind::kDaylightTime:
        // Before an offset it is lost, as in PostgreSQL.
        offset_ += 3600;
        return Give(kDaylightTime);
      case TimeWord::Kind::kTimeFollows:
        if (!(wants_time_ || HasAll(kDate)) ||
            !(NextIs(Kind::kNumber) || NextIs(Kind::kClock) || NextIs(Kind::kSeparated)))
          throw Invalid();
        [[fallthrough]];
      case TimeWord::Kind::kLabel:
        label_ = word;
        return;
      case TimeWord::Kind::kNow:
        return SetNow();
      case TimeWord::Kind::kMidnightUtc:
        special_.reset();
        SetTime(0);
        offset_ = 0;
        return Give(kZone);
      default:
        if (wants_time_) throw Invalid();
        return ReadDateKeyword(word);
    }
  }

  void ReadDateKeyword(const TimeWord& word) {
    if (word.kind == TimeWord::Kind::kWeekday) {
      Give(kWeekday);
    } else if (word.kind == TimeWord::Kind::kRelativeDay) {
      special_.reset();
      SetDate(DateOf(ToLocal(context_.transaction_time, context_.settings.time_zone)) + word.value);
    } else if (word.kind == TimeWord::Kind::kMonth) {
      // A number before the name was the day, as in "8 January".
      const bool was_day = HasAny(kMonth) && !month_named_ && month_ >= 1 && month_ <= 31;
      Give(was_day ? kDay : kMonth);
      if (was_day) day_ = month_;
      month_ = word.value;
      month_named_ = true;
    } else {
      Give(kSpecialValue);
      special_ = word;
    }
  }

  void SetNow() {
    const int32_t offset = OffsetAt(context_.transaction_time, context_.settings.time_zone).seconds;
    const int64_t now = context_.transaction_time + offset * kMicrosPerSecond;
    special_.reset();
    SetTime(TimeOf(now));
    if (wants_time_) return;
    SetDate(DateOf(now));
    Give(kZone);
    offset_ = offset;
  }

  // Checks those parts of the date that were given.
  std::optional<int64_t> CheckedDateParts() const {
    if (whole_date_) return whole_date_;
    int64_t year = year_;
    if (short_year_ && !before_christ_ && year < 100) year += year < 70 ? 2000 : 1900;
    if (HasAny(kYear) && year <= 0) throw Overflow();
    if (before_christ_) year = 1 - year;
    if (day_of_year_ != 0) return ToDate({year, 1, 1}) + day_of_year_ - 1;
    if ((HasAny(kMonth) && (month_ < 1 || month_ > 12)) ||
        (HasAny(kDay) && (day_ < 1 || day_ > 31)))
      throw Overflow().Hint("Perhaps you need a different \"datestyle\" setting.");
    if (!HasAll(kDate)) return std::nullopt;
    const CivilDate date{year, static_cast<int>(month_), static_cast<int>(day_)};
    if (date.day > DaysInMonth(year, date.month)) throw Overflow();
    return ToDate(date);
  }

  int64_t CheckedTimeParts() const {
    if (HasAny(kMeridiem) && hour_ > 12) throw Overflow();
    const int64_t hour = HasAny(kMeridiem) ? hour_ % 12 + meridiem_hours_ : hour_;
    const int64_t time = ((hour * 60 + minute_) * 60 + second_) * kMicrosPerSecond + micros_;
    if (wants_time_ && (minute_ > 59 || second_ > 60 || time > kMicrosPerDay)) throw Overflow();
    return time;
  }

  ParsedDateTime Finish() {
    ParsedDateTime result;
    result.date = CheckedDateParts();
    result.time = CheckedTimeParts();
    if (special_ && special_->kind == TimeWord::Kind::kInfinity)
      return {.infinity = special_->value};
    if (special_) return {.date = ToDate({1970, 1, 1}), .offset = 0};
    if (!HasAll(wants_time_ ? kTime : kDate)) throw Invalid();
    if (HasAny(kZone) && !zone_) {
      result.offset = offset_;
      return result;
    }
    if (HasAny(kDaylightTime)) throw Invalid();
    // With no date, a zone's name says too little unless its offset has never changed.
    const bool needs_date = zone_ && !zone_is_abbreviated_ ? !zone_->is_fixed() : HasAny(kDate);
    if (needs_date && !result.date) throw Invalid();
    result.zone = std::move(zone_);
    return result;
  }

  std::string_view text_;
  Oid type_;
  bool wants_time_;
  const Context& context_;
  std::span<const TimeToken> tokens_;
  size_t at_ = 0;

  Parts given_ = 0;
  std::optional<TimeWord> label_;      // Of the next number.
  std::optional<TimeWord> special_;    // An infinity or the epoch.
  std::optional<int64_t> whole_date_;  // If it was not given part by part.
  int64_t year_ = 0;
  int64_t month_ = 0;
  int64_t day_ = 0;
  int64_t day_of_year_ = 0;
  int64_t hour_ = 0;
  int64_t minute_ = 0;
  int64_t second_ = 0;
  int64_t micros_ = 0;
  int64_t meridiem_hours_ = 0;
  int32_t offset_ = 0;
  std::optional<TimeZone> zone_;
  bool zone_is_abbreviated_ = false;
  bool short_year_ = false;
  bool month_named_ = false;
  bool before_christ_ = false;
};

}  // namespace

ParsedDateTime ParseDateTime(std::string_view text, Oid type, const Context& context) {
  return DateTimeParser(text, type, context).Run();
}

Error InvalidDateTime(std::string_view type_name, std::string_view text) {
  return Error(sqlstate::kInvalidDatetimeFormat, "invalid input syntax for type {}: \"{}\"",
               type_name, text);
}

}  // namespace throngdb::builtin
