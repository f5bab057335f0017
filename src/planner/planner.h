// What may be asked of a finished plan.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binder/host.h"
#include "planner/plan.h"

namespace throngdb::inline planner_layer {

class TableStatistics;

// All that it takes to make a plan, and to tell when that is out of date.
class PlanHost : public BindHost {
 public:
  virtual TableStatistics& statistics() = 0;
  // The CSN of the transaction's snapshot if it keeps one, or else Csn::kMax.
  virtual Csn snapshot_csn() = 0;
};

// Throws 42501 unless the role may run the plan.
void RequireAccess(const Plan& plan, Oid role);

// Whether its tables may have changed so much that the plan should be made again.
bool IsOutgrown(PlanHost& host, const Plan& plan);

// Whether the plan was made for values like these. One that was made for given values must not run
// with others unless this is true.
bool SuitsParameters(const Plan& plan, std::span<const Value> parameters);

// The lines of EXPLAIN. `measured` is empty, or has an element for each node id.
struct NodeMeasurement {
  uint64_t starts = 0;
  uint64_t rows = 0;
  double milliseconds = 0;
  uint64_t partitions = 0;  // How many a scan has opened.
};

std::vector<std::string> ExplainPlan(BindHost& host, const Plan& plan, bool costs, bool timing,
                                     std::span<const NodeMeasurement> measured = {});

}  // namespace throngdb::inline planner_layer
