#pragma once

#include "types/forward.h"

namespace throngdb::inline executor_layer {

// Advisory locks, and the functions that tell who waits for whom.
void RegisterLockFunctions(Registry& registry);

}  // namespace throngdb::inline executor_layer
