#include <gtest/gtest.h>
#include <unistd.h>

#include <set>
#include <string>

#include "runtime/simulation/simulated_disk.h"
#include "runtime/sqlstate_of.h"

namespace throngdb {
namespace {

constexpr size_t kSector = SimulatedDisk::kSectorBytes;

std::string ReadAll(File& file) {
  std::string bytes(file.Size() + 10, '?');
  bytes.resize(file.Read(0, bytes.data(), bytes.size()));
  return bytes;
}

std::string ReadAll(Disk& disk, const std::string& path) {
  return ReadAll(*disk.Open(path, OpenMode::kExisting));
}

void Write(File& file, uint64_t offset, std::string_view bytes) {
  file.Write(offset, bytes.data(), bytes.size());
}

// The real and the simulated disk must agree.
class DiskTest : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override { disk_->MakeDirectory(directory_); }
  void TearDown() override {
    for (const std::string& name : disk_->List(directory_)) disk_->Remove(directory_ + "/" + name);
    disk_->Remove(directory_);
    EXPECT_FALSE(disk_->Exists(directory_));
  }

  std::unique_ptr<Disk> disk_ = GetParam() ? SimulatedDisk::Make(1) : MakePosixDisk();
  std::string directory_ = testing::TempDir() + "throngdb-disk-" + std::to_string(getpid());
};

INSTANTIATE_TEST_SUITE_P(Disk, DiskTest, testing::Bool(),
                         [](const auto& info) { return info.param ? "Simulated" : "Posix"; });

TEST_P(DiskTest, HolesAndExtensionsReadAsZeros) {
  const auto file = disk_->Open(directory_ + "/a", OpenMode::kCreate);
  Write(*file, 5000, "abcdef");
  file->Truncate(5003);
  file->Allocate(5000, 5);
  file->Sync();
  EXPECT_EQ(ReadAll(*file), std::string(5000, '\0') + "abc" + std::string(2, '\0'));
  std::array<char, 10> buffer{};
  EXPECT_FALSE(file->TryRead(5000, buffer.data(), buffer.size()));
  EXPECT_EQ(file->Read(9000, buffer.data(), buffer.size()), 0);
}

TEST_P(DiskTest, GatheredWriteTakesManyPieces) {
  const std::vector<std::string_view> pieces(3000, "xyz");
  const auto file = disk_->OpenTemporary(directory_);
  file->WriteGathered(1, pieces);
  std::string expected(1, '\0');
  for (const std::string_view piece : pieces) expected += piece;
  EXPECT_EQ(ReadAll(*file), expected);
  EXPECT_TRUE(disk_->List(directory_).empty());
}

TEST_P(DiskTest, NamesChange) {
  EXPECT_EQ(SqlStateOf([&] { disk_->Open(directory_ + "/b", OpenMode::kExisting); }), "58P01");
  Write(*disk_->Open(directory_ + "/b", OpenMode::kCreate), 0, "old");
  Write(*disk_->Open(directory_ + "/c", OpenMode::kCreate), 0, "new");
  disk_->MakeDirectory(directory_ + "/a");
  disk_->Rename(directory_ + "/c", directory_ + "/b");
  disk_->SyncDirectory(directory_);
  EXPECT_EQ(disk_->List(directory_), (std::vector<std::string>{"a", "b"}));
  EXPECT_EQ(ReadAll(*disk_, directory_ + "/b"), "new");
  EXPECT_EQ(disk_->Open(directory_ + "/b", OpenMode::kReplace)->Size(), 0);
}

TEST_P(DiskTest, DirectoryHasOneLockAtATime) {
  auto lock = disk_->LockDirectory(directory_);
  EXPECT_EQ(SqlStateOf([&] { disk_->LockDirectory(directory_); }), "F0001");
  lock.reset();
  EXPECT_EQ(SqlStateOf([&] { disk_->LockDirectory(directory_); }), "");
}

TEST(SimulatedDiskTest, CrashKeepsEachUnsyncedSectorOrNot) {
  const auto disk = SimulatedDisk::Make(1);
  const auto file = disk->Open("f", OpenMode::kCreate);
  Write(*file, 0, std::string(3 * kSector, 'a'));
  file->Sync();
  disk->SyncDirectory("");
  Write(*file, 0, std::string(2 * kSector, 'b'));
  Write(*file, 0, std::string(kSector, 'c'));

  std::set<std::string> outcomes;
  for (int i = 0; i < 300; ++i) {
    const std::string bytes = ReadAll(*disk->Crash(), "f");
    ASSERT_EQ(bytes.size(), 3 * kSector);
    outcomes.insert({bytes[0], bytes[kSector], bytes[2 * kSector]});
  }
  EXPECT_EQ(outcomes, (std::set<std::string>{"aaa", "aba", "baa", "bba", "caa", "cba"}));
}

TEST(SimulatedDiskTest, CrashMayLoseUnsyncedNamesAndSizes) {
  const auto disk = SimulatedDisk::Make(2);
  Write(*disk->Open("f", OpenMode::kCreate), 0, "x");
  std::set<std::string> outcomes;
  for (int i = 0; i < 300; ++i) {
    const auto left = disk->Clone()->Crash();
    outcomes.insert(left->Exists("f") ? ReadAll(*left, "f") : "missing");
  }
  EXPECT_EQ(outcomes, (std::set<std::string>{"missing", "", std::string(1, '\0'), "x"}));
  EXPECT_EQ(ReadAll(*disk->Clone(), "f"), "x");
}

TEST(SimulatedDiskTest, FullDiskRefusesOnlyGrowth) {
  const auto disk = SimulatedDisk::Make(3);
  const auto file = disk->Open("f", OpenMode::kCreate);
  disk->SetCapacity(100);
  file->Allocate(0, 100);
  EXPECT_EQ(SqlStateOf([&] { Write(*file, 99, "xy"); }), "53100");
  EXPECT_EQ(SqlStateOf([&] { Write(*file, 98, "xy"); }), "");
  EXPECT_EQ(disk->UsedBytes(), 100);
}

TEST(SimulatedDiskTest, HookFailsChosenOperations) {
  const auto disk = SimulatedDisk::Make(4);
  const auto file = disk->Open("f", OpenMode::kCreate);
  disk->SetFaultHook([](DiskOperation operation, const std::string&) {
    return operation == DiskOperation::kSync;
  });
  EXPECT_EQ(SqlStateOf([&] { Write(*file, 0, "x"); }), "");
  EXPECT_EQ(SqlStateOf([&] { file->Sync(); }), "58030");
}

}  // namespace
}  // namespace throngdb
