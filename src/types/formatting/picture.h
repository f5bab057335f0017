// What the templates of to_char for numbers and for times have in common.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace throngdb::builtin {

// For Pace: one item of a template costs about as much as this many bytes of plain text.
inline constexpr size_t kTemplateItemWork = 16;

// Removes what stands for itself at the start of a template: a quoted run, or one character.
std::string ConsumeTemplateText(std::string_view& rest);

// Removes a keyword, given in upper case, that is written all in upper or all in lower case.
bool ConsumeKeyword(std::string_view& rest, std::string_view keyword);

// "ST", "ND", "RD" or "TH", for text that ends in a digit.
std::string OrdinalSuffix(std::string_view digits, bool lower_case);

// From 1 to 3,999.
std::string RomanNumeral(int64_t number, bool lower_case);

}  // namespace throngdb::builtin
