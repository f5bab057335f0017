#pragma once

#include <span>

#include "executor/frame.h"
#include "executor/stored_table.h"
#include "table/table.h"

namespace throngdb::inline executor_layer {

// READ COMMITTED's second look at a row that another transaction has changed since the snapshot.
//
// It overwrites slots that belong to the operators below, which may be about to join the same row
// again. So it remembers what they held, for Undo.
class Recheck {
 public:
  Recheck(PlanFrame& frame, std::span<const RecheckStep> steps) : frame_(frame), steps_(steps) {}

  // Locks the row whose id is in the slots. On kUpdated, they get its newest version.
  WriteStatus Lock(const TableRow& row, const StoredTable& table, RowLockMode mode,
                   bool wait = true);

  // Whether the query would still have given the row.
  bool Passes();

  // Call one of these before the input is advanced or started.
  void Undo();
  void Forget();

 private:
  struct Overwritten {
    Slot slot;
    Value value;
    const Overwritten* previous;
  };

  Arena& arena();
  void Set(Slot slot, Value value);

  PlanFrame& frame_;
  std::span<const RecheckStep> steps_;
  Arena* arena_ = nullptr;
  const Overwritten* newest_ = nullptr;
};

// After kDeleted. Throws 40001 if the row lives on in another partition, where nobody can follow
// it.
void RequireNotMoved(PlanFrame& frame, const StoredTable& table, RowId row);

}  // namespace throngdb::inline executor_layer
