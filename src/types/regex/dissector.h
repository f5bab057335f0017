// Shares out a match among the groups of an expression.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "types/regex/program.h"
#include "types/regex/scanner.h"

namespace throngdb::regex {

struct Extent {
  size_t begin = 0;
  size_t end = 0;
};

// By group number. Nothing for a group that took no part.
using Captures = std::span<std::optional<Extent>>;

// For parts that do not refer back. From left to right, each takes the longest or shortest share
// that lets the rest match; which ends do is found by one backward scan, so nothing is ever undone.
class Dissector {
 public:
  Dissector(const Program& program, Scanner& scanner, Captures captures)
      : program_(program), scanner_(scanner), captures_(captures) {}

  // The part must match the extent.
  void Dissect(const Part& part, Extent extent);

  // Whether the part's route does.
  bool Spans(const Part& part, Extent extent);

 private:
  const Part& ChildOf(const Part& part, size_t index) const {
    return program_.parts[part.children[index]];
  }
  std::optional<size_t> PreferredEnd(const Part& part, Extent within, EndFilter filter,
                                     DeadEnds* dead_ends = nullptr);

  void DissectSequence(const Part& sequence, Extent extent);
  void DissectLoop(const Part& loop, Extent extent);

  // These two first run without `look_ahead`, each part taking what it likes best. If that happens
  // to fit, as it mostly does, it is the answer, and no backward scan is needed.
  //
  // `cuts[i]` is where child i starts. Those strictly between `first` and `last` are to be found.
  bool FindCuts(const Part& sequence, std::span<size_t> cuts, size_t first, size_t last,
                bool look_ahead);
  std::optional<size_t> FindLastRound(const Part& loop, Extent extent, bool look_ahead);

  const Program& program_;
  Scanner& scanner_;
  Captures captures_;
};

// For a result that the automaton promises. It can be missing only if the text is not UTF-8.
Error InconsistentMatch();

}  // namespace throngdb::regex
