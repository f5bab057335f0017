#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"
#include "types/collations/collation.h"

namespace throngdb::regex {

enum class Flavor : uint8_t { kAdvanced, kExtended, kBasic, kLiteral };

// How an expression is read.
struct Options {
  LetterRules letters = LetterRules::kAscii;
  Flavor flavor = Flavor::kAdvanced;
  bool ignore_case = false;
  bool stop_at_newline = false;    // A dot or a negated set does not match one.
  bool anchor_at_newline = false;  // ^ and $ match beside one.
  bool expanded = false;           // White space and comments are ignored.

  // Returns false if the letter is no option.
  bool Set(char letter) {
    if (letter == 'c' || letter == 'i') {
      ignore_case = letter == 'i';
    } else if (letter == 't' || letter == 'x') {
      expanded = letter == 'x';
    } else if (letter == 'b' || letter == 'e' || letter == 'q') {
      flavor = letter == 'b'   ? Flavor::kBasic
               : letter == 'e' ? Flavor::kExtended
                               : Flavor::kLiteral;
    } else if (std::string_view("mnpsw").find(letter) != std::string_view::npos) {
      stop_at_newline = letter != 's' && letter != 'w';
      anchor_at_newline = letter != 's' && letter != 'p';
    } else {
      return false;
    }
    return true;
  }

  bool operator==(const Options&) const = default;
};

inline Error Invalid(std::string_view reason) {
  return Error(sqlstate::kInvalidRegularExpression, "invalid regular expression: {}", reason);
}

}  // namespace throngdb::regex
