#include "executor/write/recheck.h"

#include "executor/expression/evaluate.h"

namespace throngdb::inline executor_layer {

Arena& Recheck::arena() {
  constexpr size_t kBorrowedBytes = 1024;
  if (arena_ == nullptr) {
    arena_ =
        frame_.arena.New<Arena>(std::span(frame_.arena.Allocate(kBorrowedBytes), kBorrowedBytes));
  }
  return *arena_;
}

WriteStatus Recheck::Lock(const TableRow& row, const StoredTable& table, RowLockMode mode,
                          bool wait) {
  const std::span<Value> newest = arena().NewArray<Value>(table.table().columns.size());
  const WriteStatus status = LockRow(frame_.transaction, frame_.snapshot, table.ref(),
                                     frame_.IdOf(row), mode, wait, {newest}, arena());
  if (status == WriteStatus::kDeleted) RequireNotMoved(frame_, table, frame_.IdOf(row));
  for (int i = 0; status == WriteStatus::kUpdated && i < std::ssize(row.table->columns); ++i) {
    if (table.PositionOf(i) >= 0) Set(row.first + i, newest[table.PositionOf(i)]);
  }
  return status;
}

bool Recheck::Passes() {
  for (const RecheckStep& step : steps_) {
    for (const Assignment& assignment : step.assignments) {
      Set(assignment.slot, Evaluate(frame_, *assignment.value, arena()));
    }
    if (Holds(frame_, step.condition, arena())) continue;
    if (step.rejects) return false;
    for (const Slot slot : step.nulled) Set(slot, Value::Null());
  }
  return true;
}

void Recheck::Set(Slot slot, Value value) {
  newest_ = arena().New<Overwritten>(
      Overwritten{slot, std::exchange(frame_.slots[slot], value), newest_});
}

void Recheck::Undo() {
  for (; newest_ != nullptr; newest_ = newest_->previous) {
    frame_.slots[newest_->slot] = newest_->value;
  }
  Forget();
}

void Recheck::Forget() {
  newest_ = nullptr;
  if (arena_ != nullptr) arena_->Reset();
}

void RequireNotMoved(PlanFrame& frame, const StoredTable& table, RowId row) {
  if (table.table().parent == 0 ||
      !FateOf(frame.transaction, frame.snapshot, table.ref(), row).left_partition)
    return;
  throw Error(sqlstate::kSerializationFailure,
              "tuple to be locked was already moved to another partition due to concurrent update");
}

}  // namespace throngdb::inline executor_layer
