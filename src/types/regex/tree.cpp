#include "types/regex/tree.h"

#include <utility>

namespace throngdb::regex {
namespace {

constexpr size_t kMaxNodes = 500'000;

// No text is this long, so that a width beyond it need not be known.
constexpr uint64_t kMaxWidth = UINT32_MAX;

std::optional<uint64_t> CappedWidth(uint64_t width) {
  return width <= kMaxWidth ? std::optional(width) : std::nullopt;
}

}  // namespace

void Traits::Append(const Traits& next) {
  if (preference == Preference::kNone) preference = next.preference;
  mixed |= next.mixed || (next.preference != Preference::kNone && next.preference != preference);
  captures |= next.captures;
  refers_back |= next.refers_back;
  width = width && next.width ? CappedWidth(*width + *next.width) : std::nullopt;
}

NodeId Tree::Add(Node node) {
  if (nodes_.size() == kMaxNodes) throw TooComplex();
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

NodeId Tree::AddSet(const CharacterSet& set) {
  const auto [entry, is_new] = set_ids_.try_emplace(set, sets.size());
  if (is_new) sets.push_back(set);
  return Add({.kind = Node::Kind::kSet, .value = entry->second, .traits = {.width = 1}});
}

NodeId Tree::AddConstraint(Constraint constraint) {
  return Add({.kind = Node::Kind::kConstraint, .value = static_cast<uint32_t>(constraint)});
}

NodeId Tree::AddLookaround(Lookaround lookaround) {
  lookarounds.push_back(lookaround);
  return Add(
      {.kind = Node::Kind::kLookaround, .value = static_cast<uint32_t>(lookarounds.size() - 1)});
}

NodeId Tree::AddBackReference(uint32_t group) {
  return Add({.kind = Node::Kind::kBackReference,
              .value = group,
              .traits = {.refers_back = true, .width = nodes_[*groups[group - 1]].traits.width}});
}

NodeId Tree::AddGroup(uint32_t group, NodeId body) {
  groups[group - 1] = body;
  Traits traits = nodes_[body].traits;
  traits.captures = true;
  return Add({.kind = Node::Kind::kGroup, .value = group, .children = {body}, .traits = traits});
}

NodeId Tree::AddRepetition(NodeId body, uint32_t min, uint32_t max, Preference preference) {
  if (max == 0) return AddSequence({});
  Traits traits{.preference = preference};
  traits.Append(nodes_[body].traits);
  traits.width = traits.width && min == max ? CappedWidth(*traits.width * min) : std::nullopt;
  return Add({.kind = Node::Kind::kRepetition,
              .min = min,
              .max = max,
              .children = {body},
              .traits = traits});
}

NodeId Tree::AddSequence(std::vector<NodeId> items) {
  Traits traits;
  for (const NodeId item : items) traits.Append(nodes_[item].traits);
  // Even one item is wrapped: (?:\1)* matches when the group is unset, and \1* does not.
  return Add({.kind = Node::Kind::kSequence, .children = std::move(items), .traits = traits});
}

NodeId Tree::AddChoice(std::vector<NodeId> branches) {
  if (branches.size() == 1) return branches[0];
  Traits traits{.preference = Preference::kLonger};
  std::optional<uint64_t> width = nodes_[branches[0]].traits.width;
  for (const NodeId branch : branches) {
    traits.Append(nodes_[branch].traits);
    if (nodes_[branch].traits.width != width) width.reset();
  }
  traits.width = width;
  return Add({.kind = Node::Kind::kChoice, .children = std::move(branches), .traits = traits});
}

}  // namespace throngdb::regex
