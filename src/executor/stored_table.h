#pragma once

#include "catalog/table.h"
#include "executor/frame.h"
#include "executor/statement_context.h"
#include "table/table.h"
#include "transaction/locks/modes.h"

namespace throngdb::inline executor_layer {

// Whether each column is at the same position in both.
bool HaveSameLayout(const Table& named, const Table& table);

// A table with a file, as a statement reads or writes it under the name of itself or an ancestor.
class StoredTable {
 public:
  // It refers to all three.
  StoredTable(const Table& named, const Table& table, Arena& arena);
  // For reading a partition that has the same layout and no missing values. Its definition is not
  // touched.
  StoredTable(const Table& named, const Table& table, FileId file)
      : table_(&table), ref_{.file = file, .widths = named.widths} {}

  const Table& table() const { return *table_; }
  const TableRef& ref() const { return ref_; }
  bool has_own_layout() const { return !positions_.empty(); }
  // Where a column of the named table is in this one, or -1 if it is dropped.
  int PositionOf(int column) const { return has_own_layout() ? positions_[column] : column; }

  // These copy a row between the two layouts, and leave dropped columns as they are.
  void ToNamed(std::span<const Value> own, std::span<Value> named) const;
  void FromNamed(std::span<const Value> named, std::span<Value> own) const;

 private:
  const Table* table_;
  TableRef ref_;
  std::span<const int> positions_;
};

// As the session's catalog has it, which may be newer than the plan's.
const Table& NewestTable(const PlanFrame& frame, Oid table);

// Locks a partition, and returns its newest definition, which lasts as long as the execution.
// The lock on its parent keeps it from being detached or dropped.
const Table& OpenPartition(const PlanFrame& frame, Oid partition, TableLockMode mode);

}  // namespace throngdb::inline executor_layer
