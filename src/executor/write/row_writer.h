#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "executor/constraints/check_queue.h"
#include "executor/frame.h"
#include "table/table.h"

namespace throngdb {

// Writes the old and new rows in a frame's slots to their table. It enforces NOT NULL, CHECK and
// unique constraints, and queues the checks that must wait for the end of the statement.
// Each `arena` takes what is computed for one row.
class RowWriter {
 public:
  RowWriter(PlanFrame& frame, const TableWriter& writer);

  const Table& table() const { return table_; }
  const TableRef& table_ref() const { return table_ref_; }
  std::span<Value> old_row() const { return frame_.ColumnsOf(writer_.old_row); }
  std::span<Value> new_row() const { return frame_.ColumnsOf(writer_.new_row); }

  // Makes the assignments, computes the generated columns, and checks the new row.
  void CompleteNewRow(std::span<const Assignment> assignments, Arena& arena);

  // The new row's keys in all indexes. A duplicate in one of `arbiters` is no error.
  std::span<IndexKey> NewKeys(Arena& arena, std::span<const Index* const> arbiters = {});

  // False if an arbiter has the key, and then nothing is written.
  bool Insert(std::span<const IndexKey> keys, Arena& arena);

  // Inserts rows that were completed earlier. After an error, `failed` is the place of the row at
  // fault, if there is one. It overwrites the new row.
  void InsertAll(std::span<NewRow> rows, size_t& failed, Arena& arena);

  // These replace the old row. Neither gives kDuplicateKey.
  WriteStatus Update(RowId row, Basis basis, Arena& arena);
  WriteStatus Delete(RowId row, Basis basis, Arena& arena);

  // The lock that an update needs if it makes these assignments.
  RowLockMode LockModeFor(std::span<const Assignment> assignments) const;

 private:
  // `changed` leaves out the indexes that those columns cannot affect.
  std::span<IndexKey> KeysOf(const std::vector<IndexKeys>& indexes,
                             const std::span<const uint16_t>* changed, Arena& arena);
  std::span<const uint16_t> ChangedColumns(Arena& arena) const;
  bool IsReferenceable(int column) const;
  const IndexKeys& NewIndexIn(FileId file) const;
  [[noreturn]] void ThrowDuplicate(FileId index, Arena& arena);
  void SetSystemColumns(RowId row);

  void Queue(const PendingCheck& check);
  // `old_values` is empty for an insert, and `new_values` for a delete.
  void QueueChecks(RowId row, std::span<const IndexKey> keys, std::span<const Value> old_values,
                   std::span<const Value> new_values, Arena& arena);
  void QueueUniqueChecks(RowId row, std::span<const IndexKey> keys, bool primary);
  void QueueChildChecks(RowId row, std::span<const Value> old_values,
                        std::span<const Value> new_values);
  void QueueParentChecks(std::span<const Value> old_values, std::span<const Value> new_values,
                         Arena& arena);

  PlanFrame& frame_;
  const TableWriter& writer_;
  const Table& table_;
  TableRef table_ref_;
};

}  // namespace throngdb
