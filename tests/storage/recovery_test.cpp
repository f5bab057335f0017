#include <map>

#include "runtime/concurrently.h"
#include "storage/rig.h"

namespace throngdb {
namespace {

// Writers raise the values of pages and replace whole files, through crash after crash. Most
// crashes come within a few disk operations of the last, and so during recovery.
class CrashLoop {
 public:
  explicit CrashLoop(uint64_t seed) : rig_(seed, 1 + seed % 3) {
    rig_.options.checkpoint_interval = std::chrono::milliseconds(0);
    rig_.options.checkpoint_log_bytes = 8 << 10 << seed % 4;
  }

  void Run(int lives) {
    rig_.runtime->RunOn(0, [&] {
      for (int life = 0; life < lives && !testing::Test::HasFailure(); ++life) {
        EXPECT_EQ(ErrorOf([&] { Live(); }), "") << "life " << life;
        rig_.storage.reset();
        rig_.disk = std::move(image_);
      }
    });
  }

 private:
  static constexpr int kWriters = 3;
  static constexpr uint32_t kPages = 20;

  // For each page that must exist, the least value that it may have.
  using Values = std::map<PageNo, uint64_t>;

  void Live() {
    uint64_t countdown = 1 + rig_.random.Below(rig_.random.OneIn(2) ? 50 : 400);
    rig_.disk->SetFaultHook([this, countdown](DiskOperation operation, const std::string&) mutable {
      if (operation != DiskOperation::kRead && !image_ && --countdown == 0) {
        image_ = rig_.random.OneIn(4) ? rig_.disk->Clone() : rig_.disk->Crash();
      }
      return false;
    });
    rig_.Open();
    for (int writer = 0; writer < kWriters; ++writer) Verify(writer);
    Concurrently(*rig_.runtime, kWriters, [&](int writer) {
      while (!image_) Write(writer);
    });
  }

  // Each writer reuses one id, as the catalog does after an interrupted first start.
  static FileId IdOf(int writer) { return FileId(writer + 1); }

  void Verify(int writer) {
    PageFile* file = rig_.storage->files().Find(IdOf(writer));
    ASSERT_TRUE(file != nullptr || promised_[writer].empty());
    for (uint32_t page = 1; file != nullptr && page < file->page_count(); ++page) {
      rig_.ValueOf(*file, PageNo{page});
    }
    for (const auto& [page, value] : promised_[writer]) EXPECT_GE(rig_.ValueOf(*file, page), value);
  }

  void Write(int writer) {
    FileSet& files = rig_.storage->files();
    if (rig_.random.OneIn(12)) {
      promised_[writer].clear();
      files.Drop(IdOf(writer));
      if (rig_.random.OneIn(2)) SleepFor(std::chrono::milliseconds(20));
    }
    if (files.Find(IdOf(writer)) == nullptr) files.Create({.id = IdOf(writer)});
    PageFile& file = rig_.File(IdOf(writer));
    Values written;
    for (uint64_t left = rig_.random.Below(16); left > 0; --left) {
      const uint32_t number = 1 + rig_.random.Below(kPages);
      const PageNo page = number < file.page_count() ? PageNo{number} : rig_.AddPage(file);
      rig_.Fill(file, page, written[page] = ++last_value_);
    }
    rig_.Flush();
    if (image_) return;
    for (const auto& [page, value] : written) promised_[writer][page] = value;
  }

  StorageRig rig_;
  std::unique_ptr<SimulatedDisk> image_;
  std::array<Values, kWriters> promised_;
  uint64_t last_value_ = 0;
};

TEST(Recovery, KeepsEveryFlushedChangeThroughRepeatedCrashes) {
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    CrashLoop(seed).Run(40);
  }
}

TEST(Recovery, SurvivesATornControlFileTwiceInARow) {
  for (const char* torn : {"data/control.1", "data/control.2"}) {
    StorageRig rig(1);
    rig.Run([&] {
      rig.state = "saved";
      rig.Close();
      rig.FlipBit(torn, kFileHeaderBytes + 10);
      std::vector<std::pair<std::string, std::unique_ptr<SimulatedDisk>>> images;
      rig.disk->SetFaultHook([&](DiskOperation operation, const std::string& path) {
        if (operation == DiskOperation::kWrite && path.starts_with("data/control")) {
          images.emplace_back(path, rig.disk->Crash());
        }
        return false;
      });
      rig.Open();
      for (auto& [being_written, image] : images) {
        rig.storage.reset();
        rig.disk = std::move(image);
        rig.FlipBit(being_written, kFileHeaderBytes + 20);
        rig.state.clear();
        rig.Open();
        EXPECT_EQ(rig.state, "saved");
      }
    });
  }
}

TEST(Recovery, NeverReplaysWhatAnEarlierRunLeftBeyondATornRecord) {
  StorageRig rig(1);
  rig.Run([&] {
    // The two go out in one flush, of which the first part is lost.
    rig.options.log_flush_interval = std::chrono::hours(1);
    rig.Open();
    const Lsn torn_end = rig.Note("torn");
    rig.Note("stale");
    rig.Flush();
    const std::string path = rig.storage->log_files().PathOf(torn_end);
    const auto crash = [&] {
      auto image = rig.disk->Crash();
      rig.storage.reset();
      rig.disk = std::move(image);
    };
    crash();
    rig.FlipBit(path, 4096 + Raw(torn_end) % rig.options.log_segment_bytes - 1);
    rig.Open();
    EXPECT_TRUE(rig.notes.empty());

    ASSERT_EQ(rig.Note("next"), torn_end);
    rig.Flush();
    crash();
    rig.Open();
    EXPECT_EQ(rig.notes, std::vector<std::string>{"next"});
  });
}

TEST(Recovery, StartsFromTheStateOfTheLastCheckpoint) {
  StorageRig rig(1);
  rig.Run([&] {
    rig.Note("before");
    rig.state = "saved";
    rig.Checkpoint();
    rig.state = "unsaved";
    rig.Note("after");
    rig.Flush();
    rig.Reopen(rig.disk->Crash());
    EXPECT_EQ(rig.state, "saved");
    EXPECT_EQ(rig.notes, std::vector<std::string>{"after"});
  });
}

TEST(Recovery, KeepsUnloggedFilesOnlyAfterACleanStop) {
  StorageRig rig(1);
  rig.Run([&] {
    const FileId temporary = rig.CreateFile(FileKind::kHeap, Persistence::kTemporary).id();
    const FileId id = rig.CreateFile(FileKind::kHeap, Persistence::kUnlogged).id();
    const PageNo page = rig.AddPage(rig.File(id));
    rig.Fill(rig.File(id), page, 7);
    rig.Close();
    rig.Reopen(rig.disk->Crash());
    EXPECT_EQ(rig.ValueOf(rig.File(id), page), 7U);
    EXPECT_EQ(rig.storage->files().Find(temporary), nullptr);
    EXPECT_GT(rig.storage->files().NewId(), id);
    rig.Reopen(rig.disk->Crash());
    EXPECT_EQ(rig.File(id).page_count(), 1U);
  });
}

TEST(Recovery, FindsInTheLogWhateverAnEvictedPageHolds) {
  StorageRig rig(1);
  rig.options.log_flush_interval = std::chrono::hours(1);
  rig.Run([&] {
    const FileId id = rig.CreateFile(FileKind::kHeap).id();
    rig.File(id).Claim(100);
    rig.Checkpoint();
    rig.Note("cause");
    rig.Fill(rig.File(id), PageNo{1}, 1);
    for (uint32_t page = 2; page <= 100; ++page) rig.ValueOf(rig.File(id), PageNo{page});
    rig.Reopen(rig.disk->Clone());
    EXPECT_EQ(rig.ValueOf(rig.File(id), PageNo{1}), 1U);
    EXPECT_EQ(rig.notes, std::vector<std::string>{"cause"});
  });
}

TEST(Recovery, SyncsTheLogOfAKilledProcessBeforeItActsOnIt) {
  StorageRig rig(1);
  rig.options.log_flush_interval = std::chrono::hours(1);
  std::unique_ptr<SimulatedDisk> killed;
  std::vector<std::unique_ptr<SimulatedDisk>> images;
  rig.disk->SetFaultHook([&](DiskOperation operation, const std::string& path) {
    if (operation == DiskOperation::kSync && path.ends_with(".log")) killed = rig.disk->Clone();
    return false;
  });
  rig.Run([&] {
    const FileId id = rig.CreateFile(FileKind::kHeap).id();
    const PageNo page = rig.File(id).Claim(1);
    rig.Checkpoint();
    rig.Note("cause");
    rig.Fill(rig.File(id), page, 1);
    rig.Flush();
    auto unsynced = std::move(killed);
    rig.storage.reset();
    rig.disk = std::move(unsynced);
    rig.disk->SetFaultHook([&](DiskOperation operation, const std::string& path) {
      const bool pages_written = operation == DiskOperation::kSync && path == "data/pages/1";
      for (int n = 0; pages_written && n < 20; ++n) images.push_back(rig.disk->Crash());
      return false;
    });
    rig.Open();
    for (auto& image : images) {
      rig.Reopen(std::move(image));
      ASSERT_LE(rig.ValueOf(rig.File(id), page), rig.notes.size());
    }
  });
}

TEST(Checkpoint, MissesNoChangeThatRacesWithItsStart) {
  constexpr uint32_t kWriters = 3;
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    StorageRig rig(seed, kWriters + 1);
    rig.Run([&] {
      const FileId id = rig.CreateFile(FileKind::kHeap).id();
      rig.File(id).Claim(kWriters);
      for (uint64_t round = 1; round <= 12; ++round) {
        for (uint32_t page = 1; page <= kWriters; ++page) {
          ASSERT_EQ(rig.ValueOf(rig.File(id), PageNo{page}), round - 1);
        }
        Concurrently(*rig.runtime, kWriters + 1, [&](uint32_t page) {
          page == 0 ? rig.Checkpoint() : rig.Fill(rig.File(id), PageNo{page}, round);
        });
        rig.Flush();
        rig.Reopen(rig.disk->Crash());
      }
    });
  }
}

}  // namespace
}  // namespace throngdb
