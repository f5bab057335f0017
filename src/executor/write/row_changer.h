#pragma once

#include "executor/write/row_writer.h"

namespace throngdb::inline executor_layer {

// Inserts, updates and deletes the rows in the slots of the table that a statement names. It fires
// the triggers, and hands each row to the writer of the table that stores it.
//
// A partition's writer has a frame of its own. Each `arena` takes what is computed for one row.
class RowChanger {
 public:
  RowChanger(PlanFrame& frame, const TableWriter& writer);

  std::span<Value> new_row() const { return named_.new_row(); }
  // Those of the named table, which alone fires for statements.
  Triggers triggers() const { return named_.triggers(); }

  // The writer that now has the new row, complete, or null if a trigger has dropped it.
  RowWriter* PrepareInsert(Arena& arena);
  // Writes a row that has been prepared. False if an arbiter has its key.
  bool FinishInsert(RowWriter& writer, std::span<const IndexKey> keys, Arena& arena);
  // Does both. False if nothing was written.
  bool Insert(Arena& arena);
  // Whether the writer's prepared rows may wait in an InsertBatch, unseen and without ids.
  bool MayBatch(const RowWriter& writer) const;

  // Updates or deletes the old row. Nothing if a trigger has dropped the change.
  std::optional<WriteStatus> Replace(const WriteAction& action, Basis basis, Arena& arena,
                                     bool may_move = true);

  // The writer of the table that the old row is in. It gets that row.
  RowWriter& WriterOfOldRow() { return named_.table().is_partitioned() ? LoadOldRow() : named_; }
  // These copy a row from a writer to the named table's slots.
  void ShowOldRow(const RowWriter& writer, RowId row) const;
  void ShowNewRow(const RowWriter& writer) const;

  Change ChangeOf(const WriteAction& action) const;

 private:
  RowWriter& WriterOf(Oid partition);
  RowWriter& RouteNewRow(Arena& arena);
  RowWriter& LoadOldRow();
  void ShowWritten(const RowWriter& writer) const;
  std::optional<WriteStatus> Delete(RowWriter& writer, RowId row, Basis basis, Arena& arena,
                                    bool moves);
  std::optional<WriteStatus> Update(RowWriter& writer, const Change& change, Basis basis,
                                    Arena& arena, bool may_move);

  PlanFrame& frame_;
  const TableWriter& rows_;
  RowWriter named_;
  std::map<Oid, RowWriter*>* partitions_ = nullptr;
  bool moving_ = false;  // To the named table, the insert is then part of an update.
};

}  // namespace throngdb::inline executor_layer
