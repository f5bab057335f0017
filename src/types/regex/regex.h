// Regular expressions with PostgreSQL's syntax, matches and groups. README.md has the design.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "types/core/context.h"
#include "types/regex/dfa.h"
#include "types/regex/dissector.h"
#include "types/regex/options.h"
#include "types/regex/program.h"
#include "types/regex/scanner.h"

namespace throngdb::regex {

// A compiled expression. Matching fills its table, so it is for one fiber at a time.
class Regex {
 public:
  // From the session's cache. The result is valid until the next call.
  static Regex& Get(std::string_view expression, Options options, Context& context);

  // Throws 2201B if the expression is malformed.
  Regex(std::string_view expression, Options options);
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;

  bool OccursIn(std::string_view text);

  // Roughly.
  size_t bytes() const;

 private:
  friend class Matcher;

  Program program_;
  Dfa dfa_;
};

// The successive matches of an expression in a text. They do not overlap.
class Matcher {
 public:
  // The search starts at the byte offset `from`, which may be beyond the text.
  Matcher(Regex& regex, std::string_view text, size_t from = 0)
      : program_(regex.program_), scanner_(program_, regex.dfa_, text), from_(from) {}

  bool Next();

  size_t groups() const { return program_.groups; }
  Extent match() const { return match_; }
  // Group 0 is the whole match. Nothing for a group that took no part or does not exist.
  std::optional<Extent> Group(size_t number);

 private:
  std::optional<Extent> Search();
  std::optional<Extent> SearchWithBackReferences();
  bool TriesEndOfText();

  const Program& program_;
  Scanner scanner_;
  size_t from_;
  Extent match_;
  std::vector<std::optional<Extent>> captures_;  // Empty until a group of this match is needed.
  DeadEnds dead_ends_;
  std::optional<PositionSet> possible_starts_;
};

}  // namespace throngdb::regex
