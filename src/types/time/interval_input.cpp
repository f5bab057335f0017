// Reads an interval in PostgreSQL's words, the SQL standard's form or those of ISO 8601.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "types/core/pace.h"
#include "types/time/interval.h"
#include "types/time/parse.h"
#include "types/time/tokens.h"

namespace throngdb::builtin {
namespace {

// A signed decimal number. Both parts have its sign.
struct Quantity {
  int64_t whole = 0;
  double fraction = 0;
};

// Adds up an interval's fields, each within its own range.
class IntervalSum {
 public:
  explicit IntervalSum(std::string_view text) : text_(text) {}

  Error Invalid() const { return InvalidDateTime("interval", text_); }

  Error Overflow() const {
    return Error(sqlstate::kIntervalFieldOverflow, "interval field value out of range: \"{}\"",
                 text_);
  }

  // A fraction spills into the smaller fields, but that of a year only into months.
  void Add(Quantity quantity, Unit unit) {
    if (unit > Unit::kMillennium || unit == Unit::kQuarter) throw Invalid();
    if (unit < Unit::kDay) {
      AddTo(micros_, Int128{quantity.whole} * MicrosIn(unit));
      AddFractionOfMicros(quantity.fraction * static_cast<double>(MicrosIn(unit)));
    } else if (unit < Unit::kMonth) {
      const int days = unit == Unit::kWeek ? 7 : 1;
      AddTo(days_, Int128{quantity.whole} * days);
      AddFractionOfDays(quantity.fraction * days);
    } else if (unit == Unit::kMonth) {
      AddTo(months_, quantity.whole);
      AddFractionOfDays(quantity.fraction * 30);
    } else {
      const int years = MonthsIn(unit) / 12;
      AddTo(years_, Int128{quantity.whole} * years);
      AddTo(months_, std::llrint(quantity.fraction * years * 12));
    }
  }

  void AddMicros(Int128 micros) { AddTo(micros_, micros); }

  void Negate() {
    if (micros_ == INT64_MIN || std::min({days_, months_, years_}) == INT32_MIN) throw Overflow();
    micros_ = -micros_;
    days_ = -days_;
    months_ = -months_;
    years_ = -years_;
  }

  Interval Total() const {
    return Interval::Checked(int64_t{years_} * 12 + months_, days_, micros_);
  }

 private:
  template <typename Field>
  void AddTo(Field& field, Int128 amount) const {
    if (amount != static_cast<Field>(amount) || __builtin_add_overflow(field, amount, &field))
      throw Overflow();
  }

  // A half goes toward zero.
  void AddFractionOfMicros(double micros) {
    const double whole = std::trunc(micros);
    const double carried = std::abs(micros - whole) > 0.5 ? std::copysign(1.0, micros) : 0;
    AddTo(micros_, static_cast<int64_t>(whole + carried));
  }

  void AddFractionOfDays(double days) {
    AddTo(days_, static_cast<int64_t>(days));
    AddFractionOfMicros((days - std::trunc(days)) * kMicrosPerDay);
  }

  std::string_view text_;
  int32_t years_ = 0;
  int32_t months_ = 0;
  int32_t days_ = 0;
  int64_t micros_ = 0;
};

// P1Y2M3DT4H5M6S, P0001-02-03T04:05:06 or P00010203T040506.
class IsoIntervalReader {
 public:
  explicit IsoIntervalReader(std::string_view text) : rest_(text.substr(1)), sum_(text) {}

  Interval Run() {
    if (rest_.empty()) throw sum_.Invalid();
    ReadPart(kDatePart);
    for (; Consume(rest_, "T"); pace_.Step()) ReadPart(kTimePart);
    return sum_.Total();
  }

 private:
  struct Part {
    std::string_view letters;
    Unit units[4];
    char separator;
    size_t run_together_digits;
    Unit run_together_fraction;
  };

  static constexpr Part kDatePart = {
      "YMDW", {Unit::kYear, Unit::kMonth, Unit::kDay, Unit::kWeek}, '-', 8, Unit::kDay};
  static constexpr Part kTimePart = {
      "HMS", {Unit::kHour, Unit::kMinute, Unit::kSecond}, ':', 6, Unit::kMicrosecond};

  bool AtEndOfPart() const { return rest_.empty() || rest_[0] == 'T'; }

  Quantity ReadQuantity() {
    constexpr double kLargestExact = 1e15;
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    if (error != std::errc() || IsLetter(rest_[0])) throw sum_.Invalid();
    if (!(std::abs(number) <= kLargestExact)) throw sum_.Overflow();
    rest_.remove_prefix(end - rest_.begin());
    return {static_cast<int64_t>(number), number - std::trunc(number)};
  }

  void ReadPart(const Part& part) {
    for (bool first = true; !AtEndOfPart(); first = false, pace_.Step()) {
      std::string_view unsigned_text = rest_.substr(rest_[0] == '-' ? 1 : 0);
      const size_t digits = ConsumeWhile(unsigned_text, IsDigit).size();
      const Quantity quantity = ReadQuantity();
      const size_t letter = rest_.empty() ? std::string_view::npos : part.letters.find(rest_[0]);
      if (letter != std::string_view::npos) {
        rest_.remove_prefix(1);
        sum_.Add(quantity, part.units[letter]);
        continue;
      }
      if (!first) throw sum_.Invalid();
      if (digits == part.run_together_digits && AtEndOfPart()) {
        AddRunTogether(part, quantity);
      } else {
        ReadSeparated(part, quantity);
      }
      if (&part == &kTimePart ? !rest_.empty() : !AtEndOfPart()) throw sum_.Invalid();
    }
  }

  void AddRunTogether(const Part& part, Quantity quantity) {
    sum_.Add({quantity.whole / 10'000}, part.units[0]);
    sum_.Add({quantity.whole / 100 % 100}, part.units[1]);
    sum_.Add({quantity.whole % 100}, part.units[2]);
    sum_.Add({0, quantity.fraction}, part.run_together_fraction);
  }

  void ReadSeparated(const Part& part, Quantity first) {
    if (!AtEndOfPart() && rest_[0] != part.separator) throw sum_.Invalid();
    sum_.Add(first, part.units[0]);
    for (size_t i = 1; i < 3 && Consume(rest_, {&part.separator, 1}); ++i)
      sum_.Add(ReadQuantity(), part.units[i]);
  }

  std::string_view rest_;
  IntervalSum sum_;
  Pace pace_;
};

// "1 year 2 mons 04:05:06 ago", or "1-2 3 4:05:06". It goes from the right, so that a number's
// unit is known when the number is reached.
class WordedIntervalReader {
 public:
  WordedIntervalReader(std::string_view text, int32_t typmod, IntervalStyle style)
      : tokens_(text, "interval"), sum_(text), typmod_(typmod), unit_(SmallestField(typmod)) {
    // In the standard's style, a lone leading minus covers every field.
    const auto is_signed = [](const TimeToken& token) {
      return token.text[0] == '-' || token.text[0] == '+';
    };
    const std::span<const TimeToken> all = tokens_.all();
    all_negative_ = style == IntervalStyle::kSqlStandard && !all.empty() && all[0].text[0] == '-' &&
                    std::ranges::none_of(all.subspan(1), is_signed);
  }

  Interval Run() {
    bool ago = false;
    const std::span<const TimeToken> all = tokens_.all();
    if (all.size() == 1 && all[0].kind == TimeToken::Kind::kWord) {
      const std::optional<TimeWord> word = FindTimeWord(all[0].text);
      if (word && word->kind == TimeWord::Kind::kInfinity) return Interval::Infinite(word->value);
    }
    for (auto token = all.rbegin(); token != all.rend(); ++token) {
      if (token->kind == TimeToken::Kind::kWord) {
        ago |= token->text == "ago";
        // A number before "ago" must name its own unit.
        unit_ = FindFieldUnit(token->text);
        if (!unit_ && token->text != "ago") throw sum_.Invalid();
      } else if (token->kind == TimeToken::Kind::kSeparated || !ReadColonTime(*token)) {
        ReadQuantity(token->text);
      }
    }
    if (claimed_ == 0) throw sum_.Invalid();
    if (ago) sum_.Negate();
    return sum_.Total();
  }

 private:
  // Each unit may be given once.
  void Claim(Unit smallest, Unit largest) {
    const uint32_t bits = (2U << Raw(largest)) - (1U << Raw(smallest));
    if ((claimed_ & bits) != 0) throw sum_.Invalid();
    claimed_ |= bits;
  }

  // False if the token is no such time.
  bool ReadColonTime(const TimeToken& token) {
    const bool is_signed = token.kind == TimeToken::Kind::kSigned;
    if (token.text.find(':') == std::string_view::npos) return false;
    const bool pair_is_minutes =
        typmod_ >> 16 == (interval_fields::kMinute | interval_fields::kSecond);
    const ClockReading clock = ReadClock(token.text.substr(is_signed ? 1 : 0), pair_is_minutes);
    const Int128 micros = Int128{clock.hours} * kMicrosPerHour + clock.micros;
    const bool negative = all_negative_ || token.text[0] == '-';
    // The least interval has no positive twin, but must read back as it is printed.
    const bool fits = micros <= Int128{INT64_MAX} + (negative ? 1 : 0);
    if (clock.fault != ReadingFault::kNone || !fits) {
      throw is_signed || clock.fault == ReadingFault::kSyntax ? sum_.Invalid() : sum_.Overflow();
    }
    sum_.AddMicros(negative ? -micros : micros);
    Claim(Unit::kMicrosecond, Unit::kHour);
    unit_ = Unit::kDay;
    return true;
  }

  // A decimal number, or years-months.
  void ReadQuantity(std::string_view text) {
    const int sign = text[0] == '-' ? -1 : 1;
    const std::optional<int64_t> whole = ConsumeInteger(text);
    if (!whole) throw sum_.Overflow();
    Quantity quantity{*whole};
    if (Consume(text, "-")) {
      const int64_t months = ConsumeInteger(text).value_or(-1);
      if (months < 0 || months > 11) throw sum_.Overflow();
      if (!text.empty()) throw sum_.Invalid();
      if (!FitsInt32(*whole)) throw sum_.Overflow();
      quantity.whole = *whole * 12 + sign * months;
      unit_ = Unit::kMonth;
    } else if (!text.empty()) {
      const std::optional<double> fraction = ParseFraction(text);
      if (!fraction) throw sum_.Invalid();
      quantity.fraction = sign * *fraction;
    }
    if (all_negative_ && sign > 0) quantity = {-quantity.whole, -quantity.fraction};
    if (!unit_) throw sum_.Invalid();
    sum_.Add(quantity, *unit_);
    Claim(*unit_ == Unit::kSecond && quantity.fraction != 0 ? Unit::kMicrosecond : *unit_, *unit_);
    if (unit_ == Unit::kHour) unit_ = Unit::kDay;
  }

  TimeTokens tokens_;
  IntervalSum sum_;
  int32_t typmod_;
  std::optional<Unit> unit_;  // Of the next number.
  bool all_negative_ = false;
  uint32_t claimed_ = 0;
};

}  // namespace

Interval ReadInterval(std::string_view text, int32_t typmod, IntervalStyle style) {
  if (text.starts_with('P')) return IsoIntervalReader(text).Run();
  return WordedIntervalReader(text, typmod, style).Run();
}

Value ParseInterval(std::string_view text, int32_t typmod, Context& context) {
  return ReadInterval(text, typmod, context.settings.interval_style).ToValue(*context.arena);
}

}  // namespace throngdb::builtin
