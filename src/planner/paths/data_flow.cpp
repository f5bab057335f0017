#include "planner/paths/data_flow.h"

#include <algorithm>
#include <climits>
#include <unordered_map>
#include <unordered_set>

#include "base/downcast.h"
#include "planner/paths/plan_walk.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

// Goes against the flow of rows, so that a slot's readers are met before its writer.
class Pruner {
 public:
  explicit Pruner(const Plan& plan) : plan_(plan), is_read_(plan.slots.size()) {
    for (const ResultColumn& column : plan.columns) is_read_[column.slot] = true;
  }

  void Prune(PlanNode& node) {
    CheckStack();
    Mark(node.filter);
    if (node.kind == NodeKind::kProject) {
      std::erase_if(Downcast<ProjectNode>(node).assignments, [&](const Assignment& assignment) {
        return !is_read_[assignment.slot] && !IsVolatile(assignment.value);
      });
    }
    VisitNode(node, {[&](Expr* expr) { Mark(expr); }, [&](Slot slot) { is_read_[slot] = true; },
                     [](Slot) {}});
    for (size_t i = node.inputs.size(); i-- > 0;) Prune(*node.inputs[i]);
    if (node.kind != NodeKind::kWith) return;
    for (const CtePlan* cte : node.As<WithNode>().ctes) PruneApart(*cte->plan, cte->columns);
  }

 private:
  void Mark(Expr* expr) {
    ForEachPart(expr, [&](Expr& part) {
      if (part.kind == ExprKind::kSlot) is_read_[part.slot] = true;
      if (part.subquery != nullptr)
        PruneApart(*plan_.subqueries[part.subquery->id], part.subquery->columns);
    });
  }

  void PruneApart(PlanNode& root, std::span<const Slot> columns) {
    for (const Slot column : columns) is_read_[column] = true;
    if (pruned_.insert(&root).second) Prune(root);
  }

  const Plan& plan_;
  std::vector<bool> is_read_;
  std::unordered_set<const PlanNode*> pruned_;
};

// Goes with the flow of rows. Nodes are numbered so that those below one, in its subqueries too,
// directly follow it.
class Tracer {
 public:
  explicit Tracer(Plan& plan) : plan_(plan), slots_(plan.slots.size()) {}

  std::vector<Expr*> Run() {
    Trace(*plan_.root, kNone, true);
    for (const ResultColumn& column : plan_.columns) slots_[column.slot].first_reader = kNone;
    plan_.node_count = static_cast<int>(places_.size());
    for (const auto& [slot, writer] : writes_) HandOn(slot, writer);
    for (const Place& place : places_) Complete(place);
    return std::move(evaluated_);
  }

 private:
  static constexpr int kNone = -1;

  struct Place {
    PlanNode* node = nullptr;
    int parent = kNone;
    bool is_root = false;  // Of the statement, a subquery or a WITH query.
    int end = INT_MAX;     // Its nodes are those before this one.
    std::vector<Slot> filtered_by;
  };

  struct SlotUse {
    int writer = kNone;  // The latest one.
    int first_reader = INT_MAX;
    int last_reader = kNone;

    bool is_read() const { return first_reader != INT_MAX; }
  };

  struct Dependency {
    Slot slot = kNoSlot;  // None for a work table.
    int writer = kNone;
  };

  bool Encloses(int node, int other) const { return node <= other && other < places_[node].end; }

  void Depend(int reader, Dependency on) {
    if (on.slot != kNoSlot) {
      SlotUse& use = slots_[on.slot];
      use.first_reader = std::min(use.first_reader, reader);
      use.last_reader = std::max(use.last_reader, reader);
    }
    if (on.writer == kNone) return;
    dependencies_.push_back(on);
    for (int node = reader; !Encloses(node, on.writer); node = places_[node].parent) {
      places_[node].node->correlated = true;
    }
  }

  void Read(int reader, Slot slot) { Depend(reader, {slot, slots_[slot].writer}); }

  void Evaluate(int node, Expr* expr) {
    ForEachPart(expr, [&](Expr& part) {
      if (part.kind == ExprKind::kSlot) Read(node, part.slot);
      if (part.subquery != nullptr)
        TraceApart(node, *plan_.subqueries[part.subquery->id], part.subquery->columns);
    });
  }

  // For a plan that several nodes may run. Each of them depends on what it reads from outside.
  void TraceApart(int user, PlanNode& root, std::span<const Slot> columns) {
    if (const auto known = outside_.find(&root); known != outside_.end()) {
      for (const Dependency dependency : known->second) Depend(user, dependency);
      return;
    }
    const size_t first = dependencies_.size();
    Trace(root, user, true);
    std::vector<Dependency>& outside = outside_[&root];
    for (size_t i = first; i < dependencies_.size(); ++i) {
      if (!Encloses(root.id, dependencies_[i].writer)) outside.push_back(dependencies_[i]);
    }
    for (const Slot column : columns) {
      if (!Encloses(root.id, slots_[column].writer))
        outside.push_back({column, slots_[column].writer});
      Read(user, column);
      if (Encloses(root.id, slots_[column].writer)) slots_[column].writer = kNone;
    }
  }

  void Trace(PlanNode& node, int parent, bool is_root) {
    CheckStack();
    const int id = node.id = static_cast<int>(places_.size());
    places_.push_back({&node, parent, is_root});
    if (node.kind == NodeKind::kWith) {
      for (const CtePlan* cte : node.As<WithNode>().ctes) TraceApart(id, *cte->plan, cte->columns);
    } else if (node.kind == NodeKind::kCteScan) {
      TraceApart(id, *node.As<CteScanNode>().cte->plan, {});
    } else if (node.kind == NodeKind::kWorkTableScan) {
      Depend(id, {kNoSlot, node.As<CteScanNode>().recursion->id});
    }
    for (PlanNode* input : node.inputs) Trace(*input, id, false);
    const auto write = [&](Slot slot) {
      slots_[slot].writer = id;
      writes_.emplace_back(slot, id);
    };
    const auto evaluate = [&](Expr* expr) {
      evaluated_.push_back(expr);
      Evaluate(id, expr);
    };
    VisitNode(node, {[](Expr*) {}, [](Slot) {}, write});
    VisitNode(node, {evaluate, [&](Slot slot) { Read(id, slot); }, [](Slot) {}});
    const size_t before_filter = dependencies_.size();
    if (node.filter != nullptr) evaluate(node.filter);
    for (size_t i = before_filter; i < dependencies_.size(); ++i) {
      places_[id].filtered_by.push_back(dependencies_[i].slot);
    }
    places_[id].end = static_cast<int>(places_.size());
    if (node.kind == NodeKind::kHashJoin) NoteHashedKeys(node.As<JoinNode>());
  }

  // A hash table is kept while its input is not correlated, so its keys count as the input's.
  void NoteHashedKeys(const JoinNode& join) {
    const size_t first = dependencies_.size();
    for (Expr* key : join.inner_keys) Evaluate(join.id, key);
    for (size_t i = first; i < dependencies_.size(); ++i) {
      if (!Encloses(join.id, dependencies_[i].writer)) join.inputs[1]->correlated = true;
    }
  }

  void HandOn(Slot slot, int writer) {
    const SlotUse& use = slots_[slot];
    if (!use.is_read()) return;
    for (int id = writer;; id = places_[id].parent) {
      if (Encloses(id, use.first_reader) &&
          (use.last_reader == kNone || Encloses(id, use.last_reader))) {
        return;
      }
      places_[id].node->outputs.push_back(slot);
      if (places_[id].is_root) return;
    }
  }

  std::vector<int> ColumnsRead(const TableRow& row) const {
    std::vector<int> columns;
    for (int i = 0; i < std::ssize(row.table->columns); ++i) {
      if (slots_[row.first + i].is_read()) columns.push_back(i);
    }
    return columns;
  }

  void CarryThrough(AggregateNode& node, std::span<const Slot> filtered_by) {
    std::vector<Slot> wanted = node.outputs;
    wanted.insert(wanted.end(), filtered_by.begin(), filtered_by.end());
    for (const Expr* key : node.keys) wanted.push_back(key->slot);
    std::ranges::sort(wanted);
    std::vector<Slot> given = node.inputs[0]->outputs;
    std::ranges::sort(given);
    given.erase(std::ranges::unique(given).begin(), given.end());
    std::ranges::set_intersection(given, wanted, std::back_inserter(node.carried));
  }

  void Complete(const Place& place) {
    PlanNode& node = *place.node;
    std::ranges::sort(node.outputs);
    node.outputs.erase(std::ranges::unique(node.outputs).begin(), node.outputs.end());
    if (node.kind == NodeKind::kScan) {
      auto& scan = Downcast<ScanNode>(node);
      scan.columns = ColumnsRead(scan.row);
      for (const IndexProbe& probe : scan.probes) {
        if (scan.row.table->is_partitioned()) break;  // Each partition's is tested as it is opened.
        plan_.usable_from = std::max(plan_.usable_from, probe.index.index->usable_from);
      }
    } else if (node.kind == NodeKind::kComputedScan) {
      auto& scan = Downcast<ComputedScanNode>(node);
      scan.columns = ColumnsRead(scan.row);
    } else if (node.kind == NodeKind::kAggregate) {
      CarryThrough(Downcast<AggregateNode>(node), place.filtered_by);
    } else if (node.kind == NodeKind::kWith) {
      std::erase_if(Downcast<WithNode>(node).ctes,
                    [](const CtePlan* cte) { return !cte->plan->correlated; });
    }
  }

  Plan& plan_;
  std::vector<Place> places_;
  std::vector<SlotUse> slots_;
  std::vector<std::pair<Slot, int>> writes_;
  std::vector<Dependency> dependencies_;
  std::unordered_map<const PlanNode*, std::vector<Dependency>> outside_;
  std::vector<Expr*> evaluated_;
};

}  // namespace

std::vector<Expr*> TraceDataFlow(Workspace& work) {
  Plan& plan = work.plan();
  Pruner(plan).Prune(*plan.root);
  return Tracer(plan).Run();
}

}  // namespace throngdb::planner
