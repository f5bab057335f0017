#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace throngdb::inline runtime_layer {

// The cores that this process may run on.
std::vector<int> AllowedCores();

// How many bytes, and how many separate ranges, the process may map.
uint64_t AddressSpaceLimit();
uint64_t MappingLimit();

struct Capacity {
  int cores = 1;
  uint64_t memory_bytes = 0;
};

// What the machine has, less what the process's control groups and address space limit deny it.
// /proc and /sys are looked for under `root`.
Capacity AvailableCapacity(const std::string& root = "/");

}  // namespace throngdb::inline runtime_layer
