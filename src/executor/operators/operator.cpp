#include "executor/operators/operator.h"

#include <chrono>

#include "executor/operators/builders.h"
#include "runtime/clock.h"

namespace throngdb::inline executor_layer {
namespace {

double MillisecondsSince(Instant start) {
  return std::chrono::duration<double, std::milli>(MonotonicNow() - start).count();
}

bool IsSequence(const TableRow& row) { return row.table->relation_kind == RelationKind::kSequence; }

Operator* Build(PlanFrame& frame, const PlanNode& node) {
  switch (node.kind) {
    case NodeKind::kOneRow:
      return BuildOneRow(frame, node);
    case NodeKind::kScan: {
      const auto& scan = node.As<ScanNode>();
      RefuseWriterColumns(scan.row);
      return IsSequence(scan.row) ? BuildSequenceScan(frame, node, scan.row)
                                  : BuildScan(frame, scan);
    }
    case NodeKind::kComputedScan: {
      const auto& scan = node.As<ComputedScanNode>();
      RefuseWriterColumns(scan.row);
      return IsSequence(scan.row) ? BuildSequenceScan(frame, node, scan.row)
                                  : BuildComputedScan(frame, scan);
    }
    case NodeKind::kValues:
      return BuildValues(frame, node.As<ValuesNode>());
    case NodeKind::kFunctionScan:
    case NodeKind::kProjectSet:
      return BuildFunctionScan(frame, node.As<FunctionScanNode>());
    case NodeKind::kProject:
      return BuildProject(frame, node.As<ProjectNode>());
    case NodeKind::kNestedLoop:
      return BuildNestedLoop(frame, node.As<JoinNode>());
    case NodeKind::kHashJoin:
      return BuildHashJoin(frame, node.As<JoinNode>());
    case NodeKind::kMaterialize:
      return BuildMaterialize(frame, node);
    case NodeKind::kAggregate:
      return BuildAggregate(frame, node.As<AggregateNode>());
    case NodeKind::kDistinct:
      return BuildDistinct(frame, node.As<DistinctNode>());
    case NodeKind::kSort:
      return BuildSort(frame, node.As<SortNode>());
    case NodeKind::kLimit:
      return BuildLimit(frame, node.As<LimitNode>());
    case NodeKind::kWindow:
      return BuildWindow(frame, node.As<WindowNode>());
    case NodeKind::kAppend:
      return BuildAppend(frame, node.As<SetNode>());
    case NodeKind::kSetOperation:
      return BuildSetOperation(frame, node.As<SetNode>());
    case NodeKind::kWith:
      return BuildWith(frame, node.As<WithNode>());
    case NodeKind::kCteScan:
      return BuildCteScan(frame, node.As<CteScanNode>());
    case NodeKind::kRecursiveUnion:
      return BuildRecursiveUnion(frame, node.As<SetNode>());
    case NodeKind::kWorkTableScan:
      return BuildWorkTableScan(frame, node.As<CteScanNode>());
    case NodeKind::kLockRows:
      return BuildLockRows(frame, node.As<LockRowsNode>());
    case NodeKind::kModify:
      return BuildModify(frame, node.As<ModifyNode>());
  }
  throw Error(sqlstate::kInternalError, "plan node of unknown kind");
}

}  // namespace

void RefuseWriterColumns(const TableRow& row) {
  if (row.xmin != kNoSlot || row.xmax != kNoSlot) {
    throw Unsupported("reading xmin or xmax of any but the new row in RETURNING");
  }
}

Operator::Operator(PlanFrame& frame, const PlanNode& node)
    : frame_(frame),
      node_(node),
      measurement_(frame.measurements.empty() ? nullptr : &frame.measurements[node.id]),
      scratch_(frame.arena) {}

void Operator::Start() {
  CheckStack();
  const Instant start = measurement_ != nullptr ? MonotonicNow() : Instant();
  ended_ = !Holds(frame_, node_.precondition, FreshScratch());
  if (!ended_) Restart();
  if (measurement_ == nullptr) return;
  ++measurement_->starts;
  measurement_->milliseconds += MillisecondsSince(start);
}

bool Operator::NextMeasured() {
  const Instant start = MonotonicNow();
  const bool found = NextPassing();
  measurement_->rows += found ? 1 : 0;
  measurement_->milliseconds += MillisecondsSince(start);
  return found;
}

Operator& Operator::BuildInput(size_t index) const {
  return BuildOperator(frame_, *node_.inputs[index]);
}

Operator& BuildOperator(PlanFrame& frame, const PlanNode& node) {
  CheckStack();
  return *Build(frame, node);
}

Operator& StartPlan(PlanFrame& frame) {
  Assign(frame, frame.plan.prelude, frame.arena);
  Operator& root = BuildOperator(frame, *frame.plan.root);
  root.Start();
  return root;
}

}  // namespace throngdb::inline executor_layer
