#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "types/regex/dissector.h"
#include "types/regex/program.h"
#include "types/regex/scanner.h"

namespace throngdb::regex {

// Matches the parts that refer back, which no automaton can. Theirs matches too much, so it only
// proposes ends, and these are tried in the order of preference. This may take more than linear
// time, but recursion is bounded by the expression.
class Backtracker {
 public:
  Backtracker(const Program& program, Scanner& scanner, Captures captures)
      : program_(program),
        scanner_(scanner),
        captures_(captures),
        dissector_(program, scanner, captures) {}

  // The end of the whole expression's preferred match at this position. Sets all captures but 0.
  std::optional<size_t> MatchAt(size_t position);

 private:
  class Ends;

  // These append, in order, the ends that the part's route gives or, for a back reference, the
  // exact ones. They return whether there may be more beyond `within`.
  bool List(const Part& part, Extent within, EndFilter filter, std::vector<size_t>& ends);
  bool ListRepeats(const Part& reference, Extent within, EndFilter filter,
                   std::vector<size_t>& ends);

  // The route of (.)\1+ runs to the end of any text. These follow the real back references forward,
  // and so find far fewer ends, in no order. They give up when `work_` reaches `work_limit_`.
  bool Explore(const Part& part, Extent within, std::vector<size_t>& ends);
  bool ExploreSequence(const Part& sequence, size_t index, Extent within,
                       std::vector<size_t>& ends);
  bool ExploreLoop(const Part& loop, Extent within, std::vector<size_t>& ends);
  // As `List`, for the whole expression. It explores if that is about as cheap as a scan.
  bool ListRoot(Extent within, EndFilter filter, std::vector<size_t>& ends);

  // The part's route must match the extent. A failure leaves none of the part's groups set.
  bool Try(const Part& part, Extent extent);
  // For an end that `Ends` has proposed.
  bool TryProposed(const Part& part, Extent extent) {
    return part.kind == Part::Kind::kBackReference || Try(part, extent);
  }
  // From child `index` on. `viable` caches the scans of the sequence's remainders.
  bool TrySequence(const Part& sequence, size_t index, Extent extent, size_t sequence_begin,
                   std::span<std::optional<PositionSet>> viable);
  bool TryLoop(const Part& loop, Extent extent);
  void Unset(const Part& part);

  const Program& program_;
  Scanner& scanner_;
  Captures captures_;
  Dissector dissector_;
  size_t work_ = 0;  // Characters read and ends tried.
  size_t work_limit_ = 0;
};

}  // namespace throngdb::regex
