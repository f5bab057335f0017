#include "storage/rig.h"

namespace throngdb {
namespace {

constexpr FileId kOnlyFile{1};
constexpr PageNo kOnlyPage{1};

// Leaves a closed folder with one page, of which the double-write area has only an outdated copy.
void WithClosedFolder(FunctionRef<void(StorageRig&)> body) {
  StorageRig rig(1);
  rig.Run([&] {
    PageFile& file = rig.CreateFile(FileKind::kHeap);
    rig.AddPage(file);
    for (uint64_t value = 1; value <= 2; ++value) {
      rig.Fill(file, kOnlyPage, value);
      rig.Checkpoint();
    }
    rig.Note("later");
    rig.Close();
    body(rig);
  });
}

std::string ErrorOnOpening(StorageRig& rig) {
  return ErrorOf([&] { rig.Open(); });
}

TEST(Damage, AFlippedBitInAPageIsReportedAndNeverServed) {
  for (const uint64_t offset : {0, 5, 24, 4000, 8191}) {
    WithClosedFolder([&](StorageRig& rig) {
      rig.FlipBit("data/pages/1", kPageBytes + offset);
      rig.Open();
      for (int tries = 0; tries < 40; ++tries) {  // More than the pool has frames to leak.
        ASSERT_EQ(ErrorOf([&] { rig.ValueOf(rig.File(kOnlyFile), kOnlyPage); }),
                  "file \"data/pages/1\" is damaged: page 1 fails its checksum");
      }
    });
  }
}

TEST(Damage, ADamagedPageThatTheLogNeedsStopsRecovery) {
  WithClosedFolder([](StorageRig& rig) {
    rig.Open();
    rig.Fill(rig.File(kOnlyFile), kOnlyPage, 3);
    rig.Flush();
    rig.storage.reset();
    rig.FlipBit("data/pages/1", kPageBytes + 100);
    EXPECT_EQ(ErrorOnOpening(rig), "file \"data/pages/1\" is damaged: page 1 fails its checksum");
  });
}

TEST(Damage, AFileMayBeDamagedIfTheLogGoesOnToDropIt) {
  for (const uint64_t offset : {size_t{3}, kPageBytes + 100}) {
    WithClosedFolder([&](StorageRig& rig) {
      rig.Open();
      const auto still_in_use = rig.storage->files().Acquire(kOnlyFile);
      rig.Fill(*still_in_use, kOnlyPage, 3);
      rig.storage->files().Drop(kOnlyFile);
      rig.Flush();
      rig.storage.reset();
      rig.FlipBit("data/pages/1", offset);
      rig.Open();
      EXPECT_FALSE(rig.disk->Exists("data/pages/1"));
    });
  }
}

TEST(Damage, AFlippedBitInTheMiddleOfTheLogIsNotTakenForItsEnd) {
  for (uint64_t back = 1; back <= 17; back += 2) {
    StorageRig rig(1);
    rig.Run([&] {
      const Lsn end = rig.Note("middle");
      rig.Flush();
      rig.Note("last");
      rig.Flush();
      const std::string path = rig.storage->log_files().PathOf(end);
      rig.storage.reset();
      rig.FlipBit(path, 4096 + Raw(end) % rig.options.log_segment_bytes - back);
      const std::string error = ErrorOnOpening(rig);
      EXPECT_TRUE(error.starts_with("file \"" + path + "\" is damaged: the record at")) << error;
    });
  }
}

TEST(Damage, MissingAndShortFilesAreNamed) {
  WithClosedFolder([](StorageRig& rig) {
    rig.disk->Open("data/pages/1", OpenMode::kExisting)->Truncate(kPageBytes);
    EXPECT_EQ(ErrorOnOpening(rig), "file \"data/pages/1\" is damaged: it has been cut short");
    rig.disk->Remove("data/pages/1");
    EXPECT_EQ(ErrorOnOpening(rig), "file \"data/pages/1\" is damaged: it is missing");
    rig.disk->Remove("data/log/0000000000000001.log");
    EXPECT_EQ(ErrorOnOpening(rig),
              "file \"data/log/0000000000000001.log\" is damaged: it is missing");
    rig.FlipBit("data/control.1", 50);
    rig.FlipBit("data/control.2", 3);
    EXPECT_EQ(ErrorOnOpening(rig),
              "file \"data/control.1\" is damaged: neither copy of it is valid");
  });
}

TEST(DataFolder, MustBeEmptyOrOursAndUnused) {
  StorageRig rig(1);
  rig.Run([&] {
    const auto open = [&] { const Storage other(*rig.runtime, *rig.disk, rig.options); };
    EXPECT_EQ(ErrorOf(open), "directory \"data\" is in use by another server");
    rig.disk->MakeDirectory("home/letters");
    rig.options.data_directory = "home";
    EXPECT_EQ(ErrorOf(open), "\"home\" is not a throngdb data folder, and is not empty");
    rig.options.data_directory = "second";
    rig.options.log_directory = "data/log";
    EXPECT_EQ(ErrorOf(open), "\"data/log\" holds the log of another data folder");
  });
}

}  // namespace
}  // namespace throngdb
