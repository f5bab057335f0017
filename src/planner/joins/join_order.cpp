// A beam search that adds one relation at a time. With up to seven relations the beam holds every
// subset, so the search is exhaustive.
#include "planner/joins/join_order.h"

#include <algorithm>
#include <bitset>
#include <deque>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "planner/paths/nodes.h"
#include "planner/statistics/evaluation_cost.h"
#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"

namespace throngdb::planner {
namespace {

constexpr size_t kMaxRelations = 256;
constexpr size_t kNoRelation = kMaxRelations;
using RelationSet = std::bitset<kMaxRelations>;

bool IsWithin(const RelationSet& part, const RelationSet& whole) { return (part & ~whole).none(); }

bool IsHashable(Expr* condition) {
  return condition->kind == ExprKind::kCall &&
         condition->function->comparison == Comparison::kEqual &&
         condition->input_collation != kIndeterminateCollation && !IsVolatile(condition);
}

// Whether running it again costs only time, and a condition could make that short.
bool HasOnlyTables(const Block& block) {
  return std::ranges::all_of(block.relations, [](const Relation& relation) {
    return relation.plan == nullptr &&
           (relation.inner == nullptr || HasOnlyTables(*relation.inner));
  });
}

class JoinSearch {
 public:
  using Conditions = std::unordered_set<const Expr*>;

  // `joining` are those of the conditions that join the relations to a row from outside.
  JoinSearch(Workspace& work, Estimator& estimator, std::span<Relation> relations,
             std::span<Expr* const> conditions, Conditions joining = {});

  JoinedRows Run(const Goal& goal);

 private:
  // A condition on several relations, or on one that it cannot be tested within.
  struct Link {
    Expr* condition = nullptr;
    RelationSet reads;
    size_t owner = kNoRelation;  // The relation whose left, semi or anti join it decides.
    double selectivity = 1;
    RelationSet sides[2];  // What each operand of a hashable equality reads.

    // The operand that reads just `relation` while the other reads only others, or -1.
    int KeySide(size_t relation) const {
      for (const int side : {0, 1}) {
        if (sides[side].test(relation) && sides[side].count() == 1 && sides[1 - side].any() &&
            !sides[1 - side].test(relation)) {
          return side;
        }
      }
      return -1;
    }
  };
  using Links = std::vector<const Link*>;

  struct Member {
    Relation* relation = nullptr;
    std::vector<Expr*> filters;
    Links links;
    RelationSet needs;     // These must be joined before it.
    bool lateral = false;  // It must be run again for each row of those.
    PlanNode* alone = nullptr;
    std::map<Links, PlanNode*> probes;
  };

  enum class Method : uint8_t { kLoop, kKeptLoop, kHashNew, kHashJoined };

  // Some relations, joined.
  struct Step {
    const Step* previous = nullptr;
    size_t added = 0;
    RelationSet joined;
    Method method = Method::kLoop;
    PlanNode* input = nullptr;  // Of the added relation.
    double rows = 1;
    double cost = 0;

    double rank() const { return cost + rows * cost::kIndexSeek; }
  };

  RelationSet RelationsOf(Expr* expr) const;
  void AddLink(Expr* condition, RelationSet reads, size_t owner);
  bool WaitsForMatch(Expr* condition) const;
  void AddCondition(Expr* condition, bool may_guard);
  void PlanMember(size_t index);
  void PlanInnerBlock(size_t index);
  PlanNode* Filtered(const Relation& relation, std::span<Expr* const> conditions);
  PlanNode* Probed(Member& member, const Links& matching);
  PlanNode* AsDriver(size_t index);
  Step Begin(size_t index, PlanNode* plan) const;
  void FindLinks(const RelationSet& joined, size_t added, Links& matching, Links& after) const;
  Step Extend(const Step& previous, size_t added, bool keeps_order);
  const Step* Search(std::vector<Step> steps, bool keeps_order);
  PlanNode* Build(const Step& step);

  Workspace& work_;
  Estimator& estimator_;
  Conditions joining_;  // Also those of the links.
  std::vector<Member> members_;
  std::unordered_map<Slot, size_t> givers_;
  std::deque<Link> links_;
  std::vector<Expr*> preconditions_;
  std::vector<Expr*> final_filters_;
  std::deque<Step> steps_;
};

JoinSearch::JoinSearch(Workspace& work, Estimator& estimator, std::span<Relation> relations,
                       std::span<Expr* const> conditions, Conditions joining)
    : work_(work), estimator_(estimator), joining_(std::move(joining)) {
  CheckStack();
  if (relations.size() > kMaxRelations) {
    throw Error(sqlstate::kProgramLimitExceeded, "a query can join at most {} relations",
                kMaxRelations);
  }
  for (Relation& relation : relations) {
    for (const Slot slot : relation.slots) givers_[slot] = members_.size();
    members_.push_back({.relation = &relation});
  }
  // A test of the outer row may be there to keep a later one from failing, as in
  // `ON a.ref ~ '^\d+$' AND b.id = a.ref::int`. It must then run before the look-up.
  const auto last_risk = std::ranges::find_if(
      conditions.rbegin(), conditions.rend(),
      [&](Expr* condition) { return WaitsForMatch(condition) && RelationsOf(condition).any(); });
  for (auto next = conditions.begin(); next != conditions.end(); ++next) {
    AddCondition(*next, /*may_guard=*/next < last_risk.base());
  }
  for (size_t i = 0; i < members_.size(); ++i) PlanMember(i);
}

RelationSet JoinSearch::RelationsOf(Expr* expr) const {
  RelationSet relations;
  work_.ForEachInput(expr, [&](Slot slot) {
    if (const auto giver = givers_.find(slot); giver != givers_.end()) relations.set(giver->second);
  });
  return relations;
}

void JoinSearch::AddLink(Expr* condition, RelationSet reads, size_t owner) {
  joining_.insert(condition);
  Link& link =
      links_.emplace_back(Link{condition, reads, owner, estimator_.Selectivity(condition)});
  if (IsHashable(condition)) {
    for (const int side : {0, 1}) link.sides[side] = RelationsOf(condition->args[side]);
  }
  for (size_t i = 0; i < members_.size(); ++i) {
    if (reads.test(i)) members_[i].links.push_back(&link);
  }
}

// A condition of a join must not fail on a row that the relation's own conditions leave out.
bool JoinSearch::WaitsForMatch(Expr* condition) const {
  return joining_.contains(condition) && !IsLeakproof(condition);
}

void JoinSearch::AddCondition(Expr* condition, bool may_guard) {
  const RelationSet reads = RelationsOf(condition);
  if (reads.none()) {
    if (WaitsForMatch(condition) && !may_guard) return final_filters_.push_back(condition);
    if (!IsVolatile(condition)) return preconditions_.push_back(condition);
    (members_.size() == 1 ? members_[0].filters : final_filters_).push_back(condition);
    return;
  }
  size_t first = 0;
  while (!reads.test(first)) ++first;
  if (reads.count() == 1 && members_[first].relation->join == JoinKind::kInner) {
    members_[first].filters.push_back(condition);
  } else {
    AddLink(condition, reads, kNoRelation);
  }
}

PlanNode* JoinSearch::Filtered(const Relation& relation, std::span<Expr* const> conditions) {
  PlanNode* plan = relation.access != nullptr
                       ? relation.access->Cheapest(conditions)
                       : AddFilter(work_, relation.plan, {conditions.begin(), conditions.end()},
                                   estimator_.Selectivity(conditions));
  if (conditions.size() > 1 && plan->filter != nullptr && plan->filter->kind == ExprKind::kAnd) {
    PutLast(plan->filter->args, [&](Expr* condition) { return WaitsForMatch(condition); });
  }
  return plan;
}

void JoinSearch::PlanMember(size_t index) {
  Member& member = members_[index];
  const Relation& relation = *member.relation;
  for (const Slot slot : relation.reads) {
    if (const auto giver = givers_.find(slot); giver != givers_.end())
      member.needs.set(giver->second);
  }
  member.lateral = member.needs.reset(index).any();
  if (relation.join != JoinKind::kInner) {
    PlanInnerBlock(index);
    return;
  }
  member.alone = Filtered(relation, member.filters);
}

void JoinSearch::PlanInnerBlock(size_t index) {
  Member& member = members_[index];
  Relation& relation = *member.relation;
  Block& inner = *relation.inner;
  std::vector<Expr*> own;
  for (Expr* condition : inner.conditions) {
    RelationSet reads = RelationsOf(condition);
    member.needs |= reads.reset(index);
    // A volatile condition that reads no row is tested anew for each pair of rows.
    if (reads.none() && (!IsVolatile(condition) || RelationsOf(condition).any())) {
      own.push_back(condition);
    } else {
      AddLink(condition, reads.set(index), index);
    }
  }
  if (relation.alone == nullptr) {
    relation.alone = JoinSearch(work_, estimator_, inner.relations, own).Run({}).plan;
    if (member.lateral || HasOnlyTables(inner)) {
      relation.probed =
          JoinSearch(work_, estimator_, inner.relations, inner.conditions, joining_).Run({}).plan;
    }
  }
  member.alone = relation.alone;
}

// A plan that itself tests the join's conditions, for one row of the others. May be null.
PlanNode* JoinSearch::Probed(Member& member, const Links& matching) {
  const Relation& relation = *member.relation;
  if (relation.join != JoinKind::kInner) return relation.probed;
  if (relation.access == nullptr ? !member.lateral : matching.empty()) return nullptr;
  PlanNode*& probe = member.probes[matching];
  if (probe != nullptr) return probe;
  std::vector<Expr*> conditions = member.filters;
  for (const Link* link : matching) conditions.push_back(link->condition);
  probe = Filtered(relation, conditions);
  return probe;
}

// The plan of a relation that comes first, or null if it cannot. A semi join on equalities can,
// once its keys are distinct.
PlanNode* JoinSearch::AsDriver(size_t index) {
  const Member& member = members_[index];
  if (member.lateral) return nullptr;
  if (member.relation->join == JoinKind::kInner) return member.alone;
  if (member.relation->join != JoinKind::kSemi || member.links.empty()) return nullptr;
  std::vector<Expr*> keys;
  for (const Link* link : member.links) {
    const int side = link->KeySide(index);
    if (side < 0) return nullptr;
    keys.push_back(link->condition->args[side]);
  }
  return AddDistinct(work_, member.alone, keys, estimator_.Groups(keys, member.alone->rows));
}

JoinSearch::Step JoinSearch::Begin(size_t index, PlanNode* plan) const {
  return {.added = index,
          .joined = RelationSet().set(index),
          .input = plan,
          .rows = plan->rows,
          .cost = plan->cost};
}

// `joined` includes `added`. The links `after` filter the join's result.
void JoinSearch::FindLinks(const RelationSet& joined, size_t added, Links& matching,
                           Links& after) const {
  const bool is_inner = members_[added].relation->join == JoinKind::kInner;
  for (const Link* link : members_[added].links) {
    if (!IsWithin(link->reads, joined)) continue;
    (is_inner || link->owner == added ? matching : after).push_back(link);
  }
}

JoinSearch::Step JoinSearch::Extend(const Step& previous, size_t added, bool keeps_order) {
  Member& member = members_[added];
  const JoinKind kind = member.relation->join;
  Step step{
      .previous = &previous, .added = added, .joined = RelationSet(previous.joined).set(added)};
  Links matching;
  Links after;
  FindLinks(step.joined, added, matching, after);
  const double outer_rows = previous.rows;
  const double inner_rows = member.alone->rows;
  double matches = inner_rows;
  bool has_keys = false;
  for (const Link* link : matching) {
    matches *= link->selectivity;
    has_keys = has_keys || link->KeySide(added) >= 0;
  }
  if (kind == JoinKind::kLeft) matches = std::max(matches, 1.0);
  if (kind == JoinKind::kSemi) matches = std::min(matches, 1.0);
  if (kind == JoinKind::kAnti) matches = std::max(1 - matches, 0.5);
  for (const Link* link : after) matches *= link->selectivity;
  step.rows = ClampRows(outer_rows * matches);

  const auto consider = [&](Method method, PlanNode* input, double cost) {
    cost += previous.cost + step.rows * cost::kPass;
    if (step.input != nullptr && cost >= step.cost) return;
    step.method = method;
    step.input = input;
    step.cost = cost;
  };
  if (PlanNode* probe = Probed(member, matching)) {
    // A scan for each row is ruinous if there are more rows than was thought.
    const double starts = probe->cost > member.alone->cost / 2 ? outer_rows + 1 : outer_rows;
    consider(Method::kLoop, probe, starts * probe->cost);
  }
  if (member.lateral) return step;
  const double once = member.alone->cost + cost::kHashSetUp;
  if (!has_keys || keeps_order) {
    consider(Method::kKeptLoop, member.alone, once + outer_rows * inner_rows * 2 * cost::kTest);
    return step;
  }
  consider(Method::kHashNew, member.alone,
           once + inner_rows * cost::kHashInsert + outer_rows * cost::kHashLookUp);
  if (kind == JoinKind::kInner || kind == JoinKind::kLeft) {
    consider(Method::kHashJoined, member.alone,
             once + outer_rows * cost::kHashInsert + inner_rows * cost::kHashLookUp);
  }
  return step;
}

// `steps` are the ways to begin. Null if there are none.
const JoinSearch::Step* JoinSearch::Search(std::vector<Step> steps, bool keeps_order) {
  const size_t count = members_.size();
  const size_t width = count <= 7 ? 35 : std::max<size_t>(2, 200 / count);
  for (size_t size = 1; !steps.empty(); ++size) {
    // Among equals, the order of the FROM clause stands.
    std::ranges::sort(steps, [](const Step& a, const Step& b) {
      return a.rank() != b.rank()    ? a.rank() < b.rank()
             : a.previous != nullptr ? a.added > b.added
                                     : a.added < b.added;
    });
    if (size == count)
      return &steps_.emplace_back(*std::ranges::min_element(steps, {}, &Step::cost));
    std::vector<const Step*> beam;
    for (const Step& step : steps) {
      if (beam.size() == width) break;
      if (std::ranges::count(beam, step.joined, &Step::joined) > 0) continue;
      beam.push_back(&steps_.emplace_back(step));
    }
    steps.clear();
    for (const Step* step : beam) {
      YieldPoint();
      for (size_t i = 0; i < count; ++i) {
        if (step->joined.test(i) || !IsWithin(members_[i].needs, step->joined)) continue;
        steps.push_back(Extend(*step, i, keeps_order));
      }
    }
  }
  return nullptr;
}

PlanNode* JoinSearch::Build(const Step& step) {
  if (step.previous == nullptr) return step.input;
  CheckStack();
  const bool hashes = step.method >= Method::kHashNew;
  PlanNode* inner = step.input;
  PlanNode* outer = Build(*step.previous);
  if (step.method == Method::kKeptLoop && !IsLookUp(*outer))
    inner = NewNode(work_, NodeKind::kMaterialize, {inner});
  auto* join = NewNode<JoinNode>(work_, hashes ? NodeKind::kHashJoin : NodeKind::kNestedLoop,
                                 {outer, inner});
  join->join = members_[step.added].relation->join;
  join->rows = step.rows;
  join->cost = step.cost;
  Links matching;
  Links after;
  FindLinks(step.joined, step.added, matching, after);
  std::vector<Expr*> conditions;
  for (const Link* link : matching) {
    if (const int side = hashes ? link->KeySide(step.added) : -1; side >= 0) {
      join->inner_keys.push_back(link->condition->args[side]);
      join->outer_keys.push_back(link->condition->args[1 - side]);
    } else if (step.method != Method::kLoop) {
      conditions.push_back(link->condition);
    }
  }
  join->condition = Conjunction(work_, std::move(conditions));
  std::vector<Expr*> filters;
  for (const Link* link : after) filters.push_back(link->condition);
  join->filter = Conjunction(work_, std::move(filters));
  if (step.method == Method::kHashJoined) {
    std::swap(join->inputs[0], join->inputs[1]);
    std::swap(join->outer_keys, join->inner_keys);
    if (join->join == JoinKind::kLeft) join->join = JoinKind::kRight;
  }
  return join;
}

JoinedRows JoinSearch::Run(const Goal& goal) {
  std::vector<Step> any_order;
  std::vector<Step> in_order;
  RelationSet sorted;
  for (const SortKey& key : goal.order) sorted |= RelationsOf(key.value);
  for (size_t i = 0; i < members_.size(); ++i) {
    if (PlanNode* plan = AsDriver(i)) any_order.push_back(Begin(i, plan));
    const Relation& relation = *members_[i].relation;
    if (relation.access == nullptr || sorted != RelationSet().set(i)) continue;
    if (PlanNode* plan = relation.access->Ordered(members_[i].filters, goal.order)) {
      in_order.push_back(Begin(i, plan));
    }
  }
  const Step* best = Search(std::move(any_order), false);
  if (best == nullptr) throw Error(sqlstate::kInternalError, "found no order for the joins");
  const Step* ordered = Search(std::move(in_order), true);
  if (ordered != nullptr && ordered->cost * std::min(1.0, goal.rows / ordered->rows) <=
                                best->cost + SortCost(best->rows)) {
    best = ordered;
  }
  PlanNode* plan =
      AddFilter(work_, Build(*best), final_filters_, estimator_.Selectivity(final_filters_));
  if (!preconditions_.empty()) {
    plan = NewNode<ProjectNode>(work_, NodeKind::kProject, {plan});
    plan->precondition = Conjunction(work_, preconditions_);
  }
  return {plan, best == ordered};
}

}  // namespace

JoinedRows PlanJoins(Workspace& work, Estimator& estimator, Block& block, const Goal& goal) {
  return JoinSearch(work, estimator, block.relations, block.conditions).Run(goal);
}

PlanNode* PlanFullJoin(Workspace& work, Estimator& estimator, const Relation& join) {
  auto* node = NewNode<JoinNode>(
      work, NodeKind::kHashJoin,
      {PlanJoins(work, estimator, *join.outer).plan, PlanJoins(work, estimator, *join.inner).plan});
  node->join = JoinKind::kFull;
  const auto reads = [&](Expr* expr, const Block& side) {
    bool found = false;
    work.ForEachInput(expr, [&](Slot slot) {
      for (const Relation& relation : side.relations) {
        found = found || std::ranges::count(relation.slots, slot) > 0;
      }
    });
    return found;
  };
  std::vector<Expr*> others;
  for (Expr* condition : join.on) {
    const bool hashable = IsHashable(condition);
    const size_t inner = hashable && reads(condition->args[0], *join.inner) ? 0 : 1;
    if (hashable && !reads(condition->args[inner], *join.outer) &&
        !reads(condition->args[1 - inner], *join.inner)) {
      node->inner_keys.push_back(condition->args[inner]);
      node->outer_keys.push_back(condition->args[1 - inner]);
    } else {
      others.push_back(condition);
    }
  }
  node->condition = Conjunction(work, std::move(others));
  const double outer_rows = node->inputs[0]->rows;
  const double inner_rows = node->inputs[1]->rows;
  node->rows = ClampRows(
      std::max({outer_rows, inner_rows, outer_rows * inner_rows * estimator.Selectivity(join.on)}));
  node->cost += inner_rows * cost::kHashInsert + outer_rows * cost::kHashLookUp;
  return node;
}

}  // namespace throngdb::planner
