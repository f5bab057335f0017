#include "runtime/clock.h"

#include "runtime/fibers/thread_state.h"
#include "runtime/simulation/simulation.h"

namespace throngdb::inline runtime_layer {

Instant MonotonicNow() {
  return internal::thread_state.simulated ? SimulatedNow() : std::chrono::steady_clock::now();
}

int64_t UnixMicrosNow() {
  constexpr std::chrono::seconds kSimulationStart(1'700'000'000);
  const Duration since_epoch = internal::thread_state.simulated
                                   ? kSimulationStart + SimulatedNow().time_since_epoch()
                                   : std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(since_epoch).count();
}

}  // namespace throngdb::inline runtime_layer
