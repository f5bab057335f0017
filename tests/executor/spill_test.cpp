#include <gtest/gtest.h>

#include <array>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"
#include "executor/spill/key_table.h"
#include "executor/spill/row_store.h"
#include "executor/spill/sorter.h"
#include "runtime/simulation/simulated_disk.h"

namespace throngdb {
namespace {

using Record = std::pair<std::string, std::string>;

constexpr size_t kTinyMemory = 4096;
constexpr size_t kAmpleMemory = size_t{64} << 20;

std::mt19937 Seeded(unsigned seed) { return std::mt19937(seed); }

// Keys with long common starts, high bytes and many repeats. The zero ends each, so none is a
// prefix of another.
std::vector<Record> RandomRecords(size_t count, unsigned seed) {
  std::mt19937 random = Seeded(seed);
  std::vector<Record> records;
  for (size_t i = 0; i < count; ++i) {
    std::string key(random() % 3 * 11, 'k');
    for (size_t left = random() % 12; left > 0; --left) key.push_back("\x01x\xff"[random() % 3]);
    key.push_back('\0');
    records.emplace_back(key, std::to_string(i) + std::string(random() % 100, 'p'));
  }
  return records;
}

// A multimap keeps equal keys in the order of their insertion.
std::vector<Record> StablySorted(const std::vector<Record>& records) {
  std::multimap<std::string, std::string> sorted;
  for (const Record& record : records) sorted.insert(record);
  return {sorted.begin(), sorted.end()};
}

std::vector<Record> Output(Sorter& sorter, size_t limit = SIZE_MAX) {
  std::vector<Record> records;
  for (sorter.Finish(); records.size() < limit && sorter.Next();) {
    records.emplace_back(sorter.key(), sorter.payload());
  }
  return records;
}

class SpillTest : public testing::Test {
 protected:
  SpillTest() { disk_->MakeDirectory("/spill"); }

  SpillSpace Space(size_t memory_bytes) const { return {disk_.get(), "/spill", memory_bytes}; }
  SimulatedDisk& disk() const { return *disk_; }

 private:
  std::unique_ptr<SimulatedDisk> disk_ = SimulatedDisk::Make(1);
};

TEST_F(SpillTest, SortsStablyInMemoryAndThroughSeveralMergePasses) {
  for (const size_t memory : {kAmpleMemory, size_t{200'000}, kTinyMemory}) {
    Sorter sorter(Space(memory));
    for (const size_t count : {10'000, 0, 1, 33}) {
      const std::vector<Record> records = RandomRecords(count, count + memory);
      sorter.Clear();
      for (const auto& [key, payload] : records) sorter.Add(key, payload);
      EXPECT_TRUE(Output(sorter) == StablySorted(records)) << memory << " " << count;
      EXPECT_TRUE(Output(sorter) == StablySorted(records)) << "on the second reading";
    }
  }
}

TEST_F(SpillTest, WritesSortedInputToDiskOnlyOnce) {
  const std::vector<Record> records = StablySorted(RandomRecords(10'000, 2));
  Sorter sorter(Space(kTinyMemory));
  for (const auto& [key, payload] : records) sorter.Add(key, payload);
  ASSERT_GT(disk().UsedBytes(), 0U);
  disk().SetCapacity(2 * disk().UsedBytes());
  EXPECT_TRUE(Output(sorter) == records);
}

TEST_F(SpillTest, KeepsTheFirstRecordsWithoutSpilling) {
  const std::vector<Record> records = RandomRecords(20'000, 3);
  disk().SetCapacity(0);
  for (const size_t limit : {1, 10, 700}) {
    Sorter sorter(Space(300'000));
    sorter.KeepOnly(limit);
    for (const auto& [key, payload] : records) sorter.Add(key, payload);
    std::vector<Record> expected = StablySorted(records);
    expected.resize(limit);
    EXPECT_TRUE(Output(sorter, limit) == expected) << limit;
  }
}

TEST_F(SpillTest, ReportsAFullDisk) {
  disk().SetCapacity(100'000);
  Sorter sorter(Space(kTinyMemory));
  try {
    for (const auto& [key, payload] : RandomRecords(10'000, 4)) sorter.Add(key, payload);
    FAIL() << "the records fitted";
  } catch (const Error& error) {
    EXPECT_TRUE(error.Is(sqlstate::kDiskFull)) << error.what();
  }
}

TEST_F(SpillTest, RowStoreReadsAnyRowWhileItGrows) {
  const auto text_of = [](int64_t row) {
    return std::string(row == 700 ? 300'000 : row % 400, static_cast<char>('a' + row % 26));
  };
  RowStore store(Space(kTinyMemory));
  RowStore::Reader reader(store);
  std::mt19937 random = Seeded(5);
  for (const int64_t count : {3000, 500}) {
    store.Clear();
    for (int64_t row = 0; row < count; ++row) {
      store.Append(std::array{Value::Int(-row), Value::Null(), Value::Int(row << 33),
                              Value::Bytes(text_of(row))});
      for (const int64_t wanted : {row, static_cast<int64_t>(random() % (row + 1))}) {
        std::array<Value, 4> read;
        reader.Read(wanted, read);
        ASSERT_EQ(read[0].AsInt(), -wanted);
        ASSERT_TRUE(read[1].is_null());
        ASSERT_EQ(read[2].AsInt(), wanted << 33);
        ASSERT_EQ(read[3].AsBytes(), text_of(wanted));
      }
    }
  }
}

TEST(KeyTableTest, CountsAsAMapDoesAndKeepsTheOrderOfInsertion) {
  KeyTable table(sizeof(int));
  std::map<std::string, int> counts;
  std::vector<std::string> order;
  for (const Record& record : RandomRecords(5000, 6)) {
    ASSERT_EQ(table.Find(record.first) != nullptr, counts.contains(record.first));
    bool inserted = false;
    char* payload = table.FindOrInsert(record.first, inserted)->payload();
    Put(payload, Load<int>(payload) + 1);
    ASSERT_EQ(inserted, ++counts[record.first] == 1);
    if (inserted) order.push_back(record.first);
  }
  KeyTable::Entry* entry = table.first();
  for (const std::string& key : order) {
    ASSERT_EQ(table.KeyOf(entry), key);
    ASSERT_EQ(Load<int>(entry->payload()), counts[key]);
    entry = entry->next();
  }
  EXPECT_EQ(entry, nullptr);
}

}  // namespace
}  // namespace throngdb
