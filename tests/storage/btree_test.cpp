#include "storage/btree/btree.h"

#include <algorithm>
#include <map>

#include "runtime/concurrently.h"
#include "storage/btree/btree_builder.h"
#include "storage/btree/btree_cursor.h"
#include "storage/rig.h"

namespace throngdb {
namespace {

using Numbers = std::vector<uint32_t>;

// Ordered by number. Long shared fronts make long separators, and so deep trees.
std::string EntryOf(uint32_t number) {
  constexpr std::array<size_t, 5> kPadding = {0, 5, 60, 700, Node::kMaxKeyBytes - 1206};
  std::string entry;
  AppendBigEndian<uint16_t>(entry, number / 64);
  entry.append(number / 64 % 2 == 0 ? 1200 : 10, 'f');
  AppendBigEndian(entry, number);
  return entry.append(kPadding[number % kPadding.size()], 'k');
}

uint32_t NumberOf(std::string_view entry) {
  const size_t front = LoadBigEndian<uint16_t>(entry.data()) % 2 == 0 ? 1202 : 12;
  return LoadBigEndian<uint32_t>(entry.data() + front);
}

Numbers ScanTree(const BTree& tree, uint32_t low, std::optional<uint32_t> high, bool backward) {
  Arena arena;
  BTreeCursor cursor(tree, arena);
  const std::string end = EntryOf(high.value_or(0));
  cursor.Seek({EntryOf(low), high ? std::optional<std::string_view>(end) : std::nullopt}, backward);
  Numbers found;
  for (std::string_view entry; cursor.Next(entry);) found.push_back(NumberOf(entry));
  if (backward) std::ranges::reverse(found);
  return found;
}

std::vector<std::string> FaultsOf(BTree tree) {
  std::vector<std::string> faults;
  tree.Check(faults);
  return faults;
}

// Each fiber owns the numbers of one residue, so it knows what its scans must find of those.
void Churn(StorageRig& rig, PageFile& file, int fibers, int steps, Numbers& left) {
  constexpr uint32_t kNumbers = 600;
  std::vector<std::map<uint32_t, int>> counts(fibers);
  const uint64_t seed = rig.random.Next();
  Concurrently(*rig.runtime, fibers, [&](int fiber) {
    SeededRandom random(seed + fiber);
    BTree tree(*rig.storage, file);
    std::map<uint32_t, int>& own = counts[fiber];
    for (int step = 0; step < steps; ++step) {
      uint32_t number = random.Below(kNumbers / fibers) * fibers + fiber;
      const bool growing = step * 4 / steps % 2 == 0;
      if (random.OneIn(12)) {
        const uint32_t high = number + random.Below(80);
        Numbers found = ScanTree(tree, number, high, random.OneIn(2));
        ASSERT_TRUE(std::ranges::adjacent_find(found, std::greater_equal()) == found.end());
        std::erase_if(found,
                      [&](uint32_t other) { return static_cast<int>(other) % fibers != fiber; });
        Numbers expected;
        for (auto at = own.lower_bound(number); at != own.lower_bound(high); ++at) {
          expected.push_back(at->first);
        }
        ASSERT_EQ(found, expected);
      } else if (random.OneIn(8) != growing) {
        ASSERT_TRUE(tree.Add(EntryOf(number), {}));
        ++own[number];
      } else {
        if (own.lower_bound(number) != own.end()) number = own.lower_bound(number)->first;
        tree.Remove(EntryOf(number));
        if (--own[number] <= 0) own.erase(number);
      }
      ASSERT_EQ(tree.Contains(EntryOf(number)), own.contains(number));
    }
  });
  for (const auto& own : counts) {
    for (const auto& [number, count] : own) left.push_back(number);
  }
  std::ranges::sort(left);
}

void ChurnAndRecover(StorageRig& rig, int steps) {
  rig.Run([&] {
    const FileId id = rig.CreateFile(FileKind::kIndex).id();
    Numbers left;
    Churn(rig, rig.File(id), 6, steps, left);
    EXPECT_GT(rig.storage->Statistics().evictions, 0U);
    rig.Flush();
    rig.Reopen(rig.disk->Crash());
    const BTree tree(*rig.storage, rig.File(id));
    EXPECT_EQ(FaultsOf(tree), std::vector<std::string>());
    EXPECT_EQ(ScanTree(tree, 0, std::nullopt, false), left);
    EXPECT_EQ(ScanTree(tree, 0, std::nullopt, true), left);
  });
}

TEST(BTree, AgreesWithAModelUnderRacesAndEviction) {
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    StorageRig rig(seed, 1 + seed % 4);
    ChurnAndRecover(rig, 400);
  }
}

TEST(BTree, AgreesWithAModelOnRealThreads) {
  StorageRig rig(1, MakeThreadedRuntime({.worker_count = 3}));
  ChurnAndRecover(rig, 400);
}

TEST(BTree, ACrashNeverHalvesASplit) {
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    StorageRig rig(seed);
    rig.options.log_flush_interval = std::chrono::milliseconds(1);
    std::vector<std::unique_ptr<SimulatedDisk>> images;
    bool armed = false;
    rig.disk->SetFaultHook([&](DiskOperation operation, const std::string& /*path*/) {
      if (armed && operation == DiskOperation::kSync && rig.random.OneIn(6)) {
        images.push_back(rig.disk->Crash());
      }
      return false;
    });
    rig.Run([&] {
      const FileId id = rig.CreateFile(FileKind::kIndex).id();
      rig.Flush();
      armed = true;
      const auto nth = [](size_t n) { return static_cast<uint32_t>(n * 37 % 151); };
      for (size_t n = 0; n < 151; ++n) BTree(*rig.storage, rig.File(id)).Add(EntryOf(nth(n)), {});
      armed = false;
      for (auto& image : images) {
        rig.Reopen(std::move(image));
        const BTree tree(*rig.storage, rig.File(id));
        ASSERT_EQ(FaultsOf(tree), std::vector<std::string>());
        const Numbers found = ScanTree(tree, 0, std::nullopt, false);
        Numbers earliest;
        while (earliest.size() < found.size()) earliest.push_back(nth(earliest.size()));
        std::ranges::sort(earliest);
        ASSERT_EQ(found, earliest);
      }
    });
  }
}

TEST(BTree, ReusesThePagesOfEmptiedLeaves) {
  StorageRig rig(1);
  rig.Run([&] {
    PageFile& file = rig.CreateFile(FileKind::kIndex);
    BTree tree(*rig.storage, file);
    constexpr uint32_t kWindow = 100;
    uint32_t early_pages = 0;
    for (uint32_t number = 0; number < 12 * kWindow; ++number) {
      tree.Add(EntryOf(number), {});
      if (number >= kWindow) tree.Remove(EntryOf(number - kWindow));
      if (number == 3 * kWindow) early_pages = file.page_count();
    }
    EXPECT_LT(file.page_count(), early_pages * 3 / 2);
    EXPECT_EQ(FaultsOf(tree), std::vector<std::string>());
  });
}

TEST(BTree, OnlyOneOfManyRacersAddsAnEntryAloneUnderItsKey) {
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    StorageRig rig(seed, 4);
    rig.Run([&] {
      BTree tree(*rig.storage, rig.CreateFile(FileKind::kIndex));
      std::vector<int> winners(100);
      Concurrently(*rig.runtime, 4, [&](int fiber) {
        for (uint32_t number = 0; number < winners.size(); ++number) {
          const std::string key = EntryOf(number * 5);
          const std::string entry = key + static_cast<char>(fiber);
          if (tree.Add(entry, {.alone_within_bytes = key.size()})) ++winners[number];
        }
      });
      EXPECT_EQ(winners, std::vector<int>(winners.size(), 1));
    });
  }
}

TEST(BTreeBuilder, BuildsATreeThatCanBeSearchedAndChanged) {
  for (const uint32_t count : {0, 1, 7, 900}) {
    StorageRig rig(count);
    rig.Run([&] {
      PageFile& file = rig.CreateFile(FileKind::kIndex);
      BTreeBuilder builder(*rig.storage, file);
      Numbers expected;
      for (uint32_t n = 0; n < count; ++n) builder.Add(EntryOf(expected.emplace_back(2 * n)));
      builder.Finish();
      BTree tree(*rig.storage, file);
      for (uint32_t n = 0; n < count; n += 3)
        tree.Add(EntryOf(expected.emplace_back(2 * n + 1)), {});
      std::ranges::sort(expected);
      EXPECT_EQ(FaultsOf(tree), std::vector<std::string>());
      EXPECT_EQ(ScanTree(tree, 0, std::nullopt, true), expected);
    });
  }
}

TEST(BTreeCursor, FindsPrefixesThatEndInTheHighestByte) {
  StorageRig rig(1);
  rig.Run([&] {
    BTree tree(*rig.storage, rig.CreateFile(FileKind::kIndex));
    for (const char* entry : {"a\xFE!", "a\xFF!", "a\xFF\xFF", "b!!", "\xFF\xFF!"})
      tree.Add(entry, {});
    Arena arena;
    BTreeCursor cursor(tree, arena);
    for (const bool backward : {false, true}) {
      const auto count = [&](std::string_view prefix) {
        cursor.SeekPrefix(prefix, backward);
        int found = 0;
        for (std::string_view entry; cursor.Next(entry);) ++found;
        return found;
      };
      EXPECT_EQ(count("a\xFF"), 2);
      EXPECT_EQ(count("\xFF"), 1);
      EXPECT_EQ(count(""), 5);
      EXPECT_EQ(count("c"), 0);
    }
  });
}

TEST(BTree, CheckNamesAPageWhoseKeysAreOutOfOrder) {
  StorageRig rig(1);
  rig.Run([&] {
    PageFile& file = rig.CreateFile(FileKind::kIndex);
    BTree tree(*rig.storage, file);
    tree.Add("m", {});
    {
      PageEdit edit = rig.storage->Edit(LogPriority::kNewWork);
      InsertCell(edit, edit.Latch(file, BTree::kRootPage), 0, "z", 1);
    }
    EXPECT_EQ(
        FaultsOf(tree),
        std::vector<std::string>{"file \"data/pages/1\" is damaged: page 2 has keys out of order"});
  });
}

}  // namespace
}  // namespace throngdb
