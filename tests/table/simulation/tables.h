// The simulation's rows, as the table layer stores them.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/function_ref.h"
#include "table/cursor.h"
#include "table/simulation/model.h"
#include "table/transaction.h"

namespace throngdb::simulation {

// The engine has contradicted the model.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Args>
void Require(bool condition, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) throw Mismatch(fmt::format(format, std::forward<Args>(args)...));
}
void RequireSame(std::string_view what, const Rows& expected, const Rows& actual);

// Its rows are a Table each, and it has no indexes.
inline constexpr FileId kCatalog{1};
inline constexpr uint64_t kTableCount = 3;
inline constexpr uint64_t kUnloggedTable = 2;

// What an index is on. As in a GIN index, a row has any number of terms.
enum class Column : uint8_t { kKey, kTag, kTerms };
inline constexpr std::array kIndexedColumns = {Column::kKey, Column::kTag, Column::kTerms};
inline constexpr uint32_t kTermCount = 9;

struct Table {
  static Table FromRow(const Row& row) {
    return {row.serial, FileId{row.key}, FileId{row.tag}, FileId{row.payload_seed},
            FileId{row.payload_bytes}};
  }
  Row ToRow() const { return {number, Raw(heap), Raw(key_index), Raw(tag_index), Raw(term_index)}; }
  FileId IndexOn(Column column) const {
    return std::array{key_index, tag_index, term_index}[Raw(column)];
  }
  std::array<FileId, 4> files() const { return {heap, key_index, tag_index, term_index}; }
  TableRef ref() const;

  uint64_t number = 0;
  FileId heap = kCatalog;
  FileId key_index = FileId::kNone;
  FileId tag_index = FileId::kNone;
  FileId term_index = FileId::kNone;
};

// Those under which the index lists the row.
std::vector<uint32_t> ValuesOf(const Row& row, Column column);
// Padded to many lengths, so that a few rows fill a tree of several levels.
std::string IndexKeyOf(uint32_t value);

// A row's values and index keys. It refers to itself, so it stays where it is made.
class StoredRow {
 public:
  static constexpr size_t kColumns = 5;

  // For an update: it leaves out the terms that the `other` version has too, as the executor does.
  StoredRow(const Table& table, const Row& row, const std::optional<Row>& other = {});
  StoredRow(const StoredRow&) = delete;
  StoredRow& operator=(const StoredRow&) = delete;

  // Throws if the payload is not what its seed generates.
  static Row Decode(std::span<const Value> values);
  static std::vector<uint16_t> ChangedColumns(const Row& before, const Row& after);

  std::span<const Value> values() const { return values_; }
  std::span<const IndexKey> keys() const { return keys_; }

 private:
  std::string payload_;
  std::string key_;
  std::string tag_;
  std::deque<std::string> terms_;
  std::array<Value, kColumns> values_;
  std::vector<IndexKey> keys_;
};

struct FoundRow {
  RowId id;
  Row row;
};
using FoundRows = std::vector<FoundRow>;

// Throws if a row is there twice.
Rows BySerial(const FoundRows& found);

struct Range {
  bool Contains(const Row& row) const {
    return std::ranges::any_of(ValuesOf(row, column),
                               [&](uint32_t value) { return value >= low && value < high; });
  }

  Column column = Column::kKey;
  uint32_t low = 0;
  uint32_t high = UINT32_MAX;
  bool backward = false;
};

// `pause` is called after each row.
FoundRows ScanHeap(Transaction& transaction, const Snapshot& snapshot, const Table& table,
                   FunctionRef<void()> pause);
inline FoundRows ScanAll(Transaction& transaction, const Table& table) {
  return ScanHeap(transaction, transaction.BeginCommand(), table, [] {});
}
// Also checks the order of the entries. A row comes once, however many of them it has.
FoundRows ScanIndex(Transaction& transaction, const Snapshot& snapshot, const Table& table,
                    const Range& range, FunctionRef<void()> pause);

// Makes the files of an empty table.
Table CreateTable(Transaction& transaction, uint64_t number);

}  // namespace throngdb::simulation
