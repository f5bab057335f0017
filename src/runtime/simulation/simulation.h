// What the rest of the runtime asks of a running simulation.
#pragma once

#include "runtime/clock.h"

namespace throngdb::inline runtime_layer {

Instant SimulatedNow();

// Stops the current worker for up to `longest`, as a slow system call would. Outside a simulation
// it does nothing.
void SimulateDelay(Duration longest);

}  // namespace throngdb::inline runtime_layer
