// Each file of operators keeps its classes to itself, and offers these to BuildOperator.
#pragma once

#include "executor/operators/operator.h"

namespace throngdb {

Operator* BuildScan(Frame& frame, const ScanNode& node);

Operator* BuildOneRow(Frame& frame, const PlanNode& node);
Operator* BuildValues(Frame& frame, const ValuesNode& node);
Operator* BuildComputedScan(Frame& frame, const ComputedScanNode& node);
Operator* BuildSequenceScan(Frame& frame, const PlanNode& node, const TableRow& row);
Operator* BuildFunctionScan(Frame& frame, const FunctionScanNode& node);

Operator* BuildProject(Frame& frame, const ProjectNode& node);
Operator* BuildLimit(Frame& frame, const LimitNode& node);
Operator* BuildMaterialize(Frame& frame, const PlanNode& node);

Operator* BuildNestedLoop(Frame& frame, const JoinNode& node);
Operator* BuildHashJoin(Frame& frame, const JoinNode& node);

Operator* BuildAggregate(Frame& frame, const AggregateNode& node);
Operator* BuildWindow(Frame& frame, const WindowNode& node);

Operator* BuildSort(Frame& frame, const SortNode& node);
Operator* BuildDistinct(Frame& frame, const DistinctNode& node);

Operator* BuildAppend(Frame& frame, const SetNode& node);
Operator* BuildSetOperation(Frame& frame, const SetNode& node);
Operator* BuildRecursiveUnion(Frame& frame, const SetNode& node);
Operator* BuildWorkTableScan(Frame& frame, const CteScanNode& node);

Operator* BuildWith(Frame& frame, const WithNode& node);
Operator* BuildCteScan(Frame& frame, const CteScanNode& node);
// Runs a CTE to its end, once nothing will read it any more.
void FinishCte(Frame& frame, const CtePlan& cte);

Operator* BuildLockRows(Frame& frame, const LockRowsNode& node);
Operator* BuildModify(Frame& frame, const ModifyNode& node);

}  // namespace throngdb
