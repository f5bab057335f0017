#include "transaction/ssi/serializable.h"

#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <set>

#include "runtime/concurrently.h"
#include "runtime/simulation/seeded_random.h"
#include "runtime/sqlstate_of.h"

namespace throngdb {
namespace {

constexpr FileId kHeap{1};
constexpr FileId kIndex{2};
constexpr RowId kX{1};
constexpr RowId kY{2};

class SerializableTest : public testing::Test {
 protected:
  SerializableTransaction& Begin(bool read_only = false) {
    auto& transaction = transactions_.emplace_back(tracker_, transactions_.size());
    transaction.Begin(read_only, /*deferrable=*/false, [] { return Csn{1}; });
    return transaction;
  }
  static std::string Commit(SerializableTransaction& transaction) {
    return SqlStateOf([&] { transaction.Commit([] {}); });
  }

  // Whether write skew is caught when each transaction reads a range and writes a key.
  bool RangeCovers(RangeEnd low, RangeEnd high, std::string_view key) {
    auto& first = Begin();
    auto& second = Begin();
    first.ReadRange(kHeap, kIndex, low, high);
    second.WriteKey(kHeap, kIndex, key);
    first.WriteKey(kHeap, kIndex, key);
    second.ReadRange(kHeap, kIndex, low, high);
    EXPECT_EQ(Commit(first), "");
    const bool failed = Commit(second) == "40001";
    second.Abort();
    return failed;
  }

  ConflictTracker tracker_;
  std::deque<SerializableTransaction> transactions_;
};

TEST_F(SerializableTest, WriteSkewFailsTheSecondToCommit) {
  auto& first = Begin();
  auto& second = Begin();
  first.ReadRow(kHeap, kX);
  second.ReadRow(kHeap, kY);
  first.WriteRow(kHeap, kY);
  second.WriteRow(kHeap, kX);
  EXPECT_EQ(Commit(second), "");
  EXPECT_EQ(Commit(first), "40001");
}

TEST_F(SerializableTest, OneConflictFailsNobody) {
  auto& reader = Begin();
  auto& writer = Begin();
  reader.ReadTable(kHeap);
  writer.WriteRow(kHeap, kX);
  EXPECT_EQ(Commit(writer), "");
  reader.WriteRow(kHeap, kY);
  EXPECT_EQ(Commit(reader), "");
}

TEST_F(SerializableTest, RangesCoverExactlyTheirKeys) {
  EXPECT_TRUE(RangeCovers({"b"}, {"b"}, "b1"));
  EXPECT_FALSE(RangeCovers({"b"}, {"b"}, "c"));
  EXPECT_TRUE(RangeCovers({"b"}, {"d"}, "d9"));
  EXPECT_FALSE(RangeCovers({"b"}, {"d", false}, "d9"));
  EXPECT_FALSE(RangeCovers({"b", false}, {"d"}, "b9"));
  EXPECT_TRUE(RangeCovers({"b", false}, {}, "\xff"));
  EXPECT_TRUE(RangeCovers({}, {"a\xff"}, "a\xff\xff"));
  EXPECT_TRUE(RangeCovers({}, {}, "z"));
}

TEST_F(SerializableTest, ReadOnlyReaderFailsOnlyIfItSawThePivotsWriter) {
  auto& pivot = Begin();
  auto& early_reader = Begin(/*read_only=*/true);
  auto& writer = Begin();
  pivot.ReadRow(kHeap, kY);
  writer.WriteRow(kHeap, kY);
  EXPECT_EQ(Commit(writer), "");
  auto& late_reader = Begin(/*read_only=*/true);
  pivot.WriteRow(kHeap, kX);
  EXPECT_EQ(Commit(pivot), "");
  EXPECT_EQ(SqlStateOf([&] { early_reader.ReadRow(kHeap, kX); }), "");
  EXPECT_EQ(SqlStateOf([&] { late_reader.ReadRow(kHeap, kX); }), "40001");
}

TEST_F(SerializableTest, ReadsOfADroppedIndexStillCount) {
  auto& first = Begin();
  auto& second = Begin();
  second.ReadRow(kHeap, kX);
  first.ReadRange(kHeap, kIndex, {"a"}, {"z"});
  first.WriteRow(kHeap, kX);
  EXPECT_EQ(Commit(first), "");
  tracker_.FileDropped(kIndex);
  second.WriteRow(kHeap, RowId::kNone);
  EXPECT_EQ(Commit(second), "40001");
}

TEST_F(SerializableTest, DeferrableWaitsOutAnUnsafeSnapshot) {
  const auto runtime = MakeSimulatedRuntime(1, 1);
  auto& pivot = Begin();
  auto& writer = Begin();
  pivot.ReadRow(kHeap, kY);
  writer.WriteRow(kHeap, kY);
  Commit(writer);
  int snapshots = 0;
  Concurrently(*runtime, 2, [&](int fiber) {
    if (fiber == 0) {
      SerializableTransaction report(tracker_, 9);
      report.Begin(true, true, [&] { return Csn(++snapshots); });
      return;
    }
    SleepFor(std::chrono::seconds(1));
    EXPECT_EQ(tracker_.SafeSnapshotBlockers(9), std::vector<int32_t>{0});
    pivot.WriteRow(kHeap, kX);
    EXPECT_EQ(Commit(pivot), "");
  });
  EXPECT_EQ(snapshots, 2);
}

// Random transactions on a toy multi-version store, whose committed history must have no cycle.
class History {
 public:
  explicit History(SerializableLimits limits) : tracker_(limits) {}

  void Run(Runtime& runtime, uint64_t seed) {
    Concurrently(runtime, 5, [&](int client) {
      SeededRandom random(seed * 5 + client);
      SerializableTransaction transaction(tracker_, client);
      for (int i = 0; i < 25; ++i) RunOne(transaction, random);
    });
  }

  size_t commits() const { return commits_.size(); }

  bool HasCycle() const {
    std::set<size_t> left;
    for (size_t i = 0; i < commits_.size(); ++i) left.insert(i);
    const auto is_source = [&](size_t later) {
      return std::ranges::none_of(left, [&](size_t other) { return MustPrecede(other, later); });
    };
    for (auto source = left.begin(); source != left.end();
         source = std::ranges::find_if(left, is_source)) {
      if (is_source(*source)) left.erase(source);
    }
    return !left.empty();
  }

 private:
  static constexpr int kRows = 8;

  struct Record {
    size_t snapshot = 0;  // It sees this many commits.
    uint32_t read = 0;
    uint32_t written = 0;
  };

  bool MustPrecede(size_t a, size_t b) const {
    if (a == b) return false;
    const Record& first = commits_[a];
    const Record& second = commits_[b];
    return ((first.written & second.written) != 0 && a < b) ||
           ((first.written & second.read) != 0 && a < second.snapshot) ||
           ((first.read & second.written) != 0 && b >= first.snapshot);
  }

  // First writer wins. The loser gives up instead of waiting.
  void Write(SerializableTransaction& transaction, Record& record, int row) {
    {
      const ExclusiveGuard guard(latch_, LockClass::kOther);
      uint32_t taken = being_written_ & ~record.written;
      for (size_t i = record.snapshot; i < commits_.size(); ++i) taken |= commits_[i].written;
      if ((taken >> row & 1) != 0)
        throw Error(sqlstate::kSerializationFailure, "concurrent update");
      record.written |= 1U << row;
      being_written_ |= 1U << row;
    }
    transaction.WriteRow(kHeap, RowId(row + 1));
    transaction.WriteKey(kHeap, kIndex, std::to_string(row));
  }

  void UndoWrites(Record& record) {
    const ExclusiveGuard guard(latch_, LockClass::kOther);
    being_written_ &= ~std::exchange(record.written, 0);
  }

  void Step(SerializableTransaction& transaction, Record& record, SeededRandom& random,
            bool read_only) {
    const int row = random.Below(kRows - 1);
    const uint64_t choice = random.Below(read_only ? 10 : 20);
    if (choice == 0) {
      transaction.ReadTable(kHeap);
      record.read = UINT32_MAX;
    } else if (choice < 3) {
      const int last = row + random.Below(2);
      transaction.ReadRange(kHeap, kIndex, {std::to_string(row)}, {std::to_string(last)});
      record.read |= 1U << row | 1U << last;
    } else if (choice < 10) {
      transaction.ReadRow(kHeap, RowId(row + 1));
      record.read |= 1U << row;
    } else if (choice < 18) {
      Write(transaction, record, row);
    } else {
      UndoWrites(record);
      transaction.RolledBackToSavepoint();
    }
  }

  void RunOne(SerializableTransaction& transaction, SeededRandom& random) {
    Record record;
    const bool read_only = random.OneIn(4);
    const std::string state = SqlStateOf([&] {
      transaction.Begin(read_only, random.OneIn(4), [&] {
        const ExclusiveGuard guard(latch_, LockClass::kOther);
        return Csn{record.snapshot = commits_.size()};
      });
      for (uint64_t steps = 1 + random.Below(4); steps > 0; --steps) {
        Step(transaction, record, random, read_only);
        SleepFor(std::chrono::microseconds(random.Below(random.OneIn(10) ? 2000 : 100)));
      }
      transaction.Commit([&] {
        const ExclusiveGuard guard(latch_, LockClass::kOther);
        commits_.push_back(record);
        being_written_ &= ~record.written;
      });
    });
    if (state.empty()) return;
    EXPECT_EQ(state, "40001");
    UndoWrites(record);
    transaction.Abort();
  }

  ConflictTracker tracker_;
  Latch latch_;
  std::vector<Record> commits_;
  uint32_t being_written_ = 0;
};

void CheckHistory(Runtime& runtime, uint64_t seed, SerializableLimits limits) {
  SCOPED_TRACE(seed);
  History history(limits);
  history.Run(runtime, seed);
  EXPECT_GT(history.commits(), 40);
  EXPECT_FALSE(history.HasCycle());
}

TEST(SerializableHistoryTest, HasNoCycle) {
  for (uint64_t seed = 0; seed < 100; ++seed)
    CheckHistory(*MakeSimulatedRuntime(3, seed), seed, {});
}

TEST(SerializableHistoryTest, HasNoCycleWhenTrackingIsCoarse) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    CheckHistory(*MakeSimulatedRuntime(3, seed), seed,
                 {.reads_per_table = 2, .writes_per_table = 3, .retained_transactions = seed % 4});
  }
}

TEST(SerializableHistoryTest, HasNoCycleOnThreads) {
  CheckHistory(*MakeThreadedRuntime({.worker_count = 3}), 1, {});
}

}  // namespace
}  // namespace throngdb
