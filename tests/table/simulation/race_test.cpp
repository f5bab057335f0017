// Each test provokes one race. Those that depend on who runs when try many seeds.

#include <gtest/gtest.h>

#include "base/log.h"
#include "runtime/concurrently.h"
#include "runtime/simulation/seeded_random.h"
#include "runtime/simulation/simulated_disk.h"
#include "runtime/simulation/simulation.h"
#include "table/heap/succession.h"
#include "table/shared_state.h"
#include "table/simulation/tables.h"
#include "table/table_store.h"

namespace throngdb::simulation {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

// A store with one table.
class Scene {
 public:
  static void Play(uint64_t seeds, FunctionRef<void(Scene&)> body) {
    ConfigureLog(LogLevel::kFatal, LogFormat::kText);
    for (uint64_t seed = 1; seed <= seeds && !testing::Test::HasFailure(); ++seed) {
      SCOPED_TRACE(seed);
      Scene scene(seed);
      scene.runtime_->RunOn(0, [&] {
        EXPECT_NO_THROW(scene.Open(); scene.table = scene.NewTable(); body(scene));
        scene.store.reset();
      });
    }
  }

  void Open() {
    store.reset();
    store = std::make_unique<TableStore>(*runtime_, *disk, options);
  }

  // Runs one body on each of the first workers.
  void Race(std::vector<std::function<void()>> bodies) {
    Concurrently(*runtime_, bodies.size(), [&](int worker) { EXPECT_NO_THROW(bodies[worker]()); });
  }
  void OnWorker(int worker, FunctionRef<void()> body) { runtime_->RunOn(worker, body); }

  std::unique_ptr<Transaction> Begin(Isolation isolation = Isolation::kReadCommitted) const {
    auto transaction = std::make_unique<Transaction>(*store);
    transaction->Begin({.isolation = isolation});
    transaction->FixSnapshot();
    return transaction;
  }
  std::unique_ptr<Transaction> BeginFixed() const { return Begin(Isolation::kRepeatableRead); }

  Table NewTable() const {
    const auto transaction = Begin();
    const Table made = CreateTable(*transaction, 0);
    transaction->Commit();
    return made;
  }

  WriteResult Insert(Transaction& transaction, const Row& row) const {
    const StoredRow stored(table, row);
    return InsertRow(transaction, transaction.BeginCommand(), table.ref(), stored.values(),
                     stored.keys());
  }
  FoundRow Add(const Row& row) const {
    const auto transaction = Begin();
    const RowId id = Insert(*transaction, row).row;
    transaction->Commit();
    return {id, row};
  }

  WriteStatus Update(Transaction& transaction, const Snapshot& snapshot, const FoundRow& found,
                     const Row& after) const {
    const StoredRow old_row(table, found.row);
    const StoredRow new_row(table, after);
    const std::vector<uint16_t> changed = StoredRow::ChangedColumns(found.row, after);
    return UpdateRow(transaction, snapshot, table.ref(), found.id, Basis::kSnapshot,
                     {new_row.values(), changed, old_row.keys(), new_row.keys(),
                      after.key != found.row.key})
        .status;
  }
  WriteStatus Update(Transaction& transaction, const FoundRow& found, const Row& after) const {
    return Update(transaction, transaction.BeginCommand(), found, after);
  }
  // Commits, and leaves the new version in `found`.
  void Replace(FoundRow& found, const Row& after) const {
    const auto transaction = Begin();
    EXPECT_EQ(Update(*transaction, found, after), WriteStatus::kDone);
    transaction->Commit();
    found.row = after;
  }

  WriteStatus Delete(Transaction& transaction, const FoundRow& found) const {
    return DeleteRow(transaction, transaction.BeginCommand(), table.ref(), found.id,
                     Basis::kSnapshot, StoredRow(table, found.row).keys())
        .status;
  }
  WriteStatus ShareKey(Transaction& transaction, const FoundRow& found, bool wait) const {
    Arena arena;
    return LockRow(transaction, transaction.BeginCommand(), table.ref(), found.id,
                   RowLockMode::kKeyShare, wait, {}, arena);
  }

  // Throws unless the heap and both indexes agree.
  Rows Read(Transaction& transaction, const Snapshot& snapshot, Duration pause = {}) const {
    const auto linger = [&] {
      if (pause != Duration()) SleepFor(pause);
    };
    const Rows by_key = BySerial(ScanIndex(transaction, snapshot, table, {}, linger));
    Rows rows = BySerial(ScanHeap(transaction, snapshot, table, linger));
    RequireSame("by key", rows, by_key);
    RequireSame(
        "by tag", rows,
        BySerial(ScanIndex(transaction, snapshot, table, {.column = Column::kTag}, linger)));
    return rows;
  }
  void Expect(Transaction& transaction, const std::vector<Row>& rows, Duration pause = {}) const {
    Rows expected;
    for (const Row& row : rows) expected[row.serial] = row;
    RequireSame("the table", expected, Read(transaction, transaction.BeginCommand(), pause));
  }
  void Expect(const std::vector<Row>& rows) const { Expect(*Begin(), rows); }

  SeededRandom random;
  std::unique_ptr<SimulatedDisk> disk;
  TableStoreOptions options{.storage = {.data_directory = "data",
                                        .memory_bytes = 1 << 20,
                                        .log_buffer_bytes = 256 << 10,
                                        .log_segment_bytes = 256 << 10},
                            .snapshot_patience = milliseconds(1),
                            .background_rollback_bytes = 4096};
  std::unique_ptr<TableStore> store;
  Table table;

 private:
  explicit Scene(uint64_t seed)
      : random(seed), disk(SimulatedDisk::Make(seed)), runtime_(MakeSimulatedRuntime(3, seed)) {}

  std::unique_ptr<Runtime> runtime_;
};

// Row 1, with key 0, in its `version`.
Row Version(uint32_t version, uint32_t bytes = 20) {
  return {.serial = 1, .payload_seed = version, .payload_bytes = bytes};
}
Row WithKey(uint64_t serial, uint32_t key) { return {.serial = serial, .key = key}; }

TEST(SimulationRace, ACommitNeverAppearsHalfwayThroughASnapshot) {
  Scene::Play(12, [](Scene& scene) {
    FoundRow row = scene.Add(Version(0));
    int writing = 2;
    scene.Race({[&] {
                  for (uint32_t n = 1; n <= 60; ++n) scene.Replace(row, Version(n));
                  --writing;
                },
                [&] {
                  for (uint32_t n = 0; n < 60; ++n) {
                    const auto other = scene.Begin();
                    other->AssignXid();
                    other->Commit();
                  }
                  --writing;
                },
                [&] {
                  while (writing > 0) {
                    const auto reader = scene.Begin();
                    scene.Read(*reader, reader->BeginCommand());
                    Yield();
                  }
                }});
  });
}

TEST(SimulationRace, AWriterRestoredByRollbackDoesNotPassAsOld) {
  Scene::Play(1, [](Scene& scene) {
    FoundRow row = scene.Add(Version(0));
    const auto old_reader = scene.BeginFixed();
    scene.Replace(row, Version(1));
    const auto undone = scene.Begin();
    scene.Update(*undone, row, Version(2));
    scene.store->AwaitRetirement();
    undone->Rollback();
    scene.Expect(*old_reader, {Version(0)});
  });
}

TEST(SimulationRace, AWriterReadJustBeforeItsRollbackEndsDoesNotPassAsOld) {
  Scene::Play(12, [](Scene& scene) {
    const FoundRow row = scene.Add(Version(0));
    bool done = false;
    const auto read = [&] {
      while (!done) {
        scene.Expect({Version(0)});
        Yield();
      }
    };
    scene.Race({[&] {
                  for (int n = 0; n < 60; ++n) scene.Update(*scene.Begin(), row, Version(1));
                  done = true;
                },
                read, read});
  });
}

TEST(SimulationRace, ATransactionInterruptedBeforeOrAfterACheckpointIsUndone) {
  Scene::Play(2, [](Scene& scene) {
    const FoundRow row = scene.Add(Version(0));
    std::unique_ptr<SimulatedDisk> image;
    {
      const auto before = scene.Begin();
      scene.Update(*before, row, Version(1));
      scene.store->Checkpoint();
      const FoundRow other = scene.Add(WithKey(3, 14));
      const auto after = scene.Begin();
      scene.Insert(*after, WithKey(2, 7));
      scene.Delete(*after, other);
      SleepFor(milliseconds(50));  // The log is flushed, and ends with that change.
      image = scene.disk->Crash();
    }
    scene.store.reset();
    scene.disk = std::move(image);
    scene.Open();
    scene.Expect({Version(0), WithKey(3, 14)});
    scene.store->AwaitRetirement();
    scene.Expect({Version(0), WithKey(3, 14)});
  });
}

TEST(SimulationRace, AnOldVersionOutlivesLaterOnesThatRetireOnOtherWorkers) {
  Scene::Play(20, [](Scene& scene) {
    const Row first = Version(0, scene.random.OneIn(2) ? 20'000 : 500);
    FoundRow row = scene.Add(first);
    const auto old_reader = scene.BeginFixed();
    for (uint32_t n = 1; n <= 12; ++n) {
      scene.OnWorker(n % 3, [&] { scene.Replace(row, Version(n, n % 5 == 0 ? 9000 : 1900)); });
      SleepFor(microseconds(scene.random.Below(1500)));
    }
    scene.store->AwaitRetirement();
    scene.Expect(*old_reader, {first});
  });
}

TEST(SimulationRace, AScanSeesARowOnceWhileItMovesToTheGraveyard) {
  Scene::Play(12, [](Scene& scene) {
    std::vector<Row> rows;
    FoundRows found;
    for (uint32_t n = 1; n <= 12; ++n) found.push_back(scene.Add(rows.emplace_back(WithKey(n, n))));
    const auto old_reader = scene.BeginFixed();
    bool retired = false;
    scene.Race({[&] {
                  while (!retired) scene.Expect(*old_reader, rows, microseconds(40));
                },
                [&] {
                  for (const FoundRow& row : found) {
                    const auto writer = scene.Begin();
                    scene.Delete(*writer, row);
                    writer->Commit();
                    SleepFor(microseconds(500));
                  }
                  scene.store->AwaitRetirement();
                  retired = true;
                }});
    // New rows must not take the places of the buried ones.
    for (uint32_t n = 1; n <= 12; ++n) scene.Add(WithKey(100 + n, n));
    scene.Expect(*old_reader, rows);
  });
}

TEST(SimulationRace, AKeyThatComesBackKeepsItsEntry) {
  Scene::Play(1, [](Scene& scene) {
    FoundRow row = scene.Add(WithKey(1, 1));
    scene.Replace(row, WithKey(1, 2));
    scene.Replace(row, WithKey(1, 1));
    scene.store->AwaitRetirement();
    scene.Expect({WithKey(1, 1)});
  });
}

TEST(SimulationRace, AKeyThatARollbackCouldRestoreIsNotFree) {
  Scene::Play(2, [](Scene& scene) {
    const FoundRow row = scene.Add(WithKey(1, 1));
    const auto mover = scene.Begin();
    scene.Update(*mover, row, WithKey(1, 2));
    scene.Race({[&] {
                  SleepFor(milliseconds(50));
                  mover->Rollback();
                },
                [&] {
                  EXPECT_EQ(scene.Insert(*scene.Begin(), WithKey(2, 1)).status,
                            WriteStatus::kDuplicateKey);
                }});
  });
}

TEST(SimulationRace, AKeyThatAnAbortedUpdateAddedIsFreeBeforeItIsUndone) {
  Scene::Play(2, [](Scene& scene) {
    const FoundRow row = scene.Add(WithKey(1, 1));
    const auto large = scene.Begin();
    scene.Update(*large, row, WithKey(1, 0));
    for (uint32_t n = 2; n < 60; ++n) scene.Insert(*large, WithKey(n, n));
    large->Rollback();
    const auto inserter = scene.Begin();
    EXPECT_EQ(scene.Insert(*inserter, WithKey(2, 0)).status, WriteStatus::kDone);
    EXPECT_EQ(scene.Insert(*inserter, WithKey(3, 1)).status, WriteStatus::kDuplicateKey);
  });
}

TEST(SimulationRace, OnlyOneOfSeveralInsertersGetsAKeyThatHasAStaleEntry) {
  Scene::Play(12, [](Scene& scene) {
    scene.options.snapshot_patience = std::chrono::hours(1);
    scene.Open();
    const auto holds_retirement_back = scene.BeginFixed();
    for (uint32_t key = 0; key < 70; key += 7) {
      FoundRow row = scene.Add(WithKey(key, key));
      scene.Replace(row, WithKey(key, key + 700));
      int winners = 0;
      const auto insert = [&] {
        const auto inserter = scene.Begin();
        if (scene.Insert(*inserter, WithKey(0, key)).status == WriteStatus::kDone) ++winners;
        inserter->Commit();
      };
      scene.Race({insert, insert, insert});
      EXPECT_EQ(winners, 1);
    }
  });
}

TEST(SimulationRace, BytesFreedByARunningWriterStayReservedForItsRollback) {
  Scene::Play(1, [](Scene& scene) {
    std::vector<Row> rows = {Version(0, 1900)};
    const FoundRow row = scene.Add(rows.front());
    const auto shrinker = scene.Begin();
    scene.Update(*shrinker, row, Version(1, 1));
    for (uint32_t n = 2; n < 30; ++n) {
      scene.Add(rows.emplace_back(Row{.serial = n, .key = n, .payload_bytes = 400}));
    }
    shrinker->Rollback();
    scene.store->AwaitRetirement();
    scene.Expect(rows);
  });
}

TEST(SimulationRace, BackgroundUndoLeavesALaterUpdateAlone) {
  Scene::Play(4, [](Scene& scene) {
    FoundRow row = scene.Add(Version(0));
    const auto large = scene.Begin();
    scene.Update(*large, row, Version(1));
    for (uint32_t n = 2; n < 60; ++n) scene.Insert(*large, WithKey(n, n));
    large->Rollback();
    scene.Replace(row, Version(2));
    scene.store->AwaitRetirement();
    scene.Expect({row.row});
  });
}

TEST(SimulationRace, AReferenceAndADeletionNeverBothGoAhead) {
  Scene::Play(12, [](Scene& scene) {
    for (uint32_t n = 1; n <= 12; ++n) {
      const FoundRow parent = scene.Add(WithKey(n, 7 * n));
      int holders = 0;
      const auto hold = [&](Transaction& transaction, WriteStatus status) {
        if (status != WriteStatus::kDone) return;
        EXPECT_EQ(++holders, 1);
        SleepFor(milliseconds(20));
        --holders;
        transaction.Commit();
      };
      scene.Race({[&] {
                    const auto checker = scene.Begin();
                    hold(*checker, scene.ShareKey(*checker, parent, /*wait=*/true));
                  },
                  [&] {
                    const auto deleter = scene.Begin();
                    hold(*deleter, scene.Delete(*deleter, parent));
                  }});
    }
  });
}

TEST(SimulationRace, OnlyAWriterOfTheKeyBlocksAReference) {
  Scene::Play(1, [](Scene& scene) {
    FoundRow parent = scene.Add(Version(0));
    const auto writer = scene.Begin();
    for (const Row& next : {Version(1), WithKey(1, 5), Row{.serial = 1, .key = 5, .tag = 1}}) {
      scene.Update(*writer, parent, next);
      parent.row = next;
      EXPECT_EQ(scene.ShareKey(*scene.Begin(), parent, /*wait=*/false),
                next.key == 0 ? WriteStatus::kDone : WriteStatus::kWouldBlock);
    }
  });
}

TEST(SimulationRace, RollingBackToASavepointWakesTheRowsWaiter) {
  Scene::Play(4, [](Scene& scene) {
    FoundRow row = scene.Add(Version(0));
    const auto holder = scene.Begin();
    const Savepoint savepoint = holder->TakeSavepoint();
    scene.Update(*holder, row, Version(1));
    scene.Race({[&] {
                  SleepFor(milliseconds(50));
                  holder->RollbackTo(savepoint);
                  SleepFor(milliseconds(50));
                  EXPECT_EQ(row.row, Version(2));
                  holder->Commit();
                },
                [&] { scene.Replace(row, Version(2)); }});
  });
}

// The first writer's worker has no undo page yet, so after its turn has come it lets go of the
// row's page and waits for the disk. A reader then holds the page, and both writers want it next.
TEST(SimulationRace, AWriterKeepsItsPlaceInTheQueueWhileItLatchesThePageAgain) {
  Scene::Play(24, [](Scene& scene) {
    const FoundRow row = scene.Add(Version(0));
    const auto holder = scene.Begin();
    scene.Update(*holder, row, Version(9));
    int writing = 2;
    const auto write = [&](Duration delay, const Row& next, WriteStatus expected) {
      SleepFor(delay);
      const auto writer = scene.Begin();
      EXPECT_EQ(scene.Update(*writer, row, next), expected);
      writer->Commit();
      --writing;
    };
    const auto hold_page = [&] {
      SleepFor(milliseconds(200));
      SharedState& shared = scene.store->shared();
      PageFile& heap = shared.File(scene.table.heap);
      while (writing > 0) {
        SleepFor(microseconds(30));
        const PageView view = shared.storage.pool().View(heap, PageOf(row.id));
        const SharedGuard guard(view.frame->latch, heap.lock_class());
        SimulateDelay(milliseconds(3));
      }
    };
    scene.Race({[&] {
                  SleepFor(milliseconds(200));
                  holder->Rollback();
                },
                [&] { write(milliseconds(1), Version(1), WriteStatus::kDone); }, hold_page,
                [&] { write(milliseconds(100), Version(2), WriteStatus::kUpdated); }});
    scene.Expect({Version(1)});
  });
}

TEST(SimulationRace, ACopyOfAHeapShowsEachSnapshotWhatTheOriginalDid) {
  Scene::Play(12, [](Scene& scene) {
    std::map<uint64_t, FoundRow> rows;
    std::vector<std::pair<std::unique_ptr<Transaction>, Rows>> readers;
    for (int step = 0; step < 40; ++step) {
      const uint64_t serial = scene.random.Below(8);
      const Row next{.serial = serial,
                     .key = static_cast<uint32_t>(serial),
                     .payload_seed = static_cast<uint32_t>(step),
                     .payload_bytes = scene.random.OneIn(4) ? 9000U : 300U};
      if (!rows.contains(serial)) {
        rows[serial] = scene.Add(next);
      } else if (scene.random.OneIn(3)) {
        const auto deleter = scene.Begin();
        scene.Delete(*deleter, rows.extract(serial).mapped());
        deleter->Commit();
      } else {
        scene.Replace(rows[serial], next);
      }
      if (!scene.random.OneIn(6)) continue;
      Rows& seen = readers.emplace_back(scene.BeginFixed(), Rows()).second;
      for (const auto& [key, found] : rows) seen[key] = found.row;
      SleepFor(microseconds(scene.random.Below(20'000)));
    }
    for (int copies = 0; copies < 2; ++copies) {
      const auto copier = scene.Begin();
      const Table old = std::exchange(scene.table, CreateTable(*copier, 0));
      CopyHeap(*copier, old.ref(), scene.table.ref(),
               [](std::span<const Value> row, bool) { return std::optional(row); });
      for (const FileId file : old.files()) scene.store->DropFile(*copier, file);
      copier->Commit();
      for (const auto& [reader, seen] : readers) {
        RequireSame("the copy", seen,
                    BySerial(ScanHeap(*reader, reader->BeginCommand(), scene.table, [] {})));
      }
      if (!readers.empty()) readers.erase(readers.begin());
      scene.store->AwaitRetirement();
    }
    readers.clear();
    EXPECT_TRUE(scene.store->CheckFiles().empty());
  });
}

TEST(SimulationRace, DeferredWorkDoesNotFollowRowsIntoATruncatedTable) {
  Scene::Play(2, [](Scene& scene) {
    const auto large = scene.Begin();
    for (uint32_t n = 0; n < 300; ++n) scene.Insert(*large, WithKey(n, n));
    large->Rollback();
    const auto truncation = scene.Begin();
    const Savepoint savepoint = truncation->TakeSavepoint();
    const Table old = std::exchange(scene.table, CreateTable(*truncation, 0));
    scene.Insert(*truncation, WithKey(0, 0));
    truncation->RollbackTo(savepoint);
    scene.table = CreateTable(*truncation, 0);
    for (const FileId file : old.files()) {
      scene.store->DropFile(*truncation, file);
    }
    truncation->Commit();
    scene.Add(WithKey(0, 0));
    scene.store->AwaitRetirement();
    EXPECT_FALSE(scene.store->FileExists(old.heap));
    scene.Expect({WithKey(0, 0)});
  });
}

TEST(SimulationRace, ACommandSeesOnlyEarlierCommandsAndChangesARowOnce) {
  Scene::Play(1, [](Scene& scene) {
    const FoundRow row = scene.Add(Version(0));
    const auto transaction = scene.Begin();
    const Savepoint savepoint = transaction->TakeSavepoint();
    transaction->BeginCommand();
    const Snapshot cursor = transaction->BeginCommand();
    transaction->RollbackTo(savepoint);

    const Snapshot update = transaction->BeginCommand();
    EXPECT_EQ(scene.Update(*transaction, update, row, Version(1)), WriteStatus::kDone);
    EXPECT_EQ(scene.Update(*transaction, update, row, Version(2)), WriteStatus::kSelfModified);
    EXPECT_EQ(scene.Read(*transaction, update).at(1), Version(0));
    EXPECT_EQ(scene.Read(*transaction, cursor).at(1), Version(0));
    scene.Expect(*transaction, {Version(1)});
  });
}

}  // namespace
}  // namespace throngdb::simulation
