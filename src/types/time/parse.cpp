#include "types/time/parse.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace throngdb::builtin {
namespace {

bool IsAlphanumeric(char c) { return IsLetter(c) || IsDigit(c); }
bool IsDateSeparator(char c) { return c == '-' || c == '/' || c == '.'; }

// From 1, or 0 if the word names no month.
int FindMonth(std::string_view word) {
  for (size_t i = 0; i < std::size(kMonthNames); ++i) {
    if (EqualsIgnoringCase(word, kMonthNames[i]) ||
        EqualsIgnoringCase(word, kMonthNames[i].substr(0, 3))) {
      return static_cast<int>(i + 1);
    }
  }
  return EqualsIgnoringCase(word, "sept") ? 9 : 0;
}

bool IsDayName(std::string_view word) {
  return word.size() >= 3 && std::ranges::any_of(kDayNames, [&](std::string_view name) {
           return StartsWithIgnoringCase(name, word);
         });
}

// Punctuation that has no meaning in a date only separates its fields.
bool IsFiller(char c) {
  return IsSpace(c) ||
         std::string_view(R"(!"#$%&'()*,/:;<=>?@[\]^_`{|}~)").find(c) != std::string_view::npos;
}

// Takes the text one token at a time. What a bare number means depends on what came before it.
class DateTimeParser {
 public:
  DateTimeParser(std::string_view text, Oid type, const Context& context)
      : text_(text), rest_(text), type_(type), context_(context) {}

  ParsedDateTime Run() {
    while (true) {
      ConsumeWhile(rest_, IsFiller);
      if (rest_.empty()) return Finish();
      if (IsDigit(rest_[0])) {
        ReadNumeric();
      } else if (IsLetter(rest_[0])) {
        ReadWord();
      } else if (rest_[0] == '+' || rest_[0] == '-') {
        ReadSigned();
      } else if (!Consume(rest_, ".")) {
        throw Invalid();
      }
    }
  }

 private:
  enum class Meridiem { kNone, kAm, kPm };

  bool wants_time() const { return type_ == oid::kTime || type_ == oid::kTimeTz; }
  bool has_date() const { return result_.date || (year_ && ((month_ && day_) || day_of_year_)); }
  char Peek(size_t ahead) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  Error Invalid() const {
    const Type& type = BuiltinType(type_);
    const bool zoned = type_ == oid::kTimestampTz || type_ == oid::kTimeTz;
    return InvalidDateTime(zoned ? type.sql_name : type.name, text_);
  }

  Error Overflow() const {
    return Error(sqlstate::kDatetimeFieldOverflow, "date/time field value out of range: \"{}\"",
                 text_);
  }

  int32_t Number(std::string_view digits) const {
    int32_t number = 0;
    if (digits.empty()) throw Invalid();
    if (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc()) throw Overflow();
    return number;
  }

  template <typename T, typename U>
  void SetOnce(std::optional<T>& field, const U& value) const {
    if (field) throw Invalid();
    field = value;
  }

  int64_t ReadFraction() {
    return Consume(rest_, ".") ? FractionToMicros(ConsumeWhile(rest_, IsDigit)) : 0;
  }

  void ReadNumeric() {
    const size_t length = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
    const char next = Peek(length);
    if (next == ':') return ReadClock();
    const size_t second_end = rest_.find_first_not_of("0123456789", length + 1);
    const bool three_parts = IsLetter(Peek(length + 1)) || Peek(second_end) == next;
    const bool is_time = has_date() || (wants_time() && !(IsDateSeparator(next) && three_parts));
    if (!is_time && IsDateSeparator(next) && (next != '.' || three_parts || length < 6)) {
      return ReadSeparatedDate();
    }
    const std::string_view digits = ConsumeWhile(rest_, IsDigit);
    if (is_time) {
      if (length != 4 && length != 6) throw Invalid();
      const int32_t second = length == 6 ? Number(digits.substr(4)) : 0;
      SetClock(Number(digits.substr(0, 2)), Number(digits.substr(2, 2)), second, ReadFraction());
    } else if (length >= 6 && !year_ && !month_ && !day_) {
      year_ = Number(digits.substr(0, length - 4));
      short_year_ = length == 6;
      month_ = Number(digits.substr(length - 4, 2));
      day_ = Number(digits.substr(length - 2));
    } else {
      AddDateNumber(digits);
    }
  }

  // hh:mm[:ss[.fff]], or mm:ss.fff.
  void ReadClock() {
    const auto read = [&] {
      const std::string_view digits = ConsumeWhile(rest_, IsDigit);
      return digits.empty() ? 0 : Number(digits);
    };
    const int32_t first = read();
    Consume(rest_, ":");
    const int32_t second = read();
    if (rest_.starts_with('.')) return SetClock(0, first, second, ReadFraction());
    const int32_t third = Consume(rest_, ":") ? read() : 0;
    SetClock(first, second, third, ReadFraction());
  }

  void SetClock(int64_t hour, int64_t minute, int64_t second, int64_t micros) {
    if (hour > 24 || minute > 59 || second > 60) throw Overflow();
    SetOnce(time_, ((hour * 60 + minute) * 60 + second) * kMicrosPerSecond + micros);
  }

  // 1999-01-08, 1/8/1999, 08-Jan-1999 or 1999.008. A month's name is placed before the numbers.
  void ReadSeparatedDate() {
    std::string_view numbers[3];
    size_t count = 0;
    char separator = 0;
    for (int part = 0; part < 3; ++part) {
      if (part == 1) separator = Peek(0);
      if (part > 0 && (!IsAlphanumeric(Peek(1)) || !Consume(rest_, {&separator, 1}))) break;
      if (IsDigit(Peek(0))) {
        numbers[count++] = ConsumeWhile(rest_, IsDigit);
      } else {
        SetMonthName(FindMonth(ConsumeWhile(rest_, IsLetter)));
      }
    }
    for (size_t i = 0; i < count; ++i) AddDateNumber(numbers[i]);
    if (!has_date()) throw Invalid();
  }

  void SetMonthName(int month) {
    if (month == 0 || month_named_) throw Invalid();
    // A number before the name was the day, as in "8 January".
    if (month_) SetOnce(day_, *month_);
    month_ = month;
    month_named_ = true;
  }

  void AddDateNumber(std::string_view digits) {
    const int32_t number = Number(digits);
    const DateOrder order = context_.settings.date_order;
    const bool long_number = digits.size() >= 3;
    const bool is_first = !year_ && !day_ && (!month_ || month_named_);
    if (has_date()) throw Invalid();
    if ((is_first && (long_number || order == DateOrder::kYmd)) || (month_ && day_)) {
      year_ = number;
      short_year_ = !long_number;
    } else if (year_ && !month_ && digits.size() == 3 && number >= 1 && number <= 366) {
      day_of_year_ = number;
    } else if (year_ && month_named_ && long_number && short_year_) {
      day_ = std::exchange(year_, number);
      short_year_ = false;
    } else if (month_ || (is_first && order == DateOrder::kDmy)) {
      day_ = number;
    } else {
      month_ = number;
    }
  }

  void ReadSigned() {
    const bool negative = rest_[0] == '-';
    rest_ = TrimSpace(rest_.substr(1));
    if (negative && EqualsIgnoringCase(rest_, "infinity")) {
      result_.infinity = -1;
      rest_ = {};
      return;
    }
    const std::string_view digits = ConsumeWhile(rest_, IsDigit);
    int32_t hours = Number(digits);
    int32_t minutes = 0;
    int32_t seconds = 0;
    if (Consume(rest_, ":")) {
      minutes = Number(ConsumeWhile(rest_, IsDigit));
      if (Consume(rest_, ":")) seconds = Number(ConsumeWhile(rest_, IsDigit));
    } else if (digits.size() > 2) {
      minutes = hours % 100;
      hours /= 100;
    }
    if (hours > 15 || minutes > 59 || seconds > 59) {
      throw Error(sqlstate::kInvalidTimeZoneDisplacementValue,
                  "time zone displacement out of range: \"{}\"", text_);
    }
    SetOffset((negative ? -1 : 1) * ((hours * 60 + minutes) * 60 + seconds));
  }

  void SetOffset(int32_t offset) {
    if (result_.zone) throw Invalid();
    SetOnce(result_.offset, offset);
  }

  void ReadWord() {
    const std::string_view start = rest_;
    const std::string word = Lowercase(ConsumeWhile(rest_, IsLetter));
    if (const int month = FindMonth(word)) {
      if (!IsDateSeparator(Peek(0)) || !IsDigit(Peek(1))) return SetMonthName(month);
      rest_ = start;
      return ReadSeparatedDate();
    }
    if (ReadKeyword(word)) return;

    rest_ = start;
    const std::string_view name = ConsumeWhile(rest_, [](char c) {
      return IsAlphanumeric(c) || IsDateSeparator(c) || c == '+' || c == '_' || c == ':';
    });
    if (const std::optional<int32_t> offset = FindZoneAbbreviation(name)) return SetOffset(*offset);
    const bool is_one_word = name.size() == word.size();
    if (result_.offset || ((is_one_word || (!has_date() && !time_)) && !TimeZone::FromName(name))) {
      throw Invalid();
    }
    SetOnce(result_.zone, ZoneNamed(Lowercase(name)));
  }

  bool ReadKeyword(std::string_view word) {
    const TimeZone& zone = context_.settings.time_zone;
    if (word == "am" || word == "pm") {
      meridiem_ = word == "am" ? Meridiem::kAm : Meridiem::kPm;
    } else if (word == "bc" || word == "ad") {
      before_christ_ = word == "bc";
    } else if (word == "infinity") {
      result_.infinity = 1;
    } else if (word == "epoch" || word == "allballs") {
      if (word == "epoch") SetOnce(result_.date, ToDate({1970, 1, 1}));
      if (word == "allballs") SetOnce(time_, 0);
      SetOffset(0);
    } else if (word == "now") {
      const int64_t now = ToLocal(context_.transaction_time, zone);
      SetOnce(result_.date, DateOf(now));
      SetOnce(time_, TimeOf(now));
      SetOffset(OffsetAt(context_.transaction_time, zone).seconds);
    } else if (word == "today" || word == "tomorrow" || word == "yesterday") {
      const int step = word == "today" ? 0 : word == "tomorrow" ? 1 : -1;
      SetOnce(result_.date, DateOf(ToLocal(context_.transaction_time, zone)) + step);
    } else if (word == "j" && IsDigit(Peek(0))) {
      SetOnce(result_.date, Number(ConsumeWhile(rest_, IsDigit)) - kJulianDayAtEpoch);
      if (rest_.starts_with('.'))
        SetOnce(time_, ReadFraction() * (kMicrosPerDay / kMicrosPerSecond));
    } else if (word == "t" && IsDigit(Peek(0))) {
      return has_date() || wants_time();
    } else {
      return word == "at" || word == "on" || IsDayName(word);
    }
    return true;
  }

  int64_t DateFromFields() const {
    if (result_.date || !has_date()) throw Invalid();
    int64_t year = *year_;
    if (short_year_ && !before_christ_) year += year < 70 ? 2000 : 1900;
    if (year == 0) throw Overflow();
    if (before_christ_) year = 1 - year;
    if (day_of_year_) return ToDate({year, 1, 1}) + *day_of_year_ - 1;
    if (*month_ < 1 || *month_ > 12 || *day_ < 1 || *day_ > 31) {
      throw Overflow().Hint("Perhaps you need a different \"datestyle\" setting.");
    }
    if (*day_ > DaysInMonth(year, *month_)) throw Overflow();
    return ToDate({year, *month_, *day_});
  }

  ParsedDateTime Finish() {
    if (year_ || month_ || day_) result_.date = DateFromFields();
    if (wants_time() ? !time_ || result_.infinity != 0 : !result_.date && result_.infinity == 0) {
      throw Invalid();
    }
    result_.time = time_.value_or(0);
    if (meridiem_ != Meridiem::kNone) {
      constexpr int64_t kHalfDay = kMicrosPerDay / 2;
      if (result_.time >= kHalfDay + kMicrosPerHour) throw Overflow();
      result_.time = result_.time % kHalfDay + (meridiem_ == Meridiem::kPm ? kHalfDay : 0);
    }
    if (result_.time > kMicrosPerDay) throw Overflow();
    return std::move(result_);
  }

  std::string_view text_;
  std::string_view rest_;
  Oid type_;
  const Context& context_;

  ParsedDateTime result_;
  std::optional<int32_t> year_;
  std::optional<int32_t> month_;
  std::optional<int32_t> day_;
  std::optional<int32_t> day_of_year_;
  std::optional<int64_t> time_;
  bool short_year_ = false;
  bool month_named_ = false;
  bool before_christ_ = false;
  Meridiem meridiem_ = Meridiem::kNone;
};

}  // namespace

ParsedDateTime ParseDateTime(std::string_view text, Oid type, const Context& context) {
  return DateTimeParser(text, type, context).Run();
}

Error InvalidDateTime(std::string_view type_name, std::string_view text) {
  return Error(sqlstate::kInvalidDatetimeFormat, "invalid input syntax for type {}: \"{}\"",
               type_name, text);
}

int64_t FractionToMicros(std::string_view digits) {
  double numerator = 0;
  double denominator = 1;
  for (const char digit : digits.substr(0, 15)) {
    numerator = numerator * 10 + (digit - '0');
    denominator *= 10;
  }
  return std::llrint(numerator / denominator * kMicrosPerSecond);
}

}  // namespace throngdb::builtin
