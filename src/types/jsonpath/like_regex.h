#pragma once

#include <string_view>

#include "types/regex/regex.h"

namespace throngdb::builtin {

// The expression of a like_regex, whose flags are XQuery's. It is valid as `Regex::Get` says.
inline regex::Regex& PathRegex(std::string_view pattern, std::string_view flags, Context& context) {
  const auto has = [&](char flag) { return flags.find(flag) != std::string_view::npos; };
  regex::Options options{.letters = LetterRulesOf(context.types->database_collation()),
                         .ignore_case = has('i')};
  if (has('q')) {
    options.flavor = regex::Flavor::kLiteral;
  } else if (has('x')) {
    throw Error(sqlstate::kFeatureNotSupported,
                "XQuery \"x\" flag (expanded regular expressions) is not implemented");
  } else {
    options.stop_at_newline = !has('s');
    options.anchor_at_newline = has('m');
  }
  return regex::Regex::Get(pattern, options, context);
}

}  // namespace throngdb::builtin
