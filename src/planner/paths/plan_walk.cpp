#include "planner/paths/plan_walk.h"

#include <array>
#include <span>

#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

class NodeWalker {
 public:
  explicit NodeWalker(const NodeVisitor& visitor) : visitor_(visitor) {}

  void Walk(const PlanNode& node) {
    Add(node.precondition);
    switch (node.kind) {
      case NodeKind::kScan:
        EachOf(node.As<ScanNode>().row, visitor_.writes);
        Add(node.As<ScanNode>().row_id);
        AddAll(node.As<ScanNode>().pruning);
        return AddAll(node.As<ScanNode>().probes);
      case NodeKind::kComputedScan:
        EachOf(node.As<ComputedScanNode>().row, visitor_.writes);
        return AddAll(node.As<ComputedScanNode>().equalities);
      case NodeKind::kValues:
        Write(node.As<ValuesNode>().columns);
        for (const std::vector<Expr*>& row : node.As<ValuesNode>().values) AddAll(row);
        return;
      case NodeKind::kFunctionScan:
      case NodeKind::kProjectSet:
        Write({&node.As<FunctionScanNode>().ordinality, 1});
        return AddAll(node.As<FunctionScanNode>().sources);
      case NodeKind::kProject:
        return AddAll(node.As<ProjectNode>().assignments);
      case NodeKind::kNestedLoop:
      case NodeKind::kHashJoin:
        AddAll(node.As<JoinNode>().outer_keys);
        AddAll(node.As<JoinNode>().inner_keys);
        return Add(node.As<JoinNode>().condition);
      case NodeKind::kAggregate:
        AddAll(node.As<AggregateNode>().keys);
        return AddAll(node.As<AggregateNode>().aggregates);
      case NodeKind::kDistinct:
        return AddAll(node.As<DistinctNode>().keys);
      case NodeKind::kSort:
        return AddAll(node.As<SortNode>().keys);
      case NodeKind::kLimit:
        Add(node.As<LimitNode>().count);
        Add(node.As<LimitNode>().offset);
        return AddAll(node.As<LimitNode>().ties);
      case NodeKind::kWindow:
        return Add(node.As<WindowNode>());
      case NodeKind::kAppend:
      case NodeKind::kSetOperation:
      case NodeKind::kRecursiveUnion:
        for (const std::vector<Slot>& columns : node.As<SetNode>().input_columns) {
          for (const Slot column : columns) visitor_.reads(column);
        }
        return Write(node.As<SetNode>().columns);
      case NodeKind::kCteScan:
      case NodeKind::kWorkTableScan:
        return Write(node.As<CteScanNode>().columns);
      case NodeKind::kLockRows:
        for (const auto& target : node.As<LockRowsNode>().targets) {
          visitor_.reads(target.row.row_id);
          if (target.row.partition != kNoSlot) visitor_.reads(target.row.partition);
        }
        return AddAll(node.As<LockRowsNode>().recheck);
      case NodeKind::kModify:
        return Add(node.As<ModifyNode>());
      case NodeKind::kOneRow:
      case NodeKind::kMaterialize:
      case NodeKind::kWith:
        return;
    }
  }

 private:
  static void EachColumn(const TableRow& row, Slot first, FunctionRef<void(Slot)> visit) {
    for (Slot i = 0; i < std::ssize(row.table->columns); ++i) visit(first + i);
  }

  static void EachOf(const TableRow& row, FunctionRef<void(Slot)> visit) {
    EachColumn(row, row.first, visit);
    for (const Slot slot : {row.row_id, row.xmin, row.xmax, row.partition}) {
      if (slot != kNoSlot) visit(slot);
    }
  }

  void Write(std::span<const Slot> slots) const {
    for (const Slot slot : slots) {
      if (slot != kNoSlot) visitor_.writes(slot);
    }
  }

  template <typename Item>
  void AddAll(const std::vector<Item>& items) {
    for (const Item& item : items) Add(item);
  }

  void Add(Expr* expr) const {
    if (expr != nullptr) visitor_.evaluates(expr);
  }
  void Add(const SortKey& key) { Add(key.value); }
  void Add(const KeyMatch& match) { Add(match.value); }
  void Add(const ComputedScanNode::Equality& equality) { Add(equality.value); }
  void Add(const TableWriter::Check& check) { Add(check.condition); }
  void Add(const RecheckStep& step) { Add(step.condition); }

  void Add(const Assignment& assignment) {
    Add(assignment.value);
    visitor_.writes(assignment.slot);
  }

  void Add(const IndexKeys& index) {
    AddAll(index.keys);
    Add(index.predicate);
  }

  void Add(const IndexProbe& probe) {
    Add(probe.index);
    AddAll(probe.prefix);
    Add(probe.lower.value);
    Add(probe.upper.value);
    for (const IndexProbe::Search& search : probe.searches) Add(search.operand);
  }

  void Add(const Pruning& pruning) { AddAll(pruning.probes); }
  void Add(const TableWriter::BoundTrigger& trigger) { Add(trigger.condition); }

  void Add(const CallSource& source) {
    Add(source.call);
    Write(source.columns);
  }

  void Add(const AggregateCall& call) {
    Add(call.call);
    Add(call.filter);
    AddAll(call.order);
    visitor_.writes(call.result);
  }

  void Add(const WindowNode& window) {
    AddAll(window.partition);
    AddAll(window.order);
    AddAll(window.calls);
    for (const FrameBound* bound : {&window.frame.start, &window.frame.end}) {
      for (Expr* part : {bound->offset, bound->edge, bound->position, bound->negative}) Add(part);
    }
  }

  void Add(const WriteAction& action) {
    Add(action.condition);
    AddAll(action.assignments);
  }

  void Add(const ModifyNode& modify) {
    const TableWriter& writer = modify.writer;
    const bool only_inserts = !modify.merge && modify.actions[0].kind == WriteKind::kInsert;
    EachOf(writer.old_row, only_inserts ? visitor_.writes : visitor_.reads);
    EachOf(writer.new_row, visitor_.writes);
    AddAll(modify.actions);
    AddAll(modify.recheck);
    Add(modify.sides.has_target);
    Add(modify.sides.has_source);
    const WriteOutcome& outcome = modify.outcome;
    Write(std::array{outcome.has_old_row, outcome.has_new_row, outcome.action});
    AddAll(writer.generated);
    AddAll(writer.checks);
    AddAll(writer.old_indexes);
    AddAll(writer.new_indexes);
    AddAll(writer.triggers);
    if (modify.on_conflict == nullptr || modify.on_conflict->excluded == kNoSlot) return;
    EachColumn(writer.new_row, modify.on_conflict->excluded, visitor_.writes);
    Add(modify.on_conflict->action);
  }

  const NodeVisitor& visitor_;
};

}  // namespace

void VisitNode(const PlanNode& node, const NodeVisitor& visitor) { NodeWalker(visitor).Walk(node); }

void ForEachPart(Expr* expr, FunctionRef<void(Expr&)> visit) {
  if (expr == nullptr) return;
  CheckStack();
  YieldPoint();
  visit(*expr);
  if (expr->kind == ExprKind::kConst) return;
  for (Expr* arg : expr->args) ForEachPart(arg, visit);
}

}  // namespace throngdb::planner
