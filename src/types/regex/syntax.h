// Translates PostgreSQL's regular expressions to a syntax that RE2 and ICU read alike.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace throngdb::builtin {

struct RegexOptions {
  enum class Flavor : uint8_t { kAdvanced, kExtended, kLiteral };

  Flavor flavor = Flavor::kAdvanced;
  bool ignore_case = false;
  bool stop_at_newline = false;    // A dot or a negated set does not match one.
  bool anchor_at_newline = false;  // ^ and $ match beside one.
  bool expanded = false;           // White space and comments are ignored.
  bool unicode = false;            // Letters are not only ASCII's.

  // Returns false if the letter is no option.
  bool Set(char letter);
  bool operator==(const RegexOptions&) const = default;
};

struct TranslatedRegex {
  std::string pattern;
  // Set if the whole prefers its shortest match: the pattern with every quantifier lazy.
  std::string shortest;
  size_t groups = 0;
  // It has back references or looks around, which RE2 cannot do.
  bool needs_backtracking = false;
};

// Throws 2201B if the expression is malformed.
TranslatedRegex TranslateRegex(std::string_view expression, RegexOptions options);

Error InvalidRegex(std::string_view reason);

}  // namespace throngdb::builtin
