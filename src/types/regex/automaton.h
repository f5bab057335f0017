// A nondeterministic automaton, which can be followed in both directions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace throngdb::regex {

using StateId = uint32_t;

enum class Direction : uint8_t { kForward, kBackward };

struct Label {
  enum class Kind : uint8_t { kEmpty, kSet, kConstraint, kLookaround };

  Kind kind = Kind::kEmpty;
  uint32_t value = 0;  // As in `Node`.
};

class Automaton {
 public:
  struct Arc {
    StateId target = 0;
    Label label;
  };

  StateId AddState() { return states_++; }
  // Throws 2201B if there are too many.
  void AddArc(StateId from, StateId to, Label label = {});

  // Comes after all additions, and before `ArcsOf`.
  void Finish();

  std::span<const Arc> ArcsOf(StateId state, Direction direction) const {
    const Index& index = indexes_[static_cast<size_t>(direction)];
    return {index.arcs.data() + index.starts[state], index.arcs.data() + index.starts[state + 1]};
  }

  size_t states() const { return states_; }
  size_t bytes() const {
    return 2 * (indexes_[0].arcs.size() * sizeof(Arc) + states_ * sizeof(uint32_t));
  }

 private:
  struct AddedArc {
    StateId ends[2];  // Where it is entered, by direction.
    Label label;
  };

  struct Index {
    std::vector<Arc> arcs;
    std::vector<uint32_t> starts;  // Of each state's arcs.
  };

  StateId states_ = 0;
  std::vector<AddedArc> added_;
  Index indexes_[2];
};

}  // namespace throngdb::regex
