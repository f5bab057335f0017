#include "executor/write/triggers.h"

#include <algorithm>
#include <utility>

#include "executor/constraints/check_queue.h"
#include "executor/expression/evaluate.h"
#include "types/records/record.h"

namespace throngdb::inline executor_layer {

bool Triggers::HasBeforeRow() const {
  return std::ranges::any_of(writer_.triggers, [](const TableWriter::BoundTrigger& bound) {
    return bound.trigger->per_row && bound.trigger->timing == TriggerTiming::kBefore;
  });
}

bool Triggers::Sets(const Change& change, int position) const {
  const Table& table = *writer_.new_row.table;
  const Column& column = table.columns[position];
  const Slot slot = change.named->first + change.named->table->FindColumn(column.name);
  if (std::ranges::count(change.assignments, slot, &Assignment::slot) > 0) return true;
  if (!column.generated) return false;
  const auto may_set_any = [](const auto& trigger) {
    return trigger->per_row && trigger->timing == TriggerTiming::kBefore &&
           trigger->Has(TriggerEvent::kUpdate);
  };
  return std::ranges::any_of(table.triggers, may_set_any) ||
         std::ranges::any_of(column.default_value.columns,
                             [&](int read) { return Sets(change, read); });
}

bool Triggers::Fires(const TableWriter::BoundTrigger& bound, TriggerTiming timing, bool per_row,
                     const Change& change, Arena& arena) const {
  const Trigger& trigger = *bound.trigger;
  if (trigger.timing != timing || trigger.per_row != per_row || !trigger.Has(change.event) ||
      !trigger.IsEnabled(frame_.session.settings().is_replication_role_replica))
    return false;
  if (change.event == TriggerEvent::kUpdate && !trigger.columns.empty() &&
      std::ranges::none_of(trigger.columns, [&](int column) { return Sets(change, column); }))
    return false;
  return Holds(frame_, bound.condition, arena);
}

std::array<Value, 2> Triggers::Rows(bool per_row, TriggerEvent event, Arena& arena) const {
  if (!per_row) return {};
  frame_.context.arena = &arena;
  const Type& type = frame_.plan.catalog.TypeOf(writer_.new_row.table->row_type);
  const auto record = [&](const TableRow& row) {
    return MakeRecord(type.oid, type.fields, frame_.ColumnsOf(row), frame_.context);
  };
  return {event != TriggerEvent::kInsert ? record(writer_.old_row) : Value(),
          event != TriggerEvent::kDelete ? record(writer_.new_row) : Value()};
}

bool Triggers::FireEach(TriggerTiming timing, bool per_row, const Change& change,
                        Arena& arena) const {
  for (const TableWriter::BoundTrigger& bound : writer_.triggers) {
    if (!Fires(bound, timing, per_row, change, arena)) continue;
    if (!per_row && !frame_.Checks().statement_triggers().Claim({bound.trigger->oid, change.event}))
      continue;
    if (bound.trigger->function == kSuppressRedundantUpdates) {
      if (std::ranges::equal(frame_.ColumnsOf(writer_.old_row), frame_.ColumnsOf(writer_.new_row),
                             &Value::Identical))
        return false;
      continue;
    }
    // Generated columns are computed after these triggers, so their old values would mislead.
    if (per_row && change.event == TriggerEvent::kUpdate) {
      for (const Assignment& generated : writer_.generated)
        frame_.slots[generated.slot] = Value::Null();
    }
    const auto [old_row, new_row] = Rows(per_row, change.event, arena);
    frame_.context.arena = &arena;
    const Value result = frame_.session.routines().FireTrigger(
        {*bound.trigger, change.event, old_row, new_row, change.row});
    if (!per_row) continue;
    if (result.is_null()) return false;
    if (change.event == TriggerEvent::kDelete) continue;
    const RecordView fields(result);
    const std::span<Value> row = frame_.ColumnsOf(writer_.new_row);
    for (size_t i = 0; i < row.size(); ++i) row[i] = fields[i];
  }
  return true;
}

void Triggers::QueueEach(bool per_row, const Change& change, Arena& arena,
                         FunctionRef<void()> queue_checks) const {
  // In PostgreSQL a foreign key is a trigger of this name, and users name theirs to go before it.
  constexpr std::string_view kNameOfChecks = "RI_ConstraintTrigger";
  bool has_checks = false;
  const CheckKind kind = change.event == TriggerEvent::kInsert   ? CheckKind::kInserted
                         : change.event == TriggerEvent::kUpdate ? CheckKind::kUpdated
                                                                 : CheckKind::kDeleted;
  for (const TableWriter::BoundTrigger& bound : writer_.triggers) {
    if (bound.trigger->name > kNameOfChecks && !std::exchange(has_checks, true)) queue_checks();
    if (!Fires(bound, TriggerTiming::kAfter, per_row, change, arena)) continue;
    const std::array<Value, 2> rows = Rows(per_row, change.event, arena);
    CheckQueue& queue = frame_.Checks();
    if (!per_row)
      queue.statement_triggers().NoteQueued({bound.trigger->oid, change.event}, queue.size());
    queue.Add({bound.trigger->oid, kind, change.row, rows});
  }
  if (!has_checks) queue_checks();
}

void Triggers::GatherIfWanted(TriggerEvent event, Arena& arena) const {
  const auto wants = [event](const TableWriter::BoundTrigger& bound) {
    return bound.trigger->has_transition_tables() && bound.trigger->Has(event);
  };
  if (std::ranges::none_of(writer_.triggers, wants)) return;
  TransitionTables& tables = frame_.Checks().statement_triggers().TablesToFill(
      writer_.new_row.table->oid, event, frame_.session.spill_space());
  const auto [old_row, new_row] = Rows(/*per_row=*/true, event, arena);
  if (!old_row.is_null()) tables.old_rows.Append({&old_row, 1});
  if (!new_row.is_null()) tables.new_rows.Append({&new_row, 1});
}

}  // namespace throngdb::inline executor_layer
