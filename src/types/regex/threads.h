// The simulation of the automaton, one character at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "base/function_ref.h"
#include "types/regex/alphabet.h"
#include "types/regex/program.h"

namespace throngdb::regex {

// All that a scan knows at one position, before any arc that reads no character is taken.
struct Threads {
  static constexpr StateId kEndOfRank = UINT32_MAX;

  RouteId route = 0;
  Side behind = Side::kOther;
  bool starting = false;  // A match may still start here or later.
  // States that are known to lead to no match. They are followed only to keep others off them.
  std::vector<StateId> doomed;
  // Ranked by where their match started, earliest first. Each rank is sorted.
  std::vector<StateId> live;

  bool operator==(const Threads&) const = default;
};

// Whether the lookaround with this index holds at the current position.
using LookaroundTest = FunctionRef<bool(uint32_t)>;

class Stepper {
 public:
  Stepper(const Program& program, const Alphabet& alphabet)
      : program_(program), alphabet_(alphabet), visits_(program.automaton.states()) {}

  // Moves over one symbol, and returns whether a match ends before it. The lookarounds that it asks
  // about, and their order, depend only on its arguments and the answers so far.
  bool Step(const Threads& from, Symbol symbol, LookaroundTest holds, Threads& to);

 private:
  // The steps in which a state was last visited before the symbol, and after it.
  struct Visit {
    uint64_t before = 0;
    uint64_t after = 0;
  };

  // Follows all the states of `pending_` over the symbol. Returns whether any reaches the goal
  // first.
  bool Follow(const Threads& from, Symbol symbol, LookaroundTest holds, std::vector<StateId>& out);

  const Program& program_;
  const Alphabet& alphabet_;
  std::vector<Visit> visits_;
  std::vector<StateId> pending_;
  uint64_t step_ = 0;
};

}  // namespace throngdb::regex
