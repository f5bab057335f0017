#pragma once

#include <chrono>
#include <cstdint>

namespace throngdb::inline runtime_layer {

using Duration = std::chrono::nanoseconds;
using Instant = std::chrono::time_point<std::chrono::steady_clock, Duration>;

inline constexpr Instant kNever = Instant::max();

// Both clocks are virtual inside a simulation.
Instant MonotonicNow();
int64_t UnixMicrosNow();

}  // namespace throngdb::inline runtime_layer
