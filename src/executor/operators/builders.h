// Each file of operators keeps its classes to itself, and offers these to BuildOperator.
#pragma once

#include "executor/operators/operator.h"

namespace throngdb::inline executor_layer {

Operator* BuildScan(PlanFrame& frame, const ScanNode& node);

Operator* BuildOneRow(PlanFrame& frame, const PlanNode& node);
Operator* BuildValues(PlanFrame& frame, const ValuesNode& node);
Operator* BuildComputedScan(PlanFrame& frame, const ComputedScanNode& node);
Operator* BuildSequenceScan(PlanFrame& frame, const PlanNode& node, const TableRow& row);
Operator* BuildFunctionScan(PlanFrame& frame, const FunctionScanNode& node);

Operator* BuildProject(PlanFrame& frame, const ProjectNode& node);
Operator* BuildLimit(PlanFrame& frame, const LimitNode& node);
Operator* BuildMaterialize(PlanFrame& frame, const PlanNode& node);

Operator* BuildNestedLoop(PlanFrame& frame, const JoinNode& node);
Operator* BuildHashJoin(PlanFrame& frame, const JoinNode& node);

Operator* BuildAggregate(PlanFrame& frame, const AggregateNode& node);
Operator* BuildWindow(PlanFrame& frame, const WindowNode& node);

Operator* BuildSort(PlanFrame& frame, const SortNode& node);
Operator* BuildDistinct(PlanFrame& frame, const DistinctNode& node);

Operator* BuildAppend(PlanFrame& frame, const SetNode& node);
Operator* BuildSetOperation(PlanFrame& frame, const SetNode& node);
Operator* BuildRecursiveUnion(PlanFrame& frame, const SetNode& node);
Operator* BuildWorkTableScan(PlanFrame& frame, const CteScanNode& node);

Operator* BuildWith(PlanFrame& frame, const WithNode& node);
Operator* BuildCteScan(PlanFrame& frame, const CteScanNode& node);
// Runs a CTE to its end, once nothing will read it any more.
void FinishCte(PlanFrame& frame, const CtePlan& cte);

Operator* BuildLockRows(PlanFrame& frame, const LockRowsNode& node);
Operator* BuildModify(PlanFrame& frame, const ModifyNode& node);

// Throws 0A000 if its xmin or xmax is read: stored rows forget their writers soon after the commit.
void RefuseWriterColumns(const TableRow& row);

}  // namespace throngdb::inline executor_layer
