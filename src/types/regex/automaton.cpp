#include "types/regex/automaton.h"

#include <numeric>

#include "runtime/fibers/fiber.h"
#include "types/regex/tree.h"

namespace throngdb::regex {

void Automaton::AddArc(StateId from, StateId to, Label label) {
  constexpr size_t kMaxArcs = 600'000;
  if (added_.size() == kMaxArcs) throw TooComplex();
  added_.push_back({{from, to}, label});
}

void Automaton::Finish() {
  for (const size_t direction : {0, 1}) {
    Index& index = indexes_[direction];
    index.starts.assign(states_ + 1, 0);
    for (const AddedArc& arc : added_) ++index.starts[arc.ends[direction]];
    std::partial_sum(index.starts.begin(), index.starts.end(), index.starts.begin());
    index.arcs.resize(added_.size());
    for (const AddedArc& arc : added_) {
      YieldPoint();
      index.arcs[--index.starts[arc.ends[direction]]] = {arc.ends[1 - direction], arc.label};
    }
  }
  added_ = std::vector<AddedArc>();
}

}  // namespace throngdb::regex
