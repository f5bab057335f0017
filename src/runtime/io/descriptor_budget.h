#pragma once

#include <cstdint>

namespace throngdb::inline runtime_layer {

// Sockets beyond max_connections, so that cancel requests get in and refusals can be explained.
inline constexpr uint64_t kSpareSockets = 1024;

// Clients and files each have a share of the process's descriptors, so neither starves the other.
struct DescriptorBudget {
  uint64_t sockets = 0;
  uint64_t files = 0;
};

// Divides what the process's limit allows now.
DescriptorBudget DivideDescriptors(uint64_t worker_count, uint64_t max_connections);

// Lets the process open as many files as it is allowed to, and returns that number.
uint64_t RaiseOpenFileLimit();

}  // namespace throngdb::inline runtime_layer
