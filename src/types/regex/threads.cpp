#include "types/regex/threads.h"

#include <algorithm>
#include <utility>

#include "runtime/fibers/fiber.h"

namespace throngdb::regex {
namespace {

bool IsMet(Constraint constraint, Side left, Side right) {
  const bool word_left = left == Side::kWord;
  const bool word_right = right == Side::kWord;
  switch (constraint) {
    case Constraint::kTextStart:
      return left == Side::kEdge;
    case Constraint::kTextEnd:
      return right == Side::kEdge;
    case Constraint::kLineStart:
      return left == Side::kEdge || left == Side::kNewline;
    case Constraint::kLineEnd:
      return right == Side::kEdge || right == Side::kNewline;
    case Constraint::kWordStart:
      return !word_left && word_right;
    case Constraint::kWordEnd:
      return word_left && !word_right;
    case Constraint::kWordEdge:
      return word_left != word_right;
    case Constraint::kNoWordEdge:
      return word_left == word_right;
  }
  return false;
}

}  // namespace

bool Stepper::Step(const Threads& from, Symbol symbol, LookaroundTest holds, Threads& to) {
  const Route& route = program_.routes[from.route];
  const bool ranked =
      route.starts == Route::Starts::kFirstLongest || route.starts == Route::Starts::kFirstShortest;
  ++step_;
  to = {.route = from.route, .behind = alphabet_.SideOf(symbol), .starting = from.starting};
  pending_ = from.doomed;
  Follow(from, symbol, holds, to.doomed);

  bool starts_here = from.starting;
  for (auto next = from.live.begin(); next != from.live.end() || starts_here;) {
    if (next != from.live.end()) {
      const auto end = std::find(next, from.live.end(), Threads::kEndOfRank);
      pending_.assign(std::exchange(next, end + 1), end);
    }
    if ((pending_.empty() || !ranked) && std::exchange(starts_here, false)) {
      pending_.push_back(route.origin);
    }
    const size_t rank_begin = to.live.size();
    const bool matched = Follow(from, symbol, holds, to.live);
    if (matched && route.starts == Route::Starts::kFirstShortest) to.live.resize(rank_begin);
    if (to.live.size() > rank_begin) to.live.push_back(Threads::kEndOfRank);
    if (matched) {
      // Whatever started later has lost.
      if (ranked) to.starting = false;
      return true;
    }
  }
  return false;
}

bool Stepper::Follow(const Threads& from, Symbol symbol, LookaroundTest holds,
                     std::vector<StateId>& out) {
  const Route& route = program_.routes[from.route];
  Side left = from.behind;
  Side right = alphabet_.SideOf(symbol);
  if (route.direction == Direction::kBackward) std::swap(left, right);
  const auto reads_symbol = [&](SetId set) {
    return symbol != Alphabet::kEdge && program_.sets[set].Contains(alphabet_.ExampleOf(symbol));
  };
  const auto is_open = [&](Label label) {
    if (label.kind == Label::Kind::kLookaround) return holds(label.value);
    return label.kind == Label::Kind::kEmpty ||
           IsMet(static_cast<Constraint>(label.value), left, right);
  };

  const size_t begin = out.size();
  bool matched = false;
  while (!pending_.empty()) {
    const StateId state = pending_.back();
    pending_.pop_back();
    if (std::exchange(visits_[state].before, step_) == step_) continue;
    if (state == route.goal) {
      matched = true;
      continue;
    }
    for (const auto& [target, label] : program_.automaton.ArcsOf(state, route.direction)) {
      YieldPoint();
      if (label.kind != Label::Kind::kSet) {
        if (is_open(label)) pending_.push_back(target);
      } else if (reads_symbol(label.value) &&
                 std::exchange(visits_[target].after, step_) != step_) {
        out.push_back(target);
      }
    }
  }
  std::sort(out.begin() + static_cast<ptrdiff_t>(begin), out.end());
  return matched;
}

}  // namespace throngdb::regex
