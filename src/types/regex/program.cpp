#include "types/regex/program.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/override.h"
#include "runtime/fibers/fiber.h"
#include "types/strings/encoding.h"

namespace throngdb::regex {
namespace {

// Each method lays a piece between two states, with no arc into the first or out of the second.
// So neighbours can share a state, and each piece can still be run alone.
class Compiler {
 public:
  Compiler(const Tree& tree, Program& program)
      : tree_(tree), program_(program), automaton_(program.automaton) {}

  void Run() {
    for (const Lookaround& lookaround : tree_.lookarounds) {
      const Ends ends = NewEnds();
      Lay(lookaround.body, ends);
      const Direction direction = lookaround.ahead ? Direction::kBackward : Direction::kForward;
      program_.lookarounds.push_back(
          {AddRoute(ends, direction, Route::Starts::kAnywhere), lookaround.negated});
    }
    const Ends whole = NewEnds();
    program_.root = LayPart(tree_.root, whole);
    const bool shorter = program_.parts[program_.root].prefers_shorter();
    program_.any_end = AddRoute(whole, Direction::kForward, Route::Starts::kAnywhere);
    program_.any_start = AddRoute(whole, Direction::kBackward, Route::Starts::kAnywhere);
    program_.first_match_end =
        AddRoute(whole, Direction::kForward,
                 shorter ? Route::Starts::kFirstShortest : Route::Starts::kFirstLongest);
    program_.backward = AddRoute(whole, Direction::kBackward);
    automaton_.Finish();
  }

 private:
  struct Ends {
    StateId from = 0;
    StateId to = 0;
  };

  Ends NewEnds() { return {automaton_.AddState(), automaton_.AddState()}; }

  RouteId AddRoute(Ends ends, Direction direction, Route::Starts starts = Route::Starts::kOnce) {
    if (direction == Direction::kBackward) std::swap(ends.from, ends.to);
    program_.routes.push_back({ends.from, ends.to, direction, starts});
    return program_.routes.size() - 1;
  }

  void Lay(NodeId id, Ends ends) {
    CheckStack();
    YieldPoint();
    const Node& node = tree_[id];
    switch (node.kind) {
      case Node::Kind::kSet:
        return automaton_.AddArc(ends.from, ends.to, {Label::Kind::kSet, node.value});
      case Node::Kind::kConstraint:
      case Node::Kind::kLookaround:
        return LayCondition(node, ends);
      case Node::Kind::kBackReference: {
        // It can match only what its group can, though wherever that stands.
        const Override unconditional(conditions_apply_, false);
        return Lay(*tree_.groups[node.value - 1], ends);
      }
      case Node::Kind::kGroup:
        return Lay(node.children[0], ends);
      case Node::Kind::kRepetition:
        LayRepetition(node.children[0], node.min, node.max, ends);
        return;
      case Node::Kind::kSequence:
        return LaySequence(node.children, ends);
      case Node::Kind::kChoice:
        for (const NodeId branch : node.children) Lay(branch, ends);
    }
  }

  void LayCondition(const Node& node, Ends ends) {
    Label label{Label::Kind::kLookaround, node.value};
    if (node.kind == Node::Kind::kConstraint) {
      label.kind = Label::Kind::kConstraint;
      const auto constraint = static_cast<Constraint>(node.value);
      if (constraint == Constraint::kLineStart || constraint == Constraint::kLineEnd) {
        program_.minds_lines = true;
      } else if (constraint != Constraint::kTextStart && constraint != Constraint::kTextEnd) {
        program_.minds_words = true;
      }
    }
    automaton_.AddArc(ends.from, ends.to, conditions_apply_ ? label : Label());
  }

  void LaySequence(std::span<const NodeId> items, Ends ends) {
    if (items.empty()) automaton_.AddArc(ends.from, ends.to);
    for (size_t i = 0; i < items.size(); ++i) {
      const StateId next = i + 1 == items.size() ? ends.to : automaton_.AddState();
      Lay(items[i], {std::exchange(ends.from, next), next});
    }
  }

  // Returns the state after each copy of the body.
  std::vector<StateId> LayRepetition(NodeId body, uint32_t min, uint32_t max, Ends ends) {
    const uint32_t copies = max == kUnbounded ? std::max(min, 1U) : max;
    std::vector<StateId> after_copies;
    StateId state = ends.from;
    for (uint32_t copy = 0; copy < copies; ++copy) {
      if (copy >= min) automaton_.AddArc(state, ends.to);
      const StateId next = automaton_.AddState();
      if (max == kUnbounded && copy + 1 == copies) {
        const StateId again = automaton_.AddState();
        automaton_.AddArc(std::exchange(state, again), again);
        automaton_.AddArc(next, again);
      }
      Lay(body, {std::exchange(state, next), next});
      after_copies.push_back(next);
    }
    automaton_.AddArc(state, ends.to);
    return after_copies;
  }

  PartId AddPart(Part part, Ends ends) {
    part.route = AddRoute(ends, Direction::kForward);
    program_.parts.push_back(std::move(part));
    return program_.parts.size() - 1;
  }

  PartId LayPart(NodeId id, Ends ends) {
    CheckStack();
    const Node& node = tree_[id];
    Part part{.traits = node.traits, .group = node.value};
    if (!node.traits.captures && !node.traits.refers_back) {
      Lay(id, ends);
    } else if (node.kind == Node::Kind::kBackReference) {
      part.kind = Part::Kind::kBackReference;
      Lay(id, ends);
    } else if (node.kind == Node::Kind::kGroup) {
      part.kind = Part::Kind::kGroup;
      part.children = {LayPart(node.children[0], ends)};
    } else if (node.kind == Node::Kind::kRepetition) {
      LayRepetitionPart(node, ends, part);
    } else if (node.kind == Node::Kind::kChoice) {
      LayChoicePart(node, ends, part);
    } else if (node.children.size() == 1) {
      return LayPart(node.children[0], ends);
    } else {
      LaySequencePart(node, ends, part);
    }
    return AddPart(std::move(part), ends);
  }

  void LayChoicePart(const Node& node, Ends ends, Part& part) {
    part.kind = Part::Kind::kChoice;
    for (const NodeId branch : node.children) {
      const Ends own = NewEnds();
      automaton_.AddArc(ends.from, own.from);
      automaton_.AddArc(own.to, ends.to);
      part.children.push_back(LayPart(branch, own));
    }
  }

  // A run of plain items with one preference takes its share as a whole. The item that ends such a
  // run stands alone.
  void LaySequencePart(const Node& node, Ends ends, Part& part) {
    part.kind = Part::Kind::kSequence;
    StateId state = ends.from;
    std::span<const NodeId> rest = node.children;
    bool run_ended = false;
    while (!rest.empty()) {
      Traits run;
      size_t length = 0;
      for (; !run_ended && length < rest.size(); ++length) {
        Traits longer = run;
        longer.Append(tree_[rest[length]].traits);
        if (!longer.IsPlain()) break;
        run = longer;
      }
      run_ended = length > 0;
      const std::span<const NodeId> items = rest.first(std::max<size_t>(length, 1));
      rest = rest.subspan(items.size());
      const Ends own{state, rest.empty() ? ends.to : automaton_.AddState()};
      if (length > 0) LaySequence(items, own);
      part.children.push_back(length > 0 ? AddPart({.traits = run}, own) : LayPart(items[0], own));
      state = own.to;
      if (!rest.empty())
        part.remainders.push_back(AddRoute({state, ends.to}, Direction::kBackward));
    }
  }

  void LayRepetitionPart(const Node& node, Ends ends, Part& part) {
    const NodeId body = node.children[0];
    part.min = node.min;
    part.max = node.max;
    if (tree_[body].kind == Node::Kind::kBackReference) {
      part.kind = Part::Kind::kBackReference;
      part.group = tree_[body].value;
      LayRepetition(body, node.min, node.max, ends);
    } else if (node.max == 1 && node.min == 1) {
      part.kind = Part::Kind::kSequence;
      part.children = {LayPart(body, ends)};
    } else if (node.min > 0 && !node.traits.refers_back) {
      LayLastRoundApart(node, ends, part);
    } else {
      part.kind = Part::Kind::kLoop;
      part.children = {LayPart(body, NewEnds())};
      std::vector<StateId> after_rounds = LayRepetition(body, node.min, node.max, ends);
      if (node.max == kUnbounded) after_rounds = {ends.from};
      for (const StateId after_round : after_rounds) {
        part.remainders.push_back(AddRoute({after_round, ends.to}, Direction::kBackward));
      }
    }
  }

  // Only the last round captures, so all the rounds before it take their share as a whole.
  void LayLastRoundApart(const Node& node, Ends ends, Part& part) {
    const NodeId body = node.children[0];
    const Ends earlier{ends.from, automaton_.AddState()};
    const Ends last{earlier.to, ends.to};
    LayRepetition(body, node.min - 1, node.max == kUnbounded ? kUnbounded : node.max - 1, earlier);
    const Traits traits{.preference = node.traits.preference, .width = std::nullopt};
    part.kind = Part::Kind::kSequence;
    part.children = {AddPart({.traits = traits}, earlier), LayPart(body, last)};
    part.remainders = {AddRoute(last, Direction::kBackward)};
  }

  const Tree& tree_;
  Program& program_;
  Automaton& automaton_;
  bool conditions_apply_ = true;
};

// What can come next from some states of a route, if every condition but `barrier` is met.
struct Outlook {
  bool reaches_goal = false;
  std::vector<Automaton::Arc> character_arcs;
};

Outlook OutlookFrom(std::vector<StateId> pending, const Automaton& automaton, const Route& route,
                    std::optional<Constraint> barrier = std::nullopt) {
  Outlook outlook;
  std::vector<bool> seen(automaton.states());
  while (!pending.empty()) {
    YieldPoint();
    const StateId state = pending.back();
    pending.pop_back();
    if (seen[state]) continue;
    seen[state] = true;
    outlook.reaches_goal |= state == route.goal;
    for (const Automaton::Arc& arc : automaton.ArcsOf(state, route.direction)) {
      if (arc.label.kind == Label::Kind::kSet) {
        outlook.character_arcs.push_back(arc);
      } else if (arc.label.kind != Label::Kind::kConstraint ||
                 static_cast<Constraint>(arc.label.value) != barrier) {
        pending.push_back(arc.target);
      }
    }
  }
  return outlook;
}

bool IsAnchored(const Program& program, const Route& route, Constraint anchor) {
  const Outlook outlook = OutlookFrom({route.origin}, program.automaton, route, anchor);
  return !outlook.reaches_goal && outlook.character_arcs.empty();
}

std::string CommonPrefix(const Program& program) {
  constexpr size_t kEnoughBytes = 8;
  const Route& route = program.routes[program.any_end];
  std::string prefix;
  std::vector<StateId> states = {route.origin};
  while (prefix.size() < kEnoughBytes) {
    const Outlook outlook = OutlookFrom(std::exchange(states, {}), program.automaton, route);
    if (outlook.reaches_goal || outlook.character_arcs.empty()) break;
    const SetId set = outlook.character_arcs[0].label.value;
    for (const Automaton::Arc& arc : outlook.character_arcs) {
      if (arc.label.value != set) return prefix;
      states.push_back(arc.target);
    }
    const std::optional<char32_t> character = program.sets[set].OnlyMember();
    if (!character || *character > kMaxCodePoint) break;
    AppendCodePoint(*character, prefix);
  }
  return prefix;
}

}  // namespace

Program Compile(Tree tree) {
  Program program{
      .options = tree.options, .sets = std::move(tree.sets), .groups = tree.groups.size()};
  Compiler(tree, program).Run();
  program.starts_at_text_start =
      IsAnchored(program, program.routes[program.any_end], Constraint::kTextStart);
  program.ends_at_text_end =
      IsAnchored(program, program.routes[program.any_start], Constraint::kTextEnd);
  if (!program.starts_at_text_start) program.prefix = CommonPrefix(program);
  return program;
}

}  // namespace throngdb::regex
