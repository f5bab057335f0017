// Cuts the text of a date, a time or an interval into tokens.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace throngdb::builtin {

struct TimeToken {
  enum class Kind : uint8_t {
    kNumber,     // 19990108, 1999.008, .5
    kClock,      // 04:05:06.7
    kSeparated,  // 1999-01-08, 8/jan/99, 040506-08, europe/paris
    kSigned,     // -08:00, +1.5
    kWord,       // january, -infinity
  };

  Kind kind = Kind::kNumber;
  std::string_view text;  // In lower case, and with no blank after a sign.
};

class TimeTokens {
 public:
  // Throws 22007 if the text has a character that no token can hold, or too many tokens.
  TimeTokens(std::string_view text, std::string_view type_name);
  TimeTokens(const TimeTokens&) = delete;
  TimeTokens& operator=(const TimeTokens&) = delete;

  std::span<const TimeToken> all() const { return {tokens_.data(), count_}; }

 private:
  static constexpr size_t kMaxTokens = 25;
  static constexpr size_t kMaxBytes = 256;

  // Nothing if no token starts there.
  std::optional<TimeToken::Kind> Read();
  TimeToken::Kind ReadFromDigit();
  TimeToken::Kind ReadFromLetter();
  char Peek() const { return rest_.empty() ? '\0' : rest_[0]; }
  void Take();
  template <typename Test>
  void TakeWhile(Test test);

  std::string_view text_;
  std::string_view type_name_;
  std::string_view rest_;
  std::array<char, kMaxBytes> bytes_;
  size_t used_ = 0;
  std::array<TimeToken, kMaxTokens> tokens_;
  size_t count_ = 0;
};

// A word with a meaning of its own in a date or a time.
struct TimeWord {
  enum class Kind : uint8_t {
    kIgnored,
    kMonth,
    kWeekday,
    kMeridiem,     // The hours to add.
    kEra,          // 1 for BC.
    kInfinity,     // Its sign.
    kRelativeDay,  // The days from today.
    kEpoch,
    kNow,
    kMidnightUtc,
    kDaylightTime,
    kLabel,  // The `Unit` of the next number.
    kTimeFollows,
  };

  Kind kind = Kind::kIgnored;
  int value = 0;
};

// The word must be in lower case.
std::optional<TimeWord> FindTimeWord(std::string_view word);

enum class ReadingFault : uint8_t { kNone, kSyntax, kRange };

// hh:mm, hh:mm:ss[.fff] or mm:ss.fff.
struct ClockReading {
  ReadingFault fault = ReadingFault::kNone;
  int64_t hours = 0;
  int64_t micros = 0;  // Beyond the hours.
};

// With `pair_is_minutes`, two numbers with no fraction are mm:ss too.
ClockReading ReadClock(std::string_view text, bool pair_is_minutes);

// +hh, +hhmm or +hh:mm[:ss].
struct OffsetReading {
  ReadingFault fault = ReadingFault::kNone;
  int32_t seconds = 0;  // East of Greenwich.
};

OffsetReading ReadZoneOffset(std::string_view text);

// Removes an integer, which may have a sign. It is 0 if there is none, and nothing if too large.
std::optional<int64_t> ConsumeInteger(std::string_view& text);

// A point and any digits. Nothing if the text is something else.
std::optional<double> ParseFraction(std::string_view text);

}  // namespace throngdb::builtin
