// Searching, measuring and joining strings in linear time, giving way if they are long.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

#include "base/arena.h"
#include "base/value.h"

namespace throngdb::builtin {

// Where the needle first occurs, or npos.
size_t FindSubstring(std::string_view text, std::string_view needle);

// These take valid UTF-8.
size_t LengthInCharacters(std::string_view text);
std::string_view FirstCharacters(std::string_view text, size_t count);

// Throws 54000 if the result is too long for a value.
Value JoinBytes(std::initializer_list<std::string_view> parts, Arena& arena);

}  // namespace throngdb::builtin
