#include "transaction/locks/deadlock.h"

#include <algorithm>
#include <mutex>
#include <span>
#include <unordered_set>

#include "transaction/locks/object_lock_table.h"
#include "transaction/locks/row_lock_table.h"

namespace throngdb::inline transaction_layer {
namespace {

// How many queue orders are tried before a cycle counts as a deadlock.
constexpr int kMaxReorderings = 64;
// A pass that finds no cycle at all also serves the waiters whose own checks are due this soon.
constexpr Duration kSharedPassWindow = std::chrono::milliseconds(50);

struct Edge {
  LockOwner* waiter;
  LockOwner* blocker;
  bool soft;
};
using Cycle = std::vector<Edge>;

// Who waits for whom. It latches every queue that has a waiter, so nothing in it can change. One
// who starts to wait in another queue meanwhile is left out, and will make a check of its own.
class WaitGraph {
 public:
  explicit WaitGraph(const OwnerRegistry& owners) {
    std::vector<std::pair<LockOwner*, Latch*>> candidates;
    owners.ForEach([&](LockOwner& owner) {
      if (is_waiting_.empty()) is_waiting_.resize(owner.number + 1);  // The newest comes first.
      if (Latch* latch = owner.wait.latch) candidates.emplace_back(&owner, latch);
    });
    // Nobody else holds two of these latches, so any order is safe.
    std::unordered_set<Latch*> latched;
    for (const auto& [owner, latch] : candidates) {
      if (latched.insert(latch).second) guards_.emplace_back(*latch, LockClass::kOther);
      if (owner->wait.latch != latch) continue;
      is_waiting_[owner->number] = true;
      waiters_.push_back(owner);
    }
  }

  const std::vector<LockOwner*>& waiters() const { return waiters_; }

  bool HasAnyCycle() const { return !Search(waiters_, nullptr).empty(); }
  // Empty if there is none. Otherwise its first edge starts at `start`.
  Cycle CycleThrough(LockOwner* start) const { return Search({&start, 1}, start); }

 private:
  enum class Colour : uint8_t { kUnseen, kOnPath, kFinished };

  struct Step {
    LockOwner* waiter;
    std::vector<Edge> edges;  // Still to follow. The last is being followed.
  };

  bool IsWaiting(const LockOwner& owner) const {
    return owner.number < is_waiting_.size() && is_waiting_[owner.number];
  }

  // Depth first, until an edge leads back to `target`, or with no target to anyone on the path.
  Cycle Search(std::span<LockOwner* const> roots, const LockOwner* target) const {
    std::vector<Colour> colours(is_waiting_.size());
    std::vector<Step> path;
    const auto enter = [&](LockOwner& waiter) {
      colours[waiter.number] = Colour::kOnPath;
      Step step{.waiter = &waiter};
      ForEachBlocker(waiter, /*all=*/false, [&](LockOwner& blocker, bool soft) {
        if (IsWaiting(blocker) && colours[blocker.number] != Colour::kFinished) {
          step.edges.push_back({&waiter, &blocker, soft});
        }
      });
      std::ranges::reverse(step.edges);  // Holders first, then the queue from its head.
      path.push_back(std::move(step));
    };

    for (LockOwner* root : roots) {
      if (IsWaiting(*root) && colours[root->number] == Colour::kUnseen) enter(*root);
      while (!path.empty()) {
        Step& step = path.back();
        if (step.edges.empty()) {
          colours[step.waiter->number] = Colour::kFinished;
          path.pop_back();
          continue;
        }
        LockOwner& blocker = *step.edges.back().blocker;
        const Colour colour = colours[blocker.number];
        if (colour == Colour::kUnseen) {
          enter(blocker);
        } else if (colour == Colour::kOnPath && (target == nullptr || &blocker == target)) {
          Cycle cycle;
          for (const Step& taken : path) cycle.push_back(taken.edges.back());
          return cycle;
        } else {
          step.edges.pop_back();
        }
      }
    }
    return {};
  }

  WakeBatch batch_;
  std::vector<ExclusiveGuard> guards_;
  std::vector<LockOwner*> waiters_;
  std::vector<bool> is_waiting_;  // By owner number.
};

// Searches for queue orders in which neither the first waiter nor anyone moved is on a cycle.
class Reordering {
 public:
  Reordering(const WaitGraph& graph, LockOwner& waiter) : graph_(graph), concerned_{&waiter} {}

  // On success the queues stay in their new order, and whoever can now have its lock has it.
  bool Run() {
    if (!Solve()) return false;
    std::vector<ObjectLock*> objects;
    for (size_t i = 1; i < concerned_.size(); ++i) objects.push_back(concerned_[i]->wait.object);
    for (ObjectLock* object : objects) object->GrantToWaiters();
    return true;
  }

 private:
  bool Solve() {
    Cycle cycle;
    for (size_t i = 0; i < concerned_.size() && cycle.empty(); ++i) {
      cycle = graph_.CycleThrough(concerned_[i]);
    }
    std::ranges::reverse(cycle);  // PostgreSQL's choice, where more than one edge would do.
    return cycle.empty() ||
           std::ranges::any_of(cycle, [this](const Edge& edge) { return SolveByReversing(edge); });
  }

  bool SolveByReversing(const Edge& edge) {
    if (!edge.soft || tries_ == kMaxReorderings || PassesMovedWaiter(edge)) return false;
    ++tries_;
    OwnerList& queue = edge.waiter->wait.object->waiters;
    const auto moved = edge.waiter->wait.position;
    const auto follower = std::next(moved);
    queue.splice(edge.blocker->wait.position, queue, moved);
    concerned_.push_back(edge.waiter);
    if (Solve()) return true;
    concerned_.pop_back();
    queue.splice(follower, queue, moved);
    return false;
  }

  // Nobody is moved past one who was itself moved forward, which could undo that move.
  bool PassesMovedWaiter(const Edge& edge) const {
    return std::find(concerned_.begin() + 1, concerned_.end(), edge.blocker) != concerned_.end();
  }

  const WaitGraph& graph_;
  std::vector<LockOwner*> concerned_;  // The first waiter, then those who were moved forward.
  int tries_ = 0;
};

std::string Describe(const LockTag& tag) {
  switch (tag.kind) {
    case LockKind::kRelation:
      return fmt::format("relation {} of database {}", tag.id, tag.database);
    case LockKind::kObject:
    case LockKind::kDefinition:
      return fmt::format("object {} of database {}", tag.id, tag.database);
    case LockKind::kName:
      return "a name";
    case LockKind::kAdvisory:
    case LockKind::kAdvisoryPair:
      return fmt::format("advisory lock [{},{},{},{}]", tag.database, tag.id >> 32,
                         static_cast<uint32_t>(tag.id), tag.kind == LockKind::kAdvisory ? 1 : 2);
    case LockKind::kRow:
      break;
  }
  const RowId row{tag.id};
  return fmt::format("tuple ({},{}) of file {}", Raw(PageOf(row)), SlotOf(row), tag.database);
}

std::string Describe(const Cycle& cycle) {
  std::string lines;
  for (const Edge& edge : cycle) {
    const TaggedMode lock = AwaitedLock(*edge.waiter);
    lines += fmt::format("{}Process {} waits for {} on {}; blocked by process {}.",
                         lines.empty() ? "" : "\n", edge.waiter->pid.load(),
                         LockModeName(lock.mode), Describe(lock.tag), edge.blocker->pid.load());
  }
  return lines;
}

// Describes the deadlock that `waiter` must break. Empty if there is none.
std::string FindDeadlock(const OwnerRegistry& owners, LockOwner& waiter) {
  const WaitGraph graph(owners);
  if (!graph.HasAnyCycle()) {
    const Instant horizon = MonotonicNow() + kSharedPassWindow;
    for (LockOwner* other : graph.waiters()) {
      if (!other->wait.waiter.woken() && other->check_due.load() <= horizon)
        other->check_due = kNever;
    }
    return "";
  }
  const Cycle cycle = graph.CycleThrough(&waiter);
  return cycle.empty() || Reordering(graph, waiter).Run() ? "" : Describe(cycle);
}

}  // namespace

void ForEachBlocker(LockOwner& waiter, bool all, BlockerVisitor visit) {
  if (waiter.wait.row != nullptr) {
    waiter.wait.row->ForEachBlocker(waiter, all, visit);
  } else {
    waiter.wait.object->ForEachBlocker(waiter, visit);
  }
}

TaggedMode AwaitedLock(const LockOwner& waiter) {
  // The table modes by which PostgreSQL shows the row modes.
  constexpr std::array kShownAs = {TableLockMode::kAccessShare, TableLockMode::kRowShare,
                                   TableLockMode::kExclusive, TableLockMode::kAccessExclusive};
  const LockWait& wait = waiter.wait;
  if (wait.row == nullptr) return {wait.object->tag, wait.object_mode};
  return {RowLockTable::TagOf(*wait.row), kShownAs[Raw(wait.row_mode)]};
}

Error DeadlockError(std::string detail) {
  return Error(sqlstate::kDeadlockDetected, "deadlock detected").Detail(std::move(detail));
}

void DeadlockDetector::Check(LockOwner& waiter, FunctionRef<void()> withdraw) {
  const std::lock_guard turn(mutex_);
  if (waiter.check_due.exchange(kNever) == kNever) return;
  std::string detail = FindDeadlock(owners_, waiter);
  if (detail.empty()) return;
  withdraw();  // Before the next check, which would otherwise pick a second victim.
  throw DeadlockError(std::move(detail));
}

}  // namespace throngdb::inline transaction_layer
