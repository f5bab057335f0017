// The digits of numbers as text: other bases than ten, and underscores between digits.
#pragma once

#include <string>
#include <string_view>

namespace throngdb::builtin {

// Removes 0x, 0o or 0b if it is there, and returns the base.
int ConsumeBasePrefix(std::string_view& text);

// Removes the leading digits, and each underscore that leads on to another. Returns the digits,
// which are in `joined` if they had to be joined. Only a base's prefix may precede an underscore.
std::string_view ConsumeDigitGroups(std::string_view& text, int base, std::string& joined);

}  // namespace throngdb::builtin
