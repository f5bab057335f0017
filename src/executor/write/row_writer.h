#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "executor/constraints/check_queue.h"
#include "executor/frame.h"
#include "executor/stored_table.h"
#include "executor/write/triggers.h"
#include "table/table.h"

namespace throngdb::inline executor_layer {

// Writes the old and new rows in a frame's slots to their table. It enforces NOT NULL, CHECK and
// unique constraints, and queues the checks and AFTER triggers that wait for the statement's end.
// Each `arena` takes what is computed for one row.
class RowWriter {
 public:
  // `named` is the table itself, or the ancestor that the statement names.
  RowWriter(PlanFrame& frame, const TableWriter& writer, const Table& named);

  const Table& table() const { return table_; }
  const StoredTable& stored() const { return stored_; }
  const TableRef& table_ref() const { return stored_.ref(); }
  Triggers triggers() const { return {frame_, writer_}; }
  bool calls_routines() const { return !writer_.triggers.empty() || frame_.plan.calls_routines; }
  // The row last inserted or updated.
  RowId written_row() const { return written_row_; }
  std::span<Value> old_row() const { return frame_.ColumnsOf(writer_.old_row); }
  std::span<Value> new_row() const { return frame_.ColumnsOf(writer_.new_row); }

  // Computes the generated columns, and checks the new row.
  void CompleteNewRow(Arena& arena);
  // Whether the new row is within the bounds of the table, if that is a partition.
  bool FitsBounds(Arena& arena) const { return writer_.ancestors.empty() || IsRoutedHere(arena); }
  void RequireFitsBounds(Arena& arena) const;
  // The partition of this table that the new row belongs in. Throws 23514 if there is none.
  Oid Route(Arena& arena) const;

  // The new row's keys in all indexes. A duplicate in one of `arbiters` is no error.
  std::span<IndexKey> NewKeys(Arena& arena, std::span<const Index* const> arbiters = {});

  // False if an arbiter has the key, and then nothing is written.
  bool Insert(std::span<const IndexKey> keys, Arena& arena);

  // Inserts rows that were completed earlier. After an error, `failed` is the place of the row at
  // fault, if there is one. It overwrites the new row.
  void InsertAll(std::span<NewRow> rows, size_t& failed, Arena& arena);

  // These replace the old row. Neither gives kDuplicateKey.
  WriteStatus Update(const Change& change, Basis basis, Arena& arena);
  // If it `moves`, the new row will go to another partition, and foreign keys see an update.
  WriteStatus Delete(RowId row, Basis basis, Arena& arena, bool moves = false);
  bool OldRowHas(const IndexKey& key, Arena& arena) const;

  // The lock that an update needs if it makes these assignments.
  RowLockMode LockModeFor(const Change& change) const;

 private:
  // `changed` leaves out the indexes that those columns cannot affect.
  std::span<IndexKey> KeysOf(const std::vector<IndexKeys>& indexes,
                             const std::span<const uint16_t>* changed, Arena& arena);
  void AddListedKeys(const IndexKeys& index, const IndexKeys* except, std::span<IndexKey>& keys,
                     size_t& count, Arena& arena);
  bool IsRoutedHere(Arena& arena) const;
  bool checks_foreign_keys() const {
    return table_.triggers_enabled && !frame_.session.settings().is_replication_role_replica;
  }
  std::span<const uint16_t> ChangedColumns(Arena& arena) const;
  bool IsReferenceable(int column) const;
  const IndexKeys& NewIndexIn(FileId file) const;
  [[noreturn]] void ThrowDuplicate(FileId index, Arena& arena);

  // `old_values` is empty for an insert, and `new_values` for a delete.
  void QueueChecks(RowId row, std::span<const IndexKey> keys, std::span<const Value> old_values,
                   std::span<const Value> new_values, Arena& arena);
  void QueueUniqueChecks(RowId row, std::span<const IndexKey> keys, bool primary);
  void QueueChildChecks(RowId row, std::span<const Value> old_values,
                        std::span<const Value> new_values);
  void QueueParentChecks(std::span<const Value> old_values, std::span<const Value> new_values,
                         Arena& arena, bool moves = false);

  PlanFrame& frame_;
  const TableWriter& writer_;
  const Table& table_;
  const Table& named_;
  StoredTable stored_;
  RowId written_row_ = RowId::kNone;
};

}  // namespace throngdb::inline executor_layer
