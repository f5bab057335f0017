// The simulation's rows, as the table layer stores them.
#pragma once

#include <fmt/core.h>

#include <array>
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

enum class Column : uint8_t { kKey, kTag };

struct Table {
  static Table FromRow(const Row& row) {
    return {row.serial, FileId{row.key}, FileId{row.tag}, FileId{row.payload_seed}};
  }
  Row ToRow() const { return {number, Raw(heap), Raw(key_index), Raw(tag_index)}; }
  FileId IndexOn(Column column) const { return column == Column::kKey ? key_index : tag_index; }
  TableRef ref() const;

  uint64_t number = 0;
  FileId heap = kCatalog;
  FileId key_index = FileId::kNone;
  FileId tag_index = FileId::kNone;
};

inline uint32_t ValueOf(const Row& row, Column column) {
  return column == Column::kKey ? row.key : row.tag;
}
// Padded to many lengths, so that a few rows fill a tree of several levels.
std::string IndexKeyOf(uint32_t value);

// A row's values and index keys. It refers to itself, so it stays where it is made.
class StoredRow {
 public:
  static constexpr size_t kColumns = 5;

  StoredRow(const Table& table, const Row& row);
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
    return ValueOf(row, column) >= low && ValueOf(row, column) < high;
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
// Also checks the order of the rows.
FoundRows ScanIndex(Transaction& transaction, const Snapshot& snapshot, const Table& table,
                    const Range& range, FunctionRef<void()> pause);

// Makes the files of an empty table.
Table CreateTable(Transaction& transaction, uint64_t number);

}  // namespace throngdb::simulation
