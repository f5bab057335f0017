#include "runtime/machine.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace throngdb {
namespace {

// A made-up /proc and /sys.
class CapacityTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void Give(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text << '\n';
  }
  Capacity Available() const { return AvailableCapacity(root_); }

 private:
  std::filesystem::path root_ = testing::TempDir() + "throngdb-root-" + std::to_string(getpid());
};

TEST_F(CapacityTest, IsTheMachinesWhereGroupsSetNoLimit) {
  const Capacity machine = Available();
  EXPECT_EQ(machine.cores, std::ssize(AllowedCores()));
  Give("proc/self/cgroup", "4:memory:/\n3:cpu,cpuacct:/\n0::/service");
  Give("sys/fs/cgroup/service/memory.max", "max");
  Give("sys/fs/cgroup/service/cpu.max", "max 100000");
  Give("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  Give("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  Give("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  EXPECT_EQ(Available().cores, machine.cores);
  EXPECT_EQ(Available().memory_bytes, machine.memory_bytes);
}

TEST_F(CapacityTest, FollowsTheTightestAncestorInVersion2) {
  Give("proc/self/cgroup", "0::/slice/service");
  Give("sys/fs/cgroup/slice/memory.max", "50000000");
  Give("sys/fs/cgroup/slice/service/memory.max", "90000000");
  Give("sys/fs/cgroup/slice/other/memory.max", "1000000");
  Give("sys/fs/cgroup/slice/service/cpu.max", "20000 100000");
  EXPECT_EQ(Available().memory_bytes, 50'000'000U);
  EXPECT_EQ(Available().cores, 1);
}

TEST_F(CapacityTest, RoundsAShareOfCoresUp) {
  Give("proc/self/cgroup", "0::/");
  Give("sys/fs/cgroup/cpu.max", "110000 100000");
  EXPECT_EQ(Available().cores, std::min<int>(2, AllowedCores().size()));
}

// A container sees its own group at the root, though /proc names the host's path.
TEST_F(CapacityTest, FollowsVersion1InAContainer) {
  Give("proc/self/cgroup", "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc");
  Give("sys/fs/cgroup/memory/memory.limit_in_bytes", "70000000");
  Give("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000");
  Give("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "50000");
  EXPECT_EQ(Available().memory_bytes, 70'000'000U);
  EXPECT_EQ(Available().cores, 1);
}

}  // namespace
}  // namespace throngdb
