#include "runtime/io/overlay_disk.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "runtime/simulation/seeded_random.h"
#include "runtime/simulation/simulated_disk.h"

namespace throngdb {
namespace {

void ChangeAtRandom(Disk& disk, SeededRandom random) {
  const std::string path = "folder/" + std::to_string(random.Below(3));
  const uint64_t offset = random.Below(40'000);
  const std::string bytes(1 + random.Below(20'000), static_cast<char>(random.Below(3)));
  const auto file = disk.Open(path, random.OneIn(20) ? OpenMode::kReplace : OpenMode::kCreate);
  switch (random.Below(10)) {
    case 0:
      return disk.Remove(path);
    case 1:
      return disk.Rename(path, "folder/renamed");
    case 2:
      return file->Truncate(offset);
    case 3:
      return file->Allocate(offset, bytes.size());
    default:
      return file->Write(offset, bytes.data(), bytes.size());
  }
}

std::vector<std::string> NamesAndContents(Disk& disk) {
  std::vector<std::string> all;
  for (const std::string& name : disk.List("folder"))
    all.push_back(name + ":" + ReadWholeFile(disk, "folder/" + name));
  return all;
}

TEST(OverlayDiskTest, ActsAsADiskAndLeavesItsBaseAlone) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    SeededRandom random(seed);
    const auto base = SimulatedDisk::Make(seed);
    base->MakeDirectory("folder");
    for (int step = 0; step < 15; ++step) ChangeAtRandom(*base, SeededRandom(random.Next()));
    const std::vector<std::string> before = NamesAndContents(*base);
    const auto model = base->Clone();
    const auto overlay = MakeOverlayDisk(*base, base->OpenTemporary("folder"));
    for (int step = 0; step < 30; ++step) {
      const SeededRandom change(random.Next());
      ChangeAtRandom(*model, change);
      ChangeAtRandom(*overlay, change);
      ASSERT_TRUE(NamesAndContents(*overlay) == NamesAndContents(*model)) << seed << " " << step;
    }
    EXPECT_TRUE(NamesAndContents(*base) == before);
  }
}

}  // namespace
}  // namespace throngdb
