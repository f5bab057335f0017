#include "types/regex/dissector.h"

#include <vector>

#include "runtime/fibers/fiber.h"

namespace throngdb::regex {

Error InconsistentMatch() {
  return Error(sqlstate::kInternalError, "regular expression failed: inconsistent match");
}

void Dissector::Dissect(const Part& part, Extent extent) {
  if (!part.traits.captures) return;
  CheckStack();
  YieldPoint();
  if (extent.begin > extent.end) throw InconsistentMatch();
  if (part.kind == Part::Kind::kGroup) {
    captures_[part.group] = extent;
    Dissect(ChildOf(part, 0), extent);
  } else if (part.kind == Part::Kind::kSequence) {
    DissectSequence(part, extent);
  } else if (part.kind == Part::Kind::kLoop) {
    DissectLoop(part, extent);
  } else {
    size_t branch = 0;
    while (branch + 1 < part.children.size() && !Spans(ChildOf(part, branch), extent)) ++branch;
    Dissect(ChildOf(part, branch), extent);
  }
}

bool Dissector::Spans(const Part& part, Extent extent) {
  return scanner_.First(part.route, extent.begin, extent.end, {.least = extent.end}).has_value();
}

std::optional<size_t> Dissector::PreferredEnd(const Part& part, Extent within, EndFilter filter,
                                              DeadEnds* dead_ends) {
  return part.prefers_shorter()
             ? scanner_.First(part.route, within.begin, within.end, filter)
             : scanner_.Last(part.route, within.begin, within.end, filter, dead_ends);
}

void Dissector::DissectSequence(const Part& sequence, Extent extent) {
  size_t first = 0;
  size_t last = sequence.children.size();
  std::vector<size_t> cuts(last + 1);
  cuts[first] = extent.begin;
  cuts[last] = extent.end;
  // Children of a fixed width at either end need no scan.
  for (; first + 1 < last && ChildOf(sequence, first).traits.width; ++first) {
    cuts[first + 1] = scanner_.After(cuts[first], *ChildOf(sequence, first).traits.width);
  }
  for (; first + 1 < last && ChildOf(sequence, last - 1).traits.width; --last) {
    cuts[last - 1] = scanner_.Before(cuts[last], *ChildOf(sequence, last - 1).traits.width);
  }
  if (cuts[first] > cuts[last]) throw InconsistentMatch();
  if (first + 1 < last && !FindCuts(sequence, cuts, first, last, /*look_ahead=*/false) &&
      !FindCuts(sequence, cuts, first, last, /*look_ahead=*/true)) {
    throw InconsistentMatch();
  }
  for (size_t i = 0; i < sequence.children.size(); ++i) {
    Dissect(ChildOf(sequence, i), {cuts[i], cuts[i + 1]});
  }
}

bool Dissector::FindCuts(const Part& sequence, std::span<size_t> cuts, size_t first, size_t last,
                         bool look_ahead) {
  for (size_t i = first; i + 1 < last; ++i) {
    const Part& child = ChildOf(sequence, i);
    std::optional<PositionSet> viable;
    if (look_ahead && !child.traits.width) {
      viable = scanner_.All(sequence.remainders[i], cuts.back(), cuts[i]);
    }
    const std::optional<size_t> end =
        PreferredEnd(child, {cuts[i], cuts[last]}, {.among = viable ? &*viable : nullptr});
    if (!end) return false;
    cuts[i + 1] = *end;
  }
  return look_ahead || Spans(ChildOf(sequence, last - 1), {cuts[last - 1], cuts[last]});
}

// The loop may run no round, and its groups keep what the last round gave them.
void Dissector::DissectLoop(const Part& loop, Extent extent) {
  const Part& body = ChildOf(loop, 0);
  std::optional<size_t> last_round;
  if (extent.begin == extent.end) {
    // One empty round is better than none, unless the body itself is lazy.
    if (body.prefers_shorter() || !Spans(body, extent)) return;
    last_round = extent.begin;
  } else if (loop.max == 1) {
    last_round = extent.begin;
  } else if (body.traits.width) {
    last_round = scanner_.Before(extent.end, *body.traits.width);
  } else {
    last_round = FindLastRound(loop, extent, /*look_ahead=*/false);
    if (!last_round) last_round = FindLastRound(loop, extent, /*look_ahead=*/true);
    if (!last_round) throw InconsistentMatch();
  }
  Dissect(body, {*last_round, extent.end});
}

// Each round takes what the body prefers, whatever the quantifier does, but never nothing.
std::optional<size_t> Dissector::FindLastRound(const Part& loop, Extent extent, bool look_ahead) {
  std::optional<PositionSet> viable;
  DeadEnds dead_ends;
  for (size_t round = 0; round < loop.max; ++round) {
    if (look_ahead && round < loop.remainders.size()) {
      viable = scanner_.All(loop.remainders[round], extent.end, extent.begin);
    }
    const EndFilter filter{.least = extent.begin + 1, .among = viable ? &*viable : nullptr};
    const std::optional<size_t> end = PreferredEnd(ChildOf(loop, 0), extent, filter, &dead_ends);
    if (!end) break;
    if (*end == extent.end) return extent.begin;
    extent.begin = *end;
  }
  return std::nullopt;
}

}  // namespace throngdb::regex
