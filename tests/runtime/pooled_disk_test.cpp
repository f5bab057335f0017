#include "runtime/io/pooled_disk.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/concurrently.h"
#include "runtime/io/descriptor.h"
#include "runtime/simulation/simulated_disk.h"
#include "runtime/sqlstate_of.h"

namespace throngdb {
namespace {

std::vector<std::unique_ptr<File>> OpenNumbered(Disk& disk, const std::string& prefix, int count) {
  std::vector<std::unique_ptr<File>> files;
  for (int number = 0; number < count; ++number) {
    files.push_back(disk.Open(prefix + std::to_string(number), OpenMode::kCreate));
    files.back()->Write(0, &number, sizeof number);
  }
  return files;
}

int NumberIn(File& file) {
  int number = -1;
  file.Read(0, &number, sizeof number);
  return number;
}

class PooledDiskTest : public testing::Test {
 protected:
  void CloseAllOthers() { OpenNumbered(*pooled_, "other", 5); }

  std::unique_ptr<SimulatedDisk> disk_ = SimulatedDisk::Make(1);
  std::unique_ptr<Disk> pooled_ = MakePooledDisk(*disk_, 2);
};

TEST_F(PooledDiskTest, AFileIsSyncedBeforeItIsClosed) {
  const auto files = OpenNumbered(*pooled_, "", 1);
  pooled_->SyncDirectory("");
  CloseAllOthers();
  for (int crash = 0; crash < 20; ++crash)
    EXPECT_EQ(NumberIn(*disk_->Crash()->Open("0", OpenMode::kExisting)), 0);
}

TEST_F(PooledDiskTest, ASyncThatFailsAtClosingIsReportedToTheFilesOwner) {
  const auto files = OpenNumbered(*pooled_, "", 1);
  disk_->SetFaultHook([](DiskOperation operation, const std::string& path) {
    return operation == DiskOperation::kSync && path == "0";
  });
  CloseAllOthers();
  disk_->SetFaultHook({});
  EXPECT_EQ(SqlStateOf([&] { files[0]->Sync(); }), "58030");
  EXPECT_EQ(SqlStateOf([&] { NumberIn(*files[0]); }), "58030");
}

TEST_F(PooledDiskTest, AHandleKeepsItsFileWhenTheNameGoesToAnother) {
  const auto files = OpenNumbered(*pooled_, "", 3);
  CloseAllOthers();
  pooled_->Remove("0");
  pooled_->Rename("1", "2");
  const auto successor = pooled_->Open("0", OpenMode::kCreate);
  CloseAllOthers();
  for (int number = 0; number < 3; ++number) EXPECT_EQ(NumberIn(*files[number]), number);
  files[0]->Write(0, "late", 4);
  EXPECT_EQ(successor->Size(), 0);
}

TEST_F(PooledDiskTest, ATemporaryFileOutlivesItsDescriptorButNotItsHandle) {
  pooled_->MakeDirectory("temporary");
  auto file = pooled_->OpenTemporary("temporary");
  const int number = 7;
  file->Write(0, &number, sizeof number);
  CloseAllOthers();
  EXPECT_EQ(NumberIn(*file), number);
  file.reset();
  EXPECT_TRUE(disk_->List("temporary").empty());
}

TEST_F(PooledDiskTest, WhatWasSyncedSurvivesWhileOthersCloseIt) {
  constexpr int kWriters = 4;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const auto files = OpenNumbered(*pooled_, "", kWriters);
    pooled_->SyncDirectory("");
    Concurrently(*MakeSimulatedRuntime(kWriters, seed), kWriters, [&](int writer) {
      for (int value = 0; value < 20; ++value) {
        files[writer]->Write(0, &value, sizeof value);
        NumberIn(*files[(writer + value) % kWriters]);
        files[writer]->Sync();
        ASSERT_EQ(NumberIn(*disk_->Crash()->Open(files[writer]->path(), OpenMode::kExisting)),
                  value);
      }
    });
  }
}

TEST(PooledPosixDiskTest, GivesUpItsOwnDescriptorsWhenOthersHaveTakenTheRest) {
  const std::string directory = testing::TempDir() + "throngdb-pool-" + std::to_string(getpid());
  const auto posix = MakePosixDisk();
  const auto pooled = MakePooledDisk(*posix, 1000);
  pooled->MakeDirectory(directory);
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit low{static_cast<rlim_t>(Descriptor(dup(STDERR_FILENO)).get()) + 10, usual.rlim_max};
  setrlimit(RLIMIT_NOFILE, &low);
  const std::string failure = SqlStateOf([&] {
    const auto files = OpenNumbered(*pooled, directory + "/", 40);
    for (int number = 0; number < 40; ++number) EXPECT_EQ(NumberIn(*files[number]), number);
    EXPECT_EQ(pooled->List(directory).size(), 40);
  });
  setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_EQ(failure, "");
  std::filesystem::remove_all(directory);
}

}  // namespace
}  // namespace throngdb
