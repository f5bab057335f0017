// The syntax of what matches one character: escapes and bracket expressions.
// Each function takes what it reads off the front of `rest`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "types/regex/characters.h"
#include "types/regex/options.h"

namespace throngdb::regex {

char32_t TakeCharacter(std::string_view& rest);

// Nothing if there are no digits. A number too large for the result gives its largest value.
std::optional<uint32_t> ReadNumber(std::string_view& rest, int base, size_t max_digits = SIZE_MAX);

Error BadEscape();

// These two read what follows a backslash in the advanced flavor. The first takes \d and its kin.
bool ReadClassEscape(std::string_view& rest, CharacterSet& set);
char32_t ReadCharacterEscape(std::string_view& rest);

// Reads what follows "[". `groups` is how many have been opened.
CharacterSet ReadBrackets(std::string_view& rest, const Options& options, uint32_t groups);

// Reads what follows a backslash, if that is a back reference.
std::optional<uint32_t> ReadGroupNumber(std::string_view& rest, uint32_t groups);

}  // namespace throngdb::regex
