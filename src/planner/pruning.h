// Which partitions a scan reads, and through which of their indexes.
#pragma once

#include "base/function_ref.h"
#include "planner/plan.h"

namespace throngdb::inline planner_layer {

// Gives the value of an expression, or nothing if that is not known yet.
using KnownValues = FunctionRef<std::optional<Value>(const Expr&)>;

// Appends the partitions of `table` that may have rows for the scan, each once. `table` is the
// scanned one or a partitioned partition of it, as `catalog` has it.
void SelectPartitions(const Plan& plan, const ScanNode& scan, const CatalogView& catalog,
                      const Table& table, KnownValues known, std::vector<Oid>& selected);

// The index of the partition that serves the probe, or null.
const Index* FindIndexFor(const Plan& plan, const IndexProbe& probe, const Table& partition);

}  // namespace throngdb::inline planner_layer
