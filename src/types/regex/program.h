// A compiled expression: one automaton, the routes through it, and the parts that share out a
// match.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "types/regex/automaton.h"
#include "types/regex/tree.h"

namespace throngdb::regex {

using RouteId = uint32_t;
using PartId = uint32_t;

// A way to run a piece of the automaton over a text.
struct Route {
  // Where its matches may start.
  enum class Starts : uint8_t {
    kOnce,      // Where the scan does.
    kAnywhere,  // Every match is reported.
    // Anywhere, but the last match reported is the longest or shortest of those that start first.
    kFirstLongest,
    kFirstShortest,
  };

  StateId origin = 0;
  StateId goal = 0;
  Direction direction = Direction::kForward;
  Starts starts = Starts::kOnce;
};

struct Part {
  enum class Kind : uint8_t { kPlain, kGroup, kSequence, kChoice, kLoop, kBackReference };

  Kind kind = Kind::kPlain;
  Traits traits;
  uint32_t group = 0;  // The one captured or referred to.
  uint32_t min = 1;    // These two bound a loop or a back reference.
  uint32_t max = 1;
  RouteId route = 0;  // Forward. If the part refers back, this matches more than the part does.
  std::vector<PartId> children;
  // Backward, over what remains after each child of a sequence or each round of a bounded loop.
  // An unbounded loop has one for all rounds.
  std::vector<RouteId> remainders;

  bool prefers_shorter() const { return traits.preference == Preference::kShorter; }
};

struct Program {
  struct Look {
    RouteId route = 0;  // Reports the positions at which the body matches.
    bool negated = false;
  };

  Options options;
  std::vector<CharacterSet> sets;
  Automaton automaton;
  std::vector<Route> routes;
  std::vector<Look> lookarounds;  // Inner ones first.
  std::vector<Part> parts;
  PartId root = 0;
  size_t groups = 0;

  // Over the whole expression.
  RouteId any_end = 0;
  RouteId any_start = 0;
  RouteId first_match_end = 0;
  RouteId backward = 0;

  // What is true of every match.
  bool starts_at_text_start = false;
  bool ends_at_text_end = false;
  std::string prefix;

  bool minds_lines = false;
  bool minds_words = false;
};

// Throws 2201B if the automaton would be too large.
Program Compile(Tree tree);

}  // namespace throngdb::regex
