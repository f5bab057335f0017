#include "types/formatting/picture.h"

#include "types/core/pace.h"
#include "types/core/support.h"

namespace throngdb::builtin {

std::string ConsumeTemplateText(std::string_view& rest) {
  std::string text;
  const bool quoted = Consume(rest, "\"");
  for (Pace pace; !rest.empty() && (quoted ? !Consume(rest, "\"") : text.empty()); pace.Step()) {
    if (rest.size() > 1 && rest[0] == '\\' && (quoted || rest[1] == '"')) rest.remove_prefix(1);
    text += rest.substr(0, CharacterBytes(rest[0]));
    rest.remove_prefix(CharacterBytes(rest[0]));
  }
  return text;
}

bool ConsumeKeyword(std::string_view& rest, std::string_view keyword) {
  return StartsWithIgnoringCase(rest, keyword) &&
         (Consume(rest, keyword) || Consume(rest, Lowercase(keyword)));
}

std::string OrdinalSuffix(std::string_view digits, bool lower_case) {
  const char last = digits.size() > 1 && digits[digits.size() - 2] == '1' ? '0' : digits.back();
  const char* suffix = last == '1' ? "ST" : last == '2' ? "ND" : last == '3' ? "RD" : "TH";
  return lower_case ? Lowercase(suffix) : suffix;
}

std::string RomanNumeral(int64_t number, bool lower_case) {
  constexpr std::pair<int, const char*> kSymbols[] = {
      {1000, "M"}, {900, "CM"}, {500, "D"}, {400, "CD"}, {100, "C"}, {90, "XC"}, {50, "L"},
      {40, "XL"},  {10, "X"},   {9, "IX"},  {5, "V"},    {4, "IV"},  {1, "I"}};
  std::string numeral;
  for (const auto& [worth, symbol] : kSymbols) {
    for (; number >= worth; number -= worth) numeral += symbol;
  }
  return lower_case ? Lowercase(numeral) : numeral;
}

}  // namespace throngdb::builtin
