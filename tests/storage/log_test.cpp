#include <algorithm>

#include "runtime/concurrently.h"
#include "runtime/sqlstate_of.h"
#include "storage/rig.h"

namespace throngdb {
namespace {

void AppendAndReplay(StorageRig& rig) {
  rig.options.checkpoint_log_bytes = uint64_t{1} << 30;
  rig.Run([&] {
    constexpr int kFibers = 6;
    std::array<std::vector<std::pair<Lsn, std::string>>, kFibers> written;
    Concurrently(*rig.runtime, kFibers, [&](int fiber) {
      SeededRandom random(fiber);
      for (int n = 0; n < 60; ++n) {
        const std::string note(1 + random.Below(random.OneIn(3) ? 39'000 : 50), 'a' + n % 26);
        written[fiber].emplace_back(rig.Note(note), note);
      }
    });
    rig.Flush();
    rig.Reopen(rig.disk->Crash());
    std::map<Lsn, std::string> by_position;
    for (const auto& own : written) by_position.insert(own.begin(), own.end());
    EXPECT_TRUE(std::ranges::equal(rig.notes, by_position, {}, {},
                                   [](const auto& record) { return record.second; }));
  });
}

TEST(WriteAheadLog, ReplaysRacingRecordsInOrderAcrossTheRingAndSegments) {
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    StorageRig rig(seed, 3);
    AppendAndReplay(rig);
  }
}

TEST(WriteAheadLog, ReplaysRecordsFromRealThreads) {
  StorageRig rig(1, MakeThreadedRuntime({.worker_count = 3}));
  AppendAndReplay(rig);
}

TEST(WriteAheadLog, OneFlushServesManyWaiters) {
  StorageRig rig(1);
  rig.Run([&] {
    Concurrently(*rig.runtime, 50, [&](int /*fiber*/) {
      for (int n = 0; n < 10; ++n) {
        const Lsn end = rig.Note("commit");
        rig.storage->log().WaitDurable(end);
        EXPECT_GE(rig.storage->log().flushed(), end);
      }
    });
    EXPECT_LT(rig.storage->Statistics().log_flushes, 100U);
  });
}

TEST(WriteAheadLog, FlushesUnaskedAndThenComesToRest) {
  StorageRig rig(1);
  rig.Run([&] {
    const Lsn end = rig.Note("unwatched");
    SleepFor(std::chrono::milliseconds(100));
    EXPECT_GE(rig.storage->log().flushed(), end);
    const uint64_t flushes = rig.storage->Statistics().log_flushes;
    SleepFor(std::chrono::seconds(1));
    EXPECT_EQ(rig.storage->Statistics().log_flushes, flushes);
  });
}

TEST(WriteAheadLog, IsRecycled) {
  StorageRig rig(1);
  rig.options.checkpoint_log_bytes = 512 << 10;
  rig.Run([&] {
    for (int n = 0; n < 600; ++n)
      rig.storage->log().WaitDurable(rig.Note(std::string(30'000, 'x')));
    EXPECT_LT(rig.storage->Statistics().log_file_bytes, 4U << 20);
  });
}

TEST(FullDisk, RefusesNewWorkWhileOldWorkCanStillFinish) {
  StorageRig rig(1);
  rig.Run([&] {
    PageFile& file = rig.CreateFile(FileKind::kHeap);
    const PageNo page = rig.AddPage(file);
    rig.Fill(file, page, 1);
    rig.disk->SetCapacity(rig.disk->UsedBytes());
    EXPECT_EQ(SqlStateOf([&] { file.Claim(100); }), "53100");
    EXPECT_EQ(SqlStateOf([&] { rig.CreateFile(FileKind::kHeap); }), "53100");

    const std::string note(30'000, 'x');
    {
      const std::lock_guard no_checkpoint_frees_space(rig.storage->writer().mutex());
      EXPECT_EQ(SqlStateOf([&] {
                  for (int n = 0; n < 1000; ++n) rig.Note(note);
                }),
                "53100");
      for (int n = 0; n < 6; ++n) rig.storage->Edit(LogPriority::kFinishing).Note(note);
      EXPECT_EQ(rig.ValueOf(file, page), 1U);
    }
    SleepFor(std::chrono::seconds(1));
    rig.Fill(file, page, 2);

    rig.disk->SetCapacity(UINT64_MAX);
    file.Claim(100);
    rig.Flush();
    const FileId id = file.id();
    rig.Reopen(rig.disk->Crash());
    EXPECT_EQ(rig.ValueOf(rig.File(id), page), 2U);
    EXPECT_EQ(rig.failures, 0);
  });
}

TEST(FailedSync, StopsAllWritingAndIsNeverRetried) {
  for (const char* victim : {".log", "double-write", "pages/1", "control.1"}) {
    SCOPED_TRACE(victim);
    StorageRig rig(1);
    int failed_syncs = 0;
    bool armed = false;
    rig.disk->SetFaultHook([&](DiskOperation operation, const std::string& path) {
      const bool fails = armed && operation == DiskOperation::kSync && path.ends_with(victim);
      failed_syncs += fails ? 1 : 0;
      return fails;
    });
    rig.Run([&] {
      PageFile& file = rig.CreateFile(FileKind::kHeap);
      const PageNo page = rig.AddPage(file);
      rig.Fill(file, page, 1);
      rig.Checkpoint();
      armed = true;
      rig.Fill(file, page, 2);
      EXPECT_EQ(SqlStateOf([&] { rig.Checkpoint(); }), "58030");
      EXPECT_EQ(SqlStateOf([&] { rig.Checkpoint(); }), "58030");
      EXPECT_EQ(SqlStateOf([&] { rig.storage->log().WaitDurable(rig.Note("late")); }), "58030");
    });
    EXPECT_EQ(failed_syncs, 1);
    EXPECT_EQ(rig.failures, 1);
  }
}

}  // namespace
}  // namespace throngdb
