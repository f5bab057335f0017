// The names that headers of higher layers use without their definitions.
#pragma once

namespace throngdb::inline planner_layer {

struct NodeMeasurement;
struct Plan;

}  // namespace throngdb::inline planner_layer
