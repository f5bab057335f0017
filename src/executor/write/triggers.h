#pragma once

#include "base/function_ref.h"
#include "executor/frame.h"

namespace throngdb::inline executor_layer {

// What a statement does to rows, as far as that decides which triggers fire.
struct Change {
  TriggerEvent event = TriggerEvent::kInsert;
  // Of an update: what it assigns, and the row of the named table that that goes to.
  std::span<const Assignment> assignments;
  const TableRow* named = nullptr;
  RowId row = RowId::kNone;  // For a row that is stored.
};

// Fires the triggers of one table or view, over the rows in a frame's slots.
class Triggers {
 public:
  Triggers(PlanFrame& frame, const TableWriter& writer) : frame_(frame), writer_(writer) {}

  bool empty() const { return writer_.triggers.empty(); }
  bool HasBeforeRow() const;

  // BEFORE or INSTEAD OF triggers. Those for a row may replace the new one, with bytes in `arena`.
  // False if one of them drops the row.
  bool Fire(TriggerTiming timing, bool per_row, const Change& change, Arena& arena) const {
    return empty() || FireEach(timing, per_row, change, arena);
  }
  void QueueAfter(bool per_row, const Change& change, Arena& arena) const {
    if (!empty()) QueueEach(per_row, change, arena, [] {});
  }
  // `queue_checks` is called where the constraints stand in the order of the triggers' names.
  template <typename QueueChecks>
  void QueueAfterRow(const Change& change, Arena& arena, QueueChecks queue_checks) const {
    empty() ? queue_checks() : QueueEach(/*per_row=*/true, change, arena, queue_checks);
  }

  // Adds the row to the transition tables, if a trigger reads them.
  void Gather(TriggerEvent event, Arena& arena) const {
    if (!empty()) GatherIfWanted(event, arena);
  }

 private:
  // Whether an update counts as one OF this column.
  bool Sets(const Change& change, int position) const;
  void GatherIfWanted(TriggerEvent event, Arena& arena) const;
  bool FireEach(TriggerTiming timing, bool per_row, const Change& change, Arena& arena) const;
  void QueueEach(bool per_row, const Change& change, Arena& arena,
                 FunctionRef<void()> queue_checks) const;
  bool Fires(const TableWriter::BoundTrigger& bound, TriggerTiming timing, bool per_row,
             const Change& change, Arena& arena) const;
  // The old row and the new one.
  std::array<Value, 2> Rows(bool per_row, TriggerEvent event, Arena& arena) const;

  PlanFrame& frame_;
  const TableWriter& writer_;
};

}  // namespace throngdb::inline executor_layer
