#include "indexes/gin/path_terms.h"

#include <optional>
#include <utility>

#include "indexes/gin/hashed_terms.h"
#include "indexes/gin/jsonb_terms.h"
#include "runtime/fibers/fiber.h"
#include "types/jsonpath/item.h"
#include "types/jsonpath/path.h"

namespace throngdb::gin {
namespace {

using builtin::PathOp;
using builtin::PathStep;

// Where in the document some items lie. Nothing if that is unknown, or if they are computed.
using Place = std::optional<KeyPath>;

// What is nested deeper demands nothing, which is always safe.
constexpr int kDeepestSearch = 32;

// The search that is being filled in, and what `@` stands for there.
struct Demands {
  KeySearch& search;
  Place current;
  int depth = 0;
};

void DemandTruth(PathStep predicate, bool truth, const Demands& demands);

// Adds to a search of "all" what must hold for the chain to give any item, and says where that
// lies.
Place DemandItem(PathStep chain, const Demands& all) {
  Place place;
  for (PathStep step = chain; step; step = step.next()) {
    YieldPoint();
    switch (step.op()) {
      case PathOp::kRoot:
        place = KeyPath();
        break;
      case PathOp::kCurrent:
        place = all.current;
        break;
      case PathOp::kKey:
        if (place) place = place->Into(step.text());
        break;
      case PathOp::kAnyElement:
      case PathOp::kSubscripts:
        break;
      case PathOp::kFilter:
        DemandTruth(step.first(), true, {all.search, place, all.depth});
        break;
      default:
        place.reset();
    }
  }
  return place;
}

void DemandScalar(const Place& place, builtin::Jsonb scalar, KeySearch& all) {
  if (place) all.ranges.push_back({AsTerm(place->HashWith(scalar))});
}

// A comparison is true only if some pair of its operands' items passes.
void DemandPair(PathStep comparison, const Demands& all) {
  const PathStep operands[] = {comparison.first(), comparison.second()};
  for (size_t side = 0; side < 2; ++side) {
    const Place place = DemandItem(operands[side], all);
    const PathStep other = operands[1 - side];
    if (comparison.op() == PathOp::kEqual && other.op() == PathOp::kLiteral && !other.next())
      DemandScalar(place, other.literal(), all.search);
  }
}

// Adds to a search of either kind what must hold for the predicate to be true, or to be false.
void DemandTruth(PathStep predicate, bool truth, const Demands& demands) {
  CheckStack();
  YieldPoint();
  const PathOp op = predicate.op();
  if (op == PathOp::kNot) return DemandTruth(predicate.first(), !truth, demands);
  const bool joins = op == PathOp::kAnd || op == PathOp::kOr;
  const bool needs_all = !joins || (op == PathOp::kAnd) == truth;
  if (demands.search.needs_all != needs_all) {
    KeySearch& part = demands.search.parts.emplace_back(KeySearch::EveryRow());
    if (demands.depth == kDeepestSearch) return;
    part.needs_all = needs_all;
    return DemandTruth(predicate, truth, {part, demands.current, demands.depth + 1});
  }
  if (joins) {
    DemandTruth(predicate.first(), truth, demands);
    DemandTruth(predicate.second(), truth, demands);
  } else if (truth && IsComparison(op)) {
    DemandPair(predicate, demands);
  } else if (truth && op != PathOp::kIsUnknown) {
    DemandItem(predicate.first(), demands);
  }
}

}  // namespace

KeySearch SeekPathExists(Value path) {
  KeySearch all = KeySearch::EveryRow();
  DemandItem(builtin::JsonPath(path).start(), {all});
  return all;
}

KeySearch SeekPathMatches(Value path) {
  const PathStep start = builtin::JsonPath(path).start();
  KeySearch all = KeySearch::EveryRow();
  if (IsPredicate(start.op()) && !start.next()) {
    DemandTruth(start, true, {all});
  } else {
    DemandScalar(DemandItem(start, {all}), builtin::PathItem::OfBool(true).json(), all);
  }
  return all;
}

}  // namespace throngdb::gin
