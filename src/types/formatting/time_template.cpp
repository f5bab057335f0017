#include "types/formatting/time_template.h"

#include "types/core/pace.h"
#include "types/core/support.h"
#include "types/formatting/picture.h"

namespace throngdb::builtin {
namespace {

struct TimeKeyword {
  std::string_view name;
  TimePart part;
  size_t width;
};

// A keyword comes before those that it starts with.
// clang-format off
constexpr TimeKeyword kTimeKeywords[] = {
    {"A.D.", TimePart::kEra, 4},          {"B.C.", TimePart::kEra, 4},
    {"AD", TimePart::kEra, 2},            {"BC", TimePart::kEra, 2},
    {"A.M.", TimePart::kMeridiem, 4},     {"P.M.", TimePart::kMeridiem, 4},
    {"AM", TimePart::kMeridiem, 2},       {"PM", TimePart::kMeridiem, 2},
    {"CC", TimePart::kCentury, 2},        {"DAY", TimePart::kDayName, 9},
    {"DY", TimePart::kDayName, 3},        {"DDD", TimePart::kDayOfYear, 3},
    {"DD", TimePart::kDay, 2},            {"D", TimePart::kDayOfWeek, 1},
    {"FF1", TimePart::kFraction, 1},      {"FF2", TimePart::kFraction, 2},
    {"FF3", TimePart::kFraction, 3},      {"FF4", TimePart::kFraction, 4},
    {"FF5", TimePart::kFraction, 5},      {"FF6", TimePart::kFraction, 6},
    {"MS", TimePart::kFraction, 3},       {"US", TimePart::kFraction, 6},
    {"FX", TimePart::kFixedFormat, 0},    {"HH24", TimePart::kHour24, 2},
    {"HH12", TimePart::kHour12, 2},       {"HH", TimePart::kHour12, 2},
    {"IDDD", TimePart::kIsoDayOfYear, 3}, {"ID", TimePart::kIsoDayOfWeek, 1},
    {"IW", TimePart::kIsoWeek, 2},        {"IYYY", TimePart::kIsoYear, 4},
    {"IYY", TimePart::kIsoYear, 3},       {"IY", TimePart::kIsoYear, 2},
    {"I", TimePart::kIsoYear, 1},         {"J", TimePart::kJulianDay, 1},
    {"MI", TimePart::kMinute, 2},         {"MM", TimePart::kMonth, 2},
    {"MONTH", TimePart::kMonthName, 9},   {"MON", TimePart::kMonthName, 3},
    {"OF", TimePart::kZoneOffset, 2},     {"Q", TimePart::kQuarter, 1},
    {"RM", TimePart::kRomanMonth, 4},     {"SSSSS", TimePart::kSecondOfDay, 4},
    {"SSSS", TimePart::kSecondOfDay, 4},  {"SS", TimePart::kSecond, 2},
    {"TZH", TimePart::kZoneHour, 2},      {"TZM", TimePart::kZoneMinute, 2},
    {"TZ", TimePart::kZoneName, 0},       {"WW", TimePart::kWeekOfYear, 2},
    {"W", TimePart::kWeekOfMonth, 1},     {"Y,YYY", TimePart::kYearWithComma, 5},
    {"YYYY", TimePart::kYear, 4},         {"YYY", TimePart::kYear, 3},
    {"YY", TimePart::kYear, 2},           {"Y", TimePart::kYear, 1},
};
// clang-format on

bool ConsumeTimeKeyword(std::string_view& rest, TimeTemplateItem& item) {
  for (const TimeKeyword& keyword : kTimeKeywords) {
    if (!StartsWithIgnoringCase(rest, keyword.name)) continue;
    item.letter_case = rest[0] == keyword.name[0] ? LetterCase::kUpper : LetterCase::kLower;
    if (!ConsumeKeyword(rest, keyword.name)) {
      item.letter_case = LetterCase::kTitle;
      const bool is_name =
          keyword.part == TimePart::kMonthName || keyword.part == TimePart::kDayName;
      if (!is_name ||
          !Consume(rest, ChangeCase(keyword.name, item.letter_case, oid::kCCollation))) {
        continue;
      }
    }
    item.part = keyword.part;
    item.keyword = keyword.name;
    item.width = keyword.width;
    return true;
  }
  return false;
}

std::vector<TimeTemplateItem> SplitTimeTemplate(std::string_view text, bool standard) {
  std::vector<TimeTemplateItem> items;
  Pace pace;
  while (!text.empty()) {
    pace.Step(kTemplateItemWork);
    CheckValueSize(items.size() * sizeof(TimeTemplateItem));
    TimeTemplateItem item;
    item.fill = ConsumeKeyword(text, "FM");
    // TM asks for the locale's names, which are the English ones, but not padded.
    const bool localized = !item.fill && ConsumeKeyword(text, "TM");
    if (ConsumeTimeKeyword(text, item)) {
      item.fill |=
          localized && (item.part == TimePart::kMonthName || item.part == TimePart::kDayName);
      const std::string_view suffix = text.substr(0, 2);
      if (ConsumeKeyword(text, "TH")) {
        item.text = suffix;
      } else {
        Consume(text, "SP");
      }
      items.push_back(std::move(item));
      continue;
    }
    const bool quoted = text.starts_with('"');
    if (standard && !quoted &&
        std::string_view("-./,':; ").find(text[0]) == std::string_view::npos) {
      throw Error(sqlstate::kInvalidDatetimeFormat, "invalid datetime format separator: \"{}\"",
                  text.substr(0, CharacterBytes(text[0])));
    }
    const std::string literal = ConsumeTemplateText(text);
    for (size_t at = 0; at < literal.size(); at += CharacterBytes(literal[at])) {
      pace.Step(kTemplateItemWork);
      CheckValueSize(items.size() * sizeof(TimeTemplateItem));
      const bool separates = !quoted && IsTimeSeparator(literal[at]);
      items.push_back({.part = separates ? TimePart::kSeparator : TimePart::kText,
                       .text = literal.substr(at, CharacterBytes(literal[at]))});
    }
  }
  return items;
}

}  // namespace

bool IsTimeSeparator(char c) {
  return IsSpace(c) || (c > ' ' && c < 0x7F && !IsLetter(c) && !IsDigit(c));
}

std::vector<TimeTemplateItem> ParseTimeTemplate(std::string_view text) {
  return SplitTimeTemplate(text, false);
}

std::vector<TimeTemplateItem> ParseStandardTimeTemplate(std::string_view text) {
  return SplitTimeTemplate(text, true);
}

}  // namespace throngdb::builtin
