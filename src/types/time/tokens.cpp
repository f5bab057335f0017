#include "types/time/tokens.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "types/time/calendar.h"
#include "types/time/parse.h"

namespace throngdb::builtin {
namespace {

struct NamedTimeWord {
  std::string_view name;
  TimeWord word;
};

constexpr TimeWord LabelOf(Unit unit) { return {TimeWord::Kind::kLabel, Raw(unit)}; }

// But for the full names of months and days, and their first three letters.
constexpr NamedTimeWord kTimeWords[] = {
    {"t", {TimeWord::Kind::kTimeFollows}},
    {"am", {TimeWord::Kind::kMeridiem, 0}},
    {"pm", {TimeWord::Kind::kMeridiem, 12}},
    {"ad", {TimeWord::Kind::kEra, 0}},
    {"bc", {TimeWord::Kind::kEra, 1}},
    {"at", {}},
    {"on", {}},
    {"infinity", {TimeWord::Kind::kInfinity, 1}},
    {"+infinity", {TimeWord::Kind::kInfinity, 1}},
    {"-infinity", {TimeWord::Kind::kInfinity, -1}},
    {"yesterday", {TimeWord::Kind::kRelativeDay, -1}},
    {"today", {TimeWord::Kind::kRelativeDay, 0}},
    {"tomorrow", {TimeWord::Kind::kRelativeDay, 1}},
    {"epoch", {TimeWord::Kind::kEpoch}},
    {"now", {TimeWord::Kind::kNow}},
    {"allballs", {TimeWord::Kind::kMidnightUtc}},
    {"dst", {TimeWord::Kind::kDaylightTime}},
    {"sept", {TimeWord::Kind::kMonth, 9}},
    {"tues", {TimeWord::Kind::kWeekday}},
    {"weds", {TimeWord::Kind::kWeekday}},
    {"thur", {TimeWord::Kind::kWeekday}},
    {"thurs", {TimeWord::Kind::kWeekday}},
    {"y", LabelOf(Unit::kYear)},
    {"m", LabelOf(Unit::kMonth)},
    {"d", LabelOf(Unit::kDay)},
    {"h", LabelOf(Unit::kHour)},
    {"mm", LabelOf(Unit::kMinute)},
    {"s", LabelOf(Unit::kSecond)},
    {"j", LabelOf(Unit::kJulian)},
    {"jd", LabelOf(Unit::kJulian)},
    {"julian", LabelOf(Unit::kJulian)},
    {"dow", LabelOf(Unit::kDayOfWeek)},
    {"doy", LabelOf(Unit::kDayOfYear)},
    {"isodow", LabelOf(Unit::kIsoDayOfWeek)},
    {"isoyear", LabelOf(Unit::kIsoYear)},
};

bool IsDateSeparator(char c) { return c == '-' || c == '/' || c == '.'; }

// Punctuation that starts no token only separates them.
bool IsBetweenTokens(char c) {
  return IsSpace(c) ||
         (c > ' ' && c < 0x7F && !IsLetter(c) && !IsDigit(c) && c != '+' && c != '-' && c != '.');
}

}  // namespace

TimeTokens::TimeTokens(std::string_view text, std::string_view type_name)
    : text_(text), type_name_(type_name), rest_(text) {
  for (ConsumeWhile(rest_, IsBetweenTokens); !rest_.empty(); ConsumeWhile(rest_, IsBetweenTokens)) {
    const size_t start = used_;
    const std::optional<TimeToken::Kind> kind = Read();
    if (!kind || count_ == kMaxTokens) throw InvalidDateTime(type_name, text);
    tokens_[count_++] = {*kind, {bytes_.data() + start, used_ - start}};
  }
}

void TimeTokens::Take() {
  if (used_ == kMaxBytes) throw InvalidDateTime(type_name_, text_);
  bytes_[used_++] = ToLower(rest_[0]);
  rest_.remove_prefix(1);
}

template <typename Test>
void TimeTokens::TakeWhile(Test test) {
  while (test(Peek())) Take();
}

std::optional<TimeToken::Kind> TimeTokens::Read() {
  const char first = Peek();
  if (IsDigit(first)) return ReadFromDigit();
  if (IsLetter(first)) return ReadFromLetter();
  if (first != '.' && first != '+' && first != '-') return std::nullopt;
  Take();
  if (first == '.') {
    TakeWhile(IsDigit);
    return TimeToken::Kind::kNumber;
  }
  ConsumeWhile(rest_, IsSpace);
  if (IsLetter(Peek())) {
    TakeWhile(IsLetter);
    return TimeToken::Kind::kWord;
  }
  if (!IsDigit(Peek())) return std::nullopt;
  TakeWhile([](char c) { return IsDigit(c) || c == ':' || c == '.' || c == '-'; });
  return TimeToken::Kind::kSigned;
}

TimeToken::Kind TimeTokens::ReadFromDigit() {
  TakeWhile(IsDigit);
  const char separator = Peek();
  if (separator == ':') {
    TakeWhile([](char c) { return IsDigit(c) || c == ':' || c == '.'; });
    return TimeToken::Kind::kClock;
  }
  if (!IsDateSeparator(separator)) return TimeToken::Kind::kNumber;
  Take();
  if (!IsDigit(Peek())) {
    TakeWhile([&](char c) { return IsLetter(c) || IsDigit(c) || c == separator; });
    return TimeToken::Kind::kSeparated;
  }
  TakeWhile(IsDigit);
  if (Peek() == separator) {
    TakeWhile([&](char c) { return IsDigit(c) || c == separator; });
  } else if (separator == '.') {
    return TimeToken::Kind::kNumber;
  }
  return TimeToken::Kind::kSeparated;
}

// A keyword ends before a digit or a plus. Any other word goes on there, as a POSIX zone does.
TimeToken::Kind TimeTokens::ReadFromLetter() {
  const size_t start = used_;
  TakeWhile(IsLetter);
  const bool goes_on =
      IsDateSeparator(Peek()) ||
      ((Peek() == '+' || IsDigit(Peek())) && !FindTimeWord({bytes_.data() + start, used_ - start}));
  if (!goes_on) return TimeToken::Kind::kWord;
  TakeWhile([](char c) {
    return IsLetter(c) || IsDigit(c) || IsDateSeparator(c) || c == '+' || c == '_' || c == ':';
  });
  return TimeToken::Kind::kSeparated;
}

std::optional<TimeWord> FindTimeWord(std::string_view word) {
  const auto* named = std::ranges::find(kTimeWords, word, &NamedTimeWord::name);
  if (named != std::end(kTimeWords)) return named->word;
  const auto is_spelt = [&](std::string_view name) {
    return EqualsIgnoringCase(word, word.size() == 3 ? name.substr(0, 3) : name);
  };
  if (const auto* month = std::ranges::find_if(kMonthNames, is_spelt);
      month != std::end(kMonthNames))
    return TimeWord{TimeWord::Kind::kMonth, static_cast<int>(month - kMonthNames) + 1};
  if (std::ranges::any_of(kDayNames, is_spelt)) return TimeWord{TimeWord::Kind::kWeekday};
  return std::nullopt;
}

ClockReading ReadClock(std::string_view text, bool pair_is_minutes) {
  std::array<int64_t, 3> parts{};
  size_t count = 0;
  do {
    const std::optional<int64_t> part = ConsumeInteger(text);
    if (!part || (count > 0 && !FitsInt32(*part))) return {ReadingFault::kRange};
    parts[count++] = *part;
  } while (count < parts.size() && Consume(text, ":"));
  const std::optional<double> fraction = text.empty() ? 0 : ParseFraction(text);
  if (count == 1 || !fraction) return {ReadingFault::kSyntax};
  if (count == 2 && (!text.empty() || pair_is_minutes)) parts = {0, parts[0], parts[1]};
  const auto [hours, minutes, seconds] = parts;
  if (minutes < 0 || minutes > 59 || seconds < 0 || seconds > 60) return {ReadingFault::kRange};
  return {.hours = hours,
          .micros = (minutes * 60 + seconds) * kMicrosPerSecond +
                    std::llrint(*fraction * kMicrosPerSecond)};
}

OffsetReading ReadZoneOffset(std::string_view text) {
  const bool negative = Consume(text, "-");
  if (!negative && !Consume(text, "+")) return {ReadingFault::kSyntax};
  const bool may_run_together = text.size() > 2;
  int64_t hours = ConsumeInteger(text).value_or(-1);
  int64_t minutes = 0;
  int64_t seconds = 0;
  if (Consume(text, ":")) {
    minutes = ConsumeInteger(text).value_or(-1);
    if (Consume(text, ":")) seconds = ConsumeInteger(text).value_or(-1);
  } else if (text.empty() && may_run_together) {
    minutes = hours % 100;
    hours /= 100;
  }
  if (std::min({hours, minutes, seconds}) < 0 || hours > 15 || minutes > 59 || seconds > 59)
    return {ReadingFault::kRange};
  if (!text.empty()) return {ReadingFault::kSyntax};
  const auto size = static_cast<int32_t>((hours * 60 + minutes) * 60 + seconds);
  return {.seconds = negative ? -size : size};
}

std::optional<int64_t> ConsumeInteger(std::string_view& text) {
  if (text.size() > 1 && text[0] == '+' && IsDigit(text[1])) text.remove_prefix(1);
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  text.remove_prefix(end - text.begin());
  if (error == std::errc::result_out_of_range) return std::nullopt;
  return number;
}

std::optional<double> ParseFraction(std::string_view text) {
  if (!text.starts_with('.') || !std::ranges::all_of(text.substr(1), IsDigit)) return std::nullopt;
  double fraction = 0;
  std::from_chars(text.begin(), text.end(), fraction);
  return fraction;
}

}  // namespace throngdb::builtin
