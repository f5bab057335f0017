#include "types/regex/backtracker.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "runtime/fibers/fiber.h"

namespace throngdb::regex {
namespace {

void SortDistinct(std::vector<size_t>& positions) {
  std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
}

}  // namespace

// The places where a part may end, the preferred one first. For a back reference they are exact.
class Backtracker::Ends {
 public:
  Ends(Backtracker& owner, const Part& part, Extent within, EndFilter filter = {})
      : owner_(owner), part_(part), within_(within), filter_(filter) {}

  std::optional<size_t> Next() {
    YieldPoint();
    while (ends_.empty() && more_) Fetch();
    if (ends_.empty()) return std::nullopt;
    const size_t end = ends_.back();
    ends_.pop_back();
    return end;
  }

 private:
  // The shortest are fetched a doubling stretch at a time, since the first few mostly do.
  void Fetch() {
    size_t limit = within_.end;
    if (part_.prefers_shorter()) {
      limit = std::min(limit, owner_.scanner_.After(within_.begin, stretch_));
      stretch_ *= 2;
    }
    const bool is_root = &part_ == &owner_.program_.parts[owner_.program_.root];
    more_ = is_root ? owner_.ListRoot({within_.begin, limit}, filter_, ends_)
                    : owner_.List(part_, {within_.begin, limit}, filter_, ends_);
    more_ &= limit < within_.end;
    filter_.least = std::max(filter_.least, limit + 1);
    if (part_.prefers_shorter()) std::ranges::reverse(ends_);
  }

  Backtracker& owner_;
  const Part& part_;
  Extent within_;
  EndFilter filter_;
  std::vector<size_t> ends_;
  size_t stretch_ = 32;
  bool more_ = true;
};

std::optional<size_t> Backtracker::MatchAt(size_t position) {
  const Part& root = program_.parts[program_.root];
  std::ranges::fill(captures_, std::nullopt);
  Ends ends(*this, root, {position, scanner_.text().size()});
  std::optional<size_t> end = ends.Next();
  while (end && !TryProposed(root, {position, *end})) end = ends.Next();
  return end;
}

bool Backtracker::List(const Part& part, Extent within, EndFilter filter,
                       std::vector<size_t>& ends) {
  if (part.kind == Part::Kind::kBackReference) return ListRepeats(part, within, filter, ends);
  const Scanner::Reach reach = scanner_.List(part.route, within.begin, within.end, filter, ends);
  work_ += reach.position - within.begin;
  return reach.more;
}

bool Backtracker::ListRepeats(const Part& reference, Extent within, EndFilter filter,
                              std::vector<size_t>& ends) {
  const std::optional<Extent> group = captures_[reference.group];
  if (!group) return false;
  const Options& options = program_.options;
  const bool empty = group->begin == group->end;
  size_t position = within.begin;
  for (size_t count = 0; position <= within.end; ++count) {
    if ((empty || count >= reference.min) && filter.Allows(position)) ends.push_back(position);
    if (empty || count == reference.max) return false;
    for (size_t original = group->begin; original < group->end; ++work_) {
      YieldPoint();
      if (position >= within.end) return true;
      const char32_t wanted = scanner_.ReadForward(original);
      const char32_t found = scanner_.ReadForward(position);
      if (found != wanted && (!options.ignore_case || LowerOf(found, options.letters) !=
                                                          LowerOf(wanted, options.letters))) {
        return false;
      }
    }
  }
  return true;
}

bool Backtracker::ListRoot(Extent within, EndFilter filter, std::vector<size_t>& ends) {
  constexpr size_t kWorkPerByte = 8;
  constexpr size_t kLeastWork = 1024;
  const Part& root = program_.parts[program_.root];
  work_limit_ = work_ + kLeastWork + kWorkPerByte * (within.end - within.begin);
  const bool more = Explore(root, within, ends);
  if (work_ >= work_limit_) {
    ends.clear();
    return List(root, within, filter, ends);
  }
  SortDistinct(ends);
  std::erase_if(ends, [&](size_t end) { return !filter.Allows(end); });
  return more;
}

bool Backtracker::Explore(const Part& part, Extent within, std::vector<size_t>& ends) {
  CheckStack();
  YieldPoint();
  if (++work_ >= work_limit_) return false;
  if (!part.traits.refers_back || part.kind == Part::Kind::kBackReference) {
    return List(part, within, {}, ends);
  }
  if (part.kind == Part::Kind::kSequence) return ExploreSequence(part, 0, within, ends);
  if (part.kind == Part::Kind::kLoop) return ExploreLoop(part, within, ends);
  bool more = false;
  for (const PartId child : part.children) more |= Explore(program_.parts[child], within, ends);
  return more;
}

bool Backtracker::ExploreSequence(const Part& sequence, size_t index, Extent within,
                                  std::vector<size_t>& ends) {
  const Part& child = program_.parts[sequence.children[index]];
  if (index + 1 == sequence.children.size()) return Explore(child, within, ends);
  std::vector<size_t> cuts;
  bool more = Explore(child, within, cuts);
  if (child.traits.refers_back) SortDistinct(cuts);
  for (const size_t cut : cuts) {
    if (work_ >= work_limit_) break;
    if (child.traits.captures) {
      const bool is_one_group = child.kind == Part::Kind::kGroup &&
                                program_.parts[child.children[0]].kind == Part::Kind::kPlain;
      work_ += is_one_group ? 1 : cut - within.begin;
      if (!Try(child, {within.begin, cut})) continue;
    }
    more |= ExploreSequence(sequence, index + 1, {cut, within.end}, ends);
    Unset(child);
  }
  return more;
}

// It does not count the rounds, which at worst gives a few ends too many.
bool Backtracker::ExploreLoop(const Part& loop, Extent within, std::vector<size_t>& ends) {
  std::set<size_t> reached = {within.begin};
  std::vector<size_t> next;
  bool more = false;
  for (const size_t position : reached) {
    next.clear();
    more |= Explore(program_.parts[loop.children[0]], {position, within.end}, next);
    // None precedes `position`, so the iteration comes to each.
    reached.insert(next.begin(), next.end());
    ends.push_back(position);
  }
  return more;
}

bool Backtracker::Try(const Part& part, Extent extent) {
  if (!part.traits.refers_back) {
    dissector_.Dissect(part, extent);
    return true;
  }
  CheckStack();
  switch (part.kind) {
    case Part::Kind::kGroup:
      if (!Try(program_.parts[part.children[0]], extent)) return false;
      captures_[part.group] = extent;
      return true;
    case Part::Kind::kSequence: {
      std::vector<std::optional<PositionSet>> viable(part.remainders.size());
      return TrySequence(part, 0, extent, extent.begin, viable);
    }
    case Part::Kind::kChoice:
      return std::ranges::any_of(part.children, [&](PartId id) {
        return dissector_.Spans(program_.parts[id], extent) && Try(program_.parts[id], extent);
      });
    case Part::Kind::kLoop:
      if (extent.begin < extent.end || part.min > 0) return TryLoop(part, extent);
      // One empty round is better than none, unless the body itself is lazy.
      if (!program_.parts[part.children[0]].prefers_shorter()) TryLoop(part, extent);
      return true;
    default:
      return Ends(*this, part, extent, {.least = extent.end}).Next().has_value();
  }
}

bool Backtracker::TrySequence(const Part& sequence, size_t index, Extent extent,
                              size_t sequence_begin, std::span<std::optional<PositionSet>> viable) {
  CheckStack();
  const Part& child = program_.parts[sequence.children[index]];
  if (index + 1 == sequence.children.size()) return Try(child, extent);
  if (!viable[index]) {
    viable[index] = scanner_.All(sequence.remainders[index], extent.end, sequence_begin);
  }
  Ends ends(*this, child, extent, {.among = &*viable[index]});
  while (const std::optional<size_t> end = ends.Next()) {
    if (!TryProposed(child, {extent.begin, *end})) continue;
    if (TrySequence(sequence, index + 1, {*end, extent.end}, sequence_begin, viable)) return true;
    Unset(child);
  }
  return false;
}

// A round is empty only if the text that is left is too short to give each of the required rounds a
// character. No round sees the groups of another, so a place from which the rest failed stays so.
bool Backtracker::TryLoop(const Part& loop, Extent extent) {
  const Part& body = program_.parts[loop.children[0]];
  const size_t min = std::max(loop.min, 1U);
  const auto place = [&](size_t position, size_t rounds) {
    return std::pair(position, loop.max == kUnbounded ? std::min(rounds, min) : rounds);
  };
  const auto allows = [&](size_t round, Extent share) {
    if (share.end == extent.end) return round >= min;
    if (round >= loop.max) return false;
    return share.begin < share.end ||
           (round < min && scanner_.After(share.end, min - round) >= extent.end);
  };

  std::set<std::pair<size_t, size_t>> failed;
  std::vector<size_t> cuts = {extent.begin};
  std::optional<size_t> undone;  // The end that the current round had before, if any.
  while (!cuts.empty()) {
    const size_t round = cuts.size();
    Extent within{cuts.back(), extent.end};
    EndFilter filter;
    if (undone && body.prefers_shorter()) filter.least = *undone + 1;
    if (undone && !body.prefers_shorter()) within.end = *undone;
    Ends ends(*this, body, within, filter);
    std::optional<size_t> end;
    while ((end = ends.Next())) {
      const Extent share{within.begin, *end};
      if (end == undone || !allows(round, share) || failed.contains(place(*end, round))) continue;
      if (TryProposed(body, share)) break;
    }
    if (end == extent.end) return true;
    if (end) {
      Unset(body);
      cuts.push_back(*end);
      undone.reset();
    } else {
      failed.insert(place(within.begin, round - 1));
      cuts.pop_back();
      undone = within.begin;
    }
  }
  return false;
}

void Backtracker::Unset(const Part& part) {
  if (!part.traits.captures) return;
  CheckStack();
  if (part.kind == Part::Kind::kGroup) captures_[part.group].reset();
  for (const PartId child : part.children) Unset(program_.parts[child]);
}

}  // namespace throngdb::regex
