// The syntax tree of an expression, with what follows from it for each node.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "types/regex/characters.h"
#include "types/regex/options.h"

namespace throngdb::regex {

using NodeId = uint32_t;
using SetId = uint32_t;

inline constexpr uint32_t kUnbounded = UINT32_MAX;

// Whether a part of an expression wants to match as much or as little as it can.
enum class Preference : uint8_t { kNone, kLonger, kShorter };

// A condition on the characters to the two sides of a position.
enum class Constraint : uint8_t {
  kTextStart,
  kTextEnd,
  kLineStart,
  kLineEnd,
  kWordStart,
  kWordEnd,
  kWordEdge,
  kNoWordEdge,
};

struct Traits {
  Preference preference = Preference::kNone;
  bool mixed = false;  // Both preferences occur inside.
  bool captures = false;
  bool refers_back = false;
  std::optional<uint64_t> width = 0;  // In characters, if all its matches are equally long.

  // Whether nothing inside bears on how a match is shared out.
  bool IsPlain() const { return !mixed && !captures && !refers_back; }

  // Takes in what comes next. The first preference wins.
  void Append(const Traits& next);
};

struct Node {
  enum class Kind : uint8_t {
    kSet,
    kConstraint,
    kLookaround,
    kBackReference,
    kGroup,
    kRepetition,
    kSequence,
    kChoice,
  };

  Kind kind = Kind::kSequence;
  uint32_t value = 0;  // The set, the constraint, the lookaround's index or the group's number.
  uint32_t min = 1;    // These two bound a repetition.
  uint32_t max = 1;
  std::vector<NodeId> children;
  Traits traits;
};

struct Lookaround {
  NodeId body = 0;
  bool ahead = false;
  bool negated = false;
};

// Nodes are added children first. Throws 2201B if there are too many.
class Tree {
 public:
  NodeId AddSet(const CharacterSet& set);
  NodeId AddConstraint(Constraint constraint);
  NodeId AddLookaround(Lookaround lookaround);
  NodeId AddBackReference(uint32_t group);
  NodeId AddGroup(uint32_t group, NodeId body);
  NodeId AddRepetition(NodeId body, uint32_t min, uint32_t max, Preference preference);
  NodeId AddSequence(std::vector<NodeId> items);
  NodeId AddChoice(std::vector<NodeId> branches);

  const Node& operator[](NodeId node) const { return nodes_[node]; }

  Options options;  // With those embedded in the expression.
  NodeId root = 0;
  std::vector<CharacterSet> sets;
  std::vector<Lookaround> lookarounds;        // Inner ones first.
  std::vector<std::optional<NodeId>> groups;  // The body of each, once closed, from group 1 on.

 private:
  NodeId Add(Node node);

  std::vector<Node> nodes_;
  std::map<CharacterSet, SetId> set_ids_;
};

inline Error TooComplex() { return Invalid("regular expression is too complex"); }

}  // namespace throngdb::regex
