#include "runtime/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>

namespace throngdb::inline runtime_layer {
namespace {

namespace fs = std::filesystem;

// Number `index` of the file. Nothing if there is none, as for "max" or -1.
std::optional<uint64_t> NumberIn(const fs::path& path, int index = 0) {
  std::ifstream file(path);
  int64_t number = 0;
  for (int i = 0; i <= index; ++i) file >> number;
  return file && number > 0 ? std::optional<uint64_t>(number) : std::nullopt;
}

// Version 1 and version 2 name their files differently, so both can be tried.
void ApplyGroup(const fs::path& group, Capacity& capacity) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    capacity.memory_bytes =
        std::min(capacity.memory_bytes, NumberIn(group / name).value_or(UINT64_MAX));
  }
  const auto share = [&](std::optional<uint64_t> quota, std::optional<uint64_t> period) {
    if (quota && period)
      capacity.cores = std::min<uint64_t>(capacity.cores, (*quota + *period - 1) / *period);
  };
  share(NumberIn(group / "cpu.max"), NumberIn(group / "cpu.max", 1));
  share(NumberIn(group / "cpu.cfs_quota_us"), NumberIn(group / "cpu.cfs_period_us"));
}

}  // namespace

std::vector<int> AllowedCores() {
  cpu_set_t allowed;
  std::vector<int> cores;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

uint64_t AddressSpaceLimit() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

uint64_t MappingLimit() {
  constexpr uint64_t kLinuxDefault = 65530;
  return NumberIn("/proc/sys/vm/max_map_count").value_or(kLinuxDefault);
}

Capacity AvailableCapacity(const std::string& root) {
  Capacity capacity{std::max<int>(1, AllowedCores().size()),
                    static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
  capacity.memory_bytes = std::min(capacity.memory_bytes, AddressSpaceLimit());

  // Each line is "number:controllers:path". The limits of every ancestor apply too.
  std::ifstream memberships(fs::path(root) / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(memberships, number, ':') &&
                                              std::getline(memberships, controllers, ':') &&
                                              std::getline(memberships, path);) {
    fs::path group = fs::path(root) / "sys/fs/cgroup" / controllers;
    ApplyGroup(group, capacity);
    for (const fs::path& part : fs::path(path).relative_path()) ApplyGroup(group /= part, capacity);
  }
  return capacity;
}

}  // namespace throngdb::inline runtime_layer
