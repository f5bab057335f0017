// The names that headers of higher layers use without their definitions.
#pragma once

namespace throngdb::inline compiler_layer {

struct PlanOptions;

}  // namespace throngdb::inline compiler_layer
