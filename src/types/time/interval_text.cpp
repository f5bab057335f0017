// Reads and writes intervals in each IntervalStyle.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "types/time/interval.h"
#include "types/time/parse.h"

namespace throngdb::builtin {
namespace {

// A signed decimal number. Both parts have its sign.
struct Quantity {
  int64_t whole = 0;
  double fraction = 0;
};

class IntervalParser {
 public:
  IntervalParser(std::string_view text, int32_t typmod, IntervalStyle style)
      : text_(text), typmod_(typmod), style_(style) {}

  Interval Run() {
    if (text_.starts_with('P')) {
      ReadIso(text_.substr(1));
    } else {
      ReadTokens(Tokenize());
    }
    if (days_ != static_cast<int32_t>(days_) || micros_ != static_cast<int64_t>(micros_))
      throw Overflow();
    return Interval::Checked(months_, days_, micros_);
  }

 private:
  Error Invalid() const { return InvalidDateTime("interval", text_); }

  Error Overflow() const {
    return Error(sqlstate::kIntervalFieldOverflow, "interval field value out of range: \"{}\"",
                 text_);
  }

  int64_t ReadDigits(std::string_view& rest) const {
    const std::string_view digits = ConsumeWhile(rest, IsDigit);
    int64_t number = 0;
    if (!digits.empty() &&
        std::from_chars(digits.begin(), digits.end(), number).ec != std::errc()) {
      throw Overflow();
    }
    return number;
  }

  Quantity ReadQuantity(std::string_view& rest, bool negative) const {
    if (!rest.starts_with('.') && (rest.empty() || !IsDigit(rest[0]))) throw Invalid();
    Quantity quantity{ReadDigits(rest)};
    const char* point = rest.data();
    if (Consume(rest, "."))
      std::from_chars(point, ConsumeWhile(rest, IsDigit).end(), quantity.fraction);
    return negative ? Quantity{-quantity.whole, -quantity.fraction} : quantity;
  }

  void AddFractionOfDays(double days) {
    days_ += static_cast<int64_t>(days);
    micros_ += std::llrint((days - std::trunc(days)) * kMicrosPerDay);
  }

  void Add(Quantity quantity, Unit unit) {
    if (unit > Unit::kMillennium || unit == Unit::kQuarter) throw Invalid();
    if (unit >= Unit::kDay && !FitsInt32(quantity.whole)) throw Overflow();
    if (unit < Unit::kDay) {
      micros_ += Int128{quantity.whole} * MicrosIn(unit) +
                 std::llrint(quantity.fraction * static_cast<double>(MicrosIn(unit)));
    } else if (unit < Unit::kMonth) {
      const int days = unit == Unit::kWeek ? 7 : 1;
      days_ += quantity.whole * days;
      AddFractionOfDays(quantity.fraction * days);
    } else if (unit == Unit::kMonth) {
      months_ += quantity.whole;
      AddFractionOfDays(quantity.fraction * 30);
    } else {
      months_ += quantity.whole * MonthsIn(unit) + std::llrint(quantity.fraction * MonthsIn(unit));
    }
  }

  // P1Y2M3DT4H5M6S, or P0001-02-03T04:05:06.
  void ReadIso(std::string_view rest) {
    if (rest.empty()) throw Invalid();
    const size_t split = std::min(rest.find('T'), rest.size());
    ReadIsoPart(rest.substr(0, split), "YMDW", '-',
                {Unit::kYear, Unit::kMonth, Unit::kDay, Unit::kWeek});
    ReadIsoPart(rest.substr(std::min(split + 1, rest.size())), "HMS", ':',
                {Unit::kHour, Unit::kMinute, Unit::kSecond});
  }

  void ReadIsoPart(std::string_view rest, std::string_view letters, char separator,
                   std::initializer_list<Unit> units) {
    const bool positional = rest.find_first_of(letters) == std::string_view::npos;
    for (size_t position = 0; !rest.empty(); ++position) {
      const Quantity quantity = ReadQuantity(rest, Consume(rest, "-"));
      const size_t index = positional     ? position
                           : rest.empty() ? letters.size()
                                          : letters.find(rest[0]);
      if (index >= (positional ? 3 : letters.size())) throw Invalid();
      if (positional && !rest.empty() && rest[0] != separator) throw Invalid();
      if (!rest.empty()) rest.remove_prefix(1);
      Add(quantity, units.begin()[index]);
    }
  }

  struct Token {
    char sign = 0;
    std::string_view text;
  };

  std::vector<Token> Tokenize() const {
    constexpr size_t kMaxTokens = 25;
    std::vector<Token> tokens;
    for (std::string_view rest = text_;;) {
      ConsumeWhile(rest, [](char c) { return IsSpace(c) || c == '@' || c == ','; });
      if (rest.empty()) return tokens;
      Token& token = tokens.emplace_back();
      if (rest[0] == '+' || rest[0] == '-') {
        token.sign = rest[0];
        rest = TrimSpace(rest.substr(1));
      } else {
        token.text = ConsumeWhile(rest, IsLetter);
      }
      if (token.text.empty()) {
        token.text = ConsumeWhile(
            rest, [](char c) { return IsDigit(c) || c == '.' || c == ':' || c == '-'; });
      }
      if (token.text.empty() || tokens.size() > kMaxTokens) throw Invalid();
    }
  }

  // Each unit may be given once.
  void Claim(Unit unit) {
    const uint32_t bit = 1U << Raw(unit);
    if ((claimed_ & bit) != 0) throw Invalid();
    claimed_ |= bit;
  }

  // From the right, so that a number's unit is known when the number is reached.
  void ReadTokens(const std::vector<Token>& tokens) {
    // In the standard's style, a lone leading minus covers every field.
    const bool all_negative = style_ == IntervalStyle::kSqlStandard && !tokens.empty() &&
                              tokens[0].sign == '-' &&
                              std::ranges::count(tokens, 0, &Token::sign) + 1 == std::ssize(tokens);
    Unit unit = SmallestField(typmod_);
    bool ago = false;
    for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
      std::string_view rest = token->text;
      const bool negative = all_negative || token->sign == '-';
      if (EqualsIgnoringCase(rest, "ago")) {
        ago = true;
        unit = Unit::kEpoch;  // No unit of an interval: a number before "ago" must name its own.
      } else if (IsLetter(rest[0])) {
        const std::optional<Unit> named = FindUnit(rest);
        if (!named) throw Invalid();
        unit = *named;
      } else if (rest.find(':') != std::string_view::npos) {
        ReadClock(rest, negative);
        unit = Unit::kDay;
      } else {
        Quantity quantity = ReadQuantity(rest, negative);
        if (Consume(rest, "-")) {
          const int64_t months = ReadDigits(rest);
          if (months > 11 || !FitsInt32(quantity.whole)) throw Overflow();
          quantity.whole = quantity.whole * 12 + (negative ? -months : months);
          unit = Unit::kMonth;
        }
        if (!rest.empty()) throw Invalid();
        Claim(unit);
        Add(quantity, unit);
        if (unit == Unit::kHour) unit = Unit::kDay;
      }
    }
    if (claimed_ == 0) throw Invalid();
    if (ago) {
      months_ = -months_;
      days_ = -days_;
      micros_ = -micros_;
    }
  }

  // h:m, h:m:s or m:s.f.
  void ReadClock(std::string_view rest, bool negative) {
    int64_t parts[3] = {};
    size_t count = 0;
    do {
      parts[count++] = ReadDigits(rest);
    } while (count < 3 && Consume(rest, ":"));
    const bool minute_to_second =
        typmod_ >> 16 == (interval_fields::kMinute | interval_fields::kSecond);
    if (count == 2 && (rest.starts_with('.') || minute_to_second))
      std::rotate(parts, parts + 2, parts + 3);
    const int64_t fraction = Consume(rest, ".") ? FractionToMicros(ConsumeWhile(rest, IsDigit)) : 0;
    if (!rest.empty()) throw Invalid();
    if (parts[1] > 59 || parts[2] > 60) throw Overflow();
    for (uint8_t unit = 0; unit <= Raw(Unit::kHour); ++unit) Claim(static_cast<Unit>(unit));
    const Int128 micros =
        ((Int128{parts[0]} * 60 + parts[1]) * 60 + parts[2]) * kMicrosPerSecond + fraction;
    micros_ += negative ? -micros : micros;
  }

  std::string_view text_;
  int32_t typmod_;
  IntervalStyle style_;
  Int128 months_ = 0;
  Int128 days_ = 0;
  Int128 micros_ = 0;
  uint32_t claimed_ = 0;
};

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

Value ParseInterval(std::string_view text, int32_t typmod, Context& context) {
  return IntervalParser(text, typmod, context.settings.interval_style)
      .Run()
      .ToValue(*context.arena);
}

void AppendInterval(const Interval& interval, IntervalStyle style, std::string& out) {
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
