#include "executor/write/row_changer.h"

#include <algorithm>

#include "base/override.h"
#include "compiler/compiler.h"
#include "executor/expression/evaluate.h"
#include "executor/write/recheck.h"

namespace throngdb::inline executor_layer {
namespace {

// One that was planned under another catalog than the statement's serves only this execution.
const Plan& WriterPlanOf(PlanFrame& frame, const Table& partition) {
  const uint64_t version = frame.session.catalog().version();
  auto& kept = frame.plan.partition_writers;
  const bool is_current = version == frame.plan.catalog.version();
  if (const auto found = kept.find(partition.oid); is_current && found != kept.end())
    return *found->second;
  std::unique_ptr<Plan> plan = PlanPartitionWrite(frame.session, partition);
  if (is_current) return *kept.try_emplace(partition.oid, std::move(plan)).first->second;
  return **frame.arena.New<std::unique_ptr<Plan>>(std::move(plan));
}

}  // namespace

RowChanger::RowChanger(PlanFrame& frame, const TableWriter& writer)
    : frame_(frame), rows_(writer), named_(frame, writer, *writer.new_row.table) {}

Change RowChanger::ChangeOf(const WriteAction& action) const {
  if (action.kind == WriteKind::kUpdate)
    return {TriggerEvent::kUpdate, action.assignments, &rows_.new_row};
  return {action.kind == WriteKind::kInsert ? TriggerEvent::kInsert : TriggerEvent::kDelete};
}

RowWriter& RowChanger::WriterOf(Oid partition) {
  if (partitions_ == nullptr) partitions_ = frame_.arena.New<std::map<Oid, RowWriter*>>();
  RowWriter*& writer = (*partitions_)[partition];
  if (writer != nullptr) return *writer;
  const Plan& plan =
      WriterPlanOf(frame_, OpenPartition(frame_, partition, TableLockMode::kRowExclusive));
  if (const Oid role = frame_.session.current_role(); role != plan.cleared_role)
    RequireAccess(plan, role);
  auto* frame = frame_.arena.New<PlanFrame>(frame_.session, plan, std::span<const Value>(),
                                            frame_.snapshot, frame_.arena);
  frame->write_snapshot = frame_.write_snapshot;
  frame->statement = &frame_;
  writer = frame_.arena.New<RowWriter>(*frame, plan.modify->writer, named_.table());
  return *writer;
}

RowWriter& RowChanger::RouteNewRow(Arena& arena) {
  named_.RequireFitsBounds(arena);
  RowWriter* writer = &named_;
  while (writer->table().is_partitioned()) {
    const uint64_t version = frame_.session.catalog().version();
    RowWriter& next = WriterOf(writer->Route(arena));
    // A partition that came while we waited for the default may take the row.
    if (frame_.session.catalog().version() != version) continue;
    writer = &next;
    std::ranges::fill(writer->new_row(), Value::Null());
    writer->stored().FromNamed(named_.new_row(), writer->new_row());
  }
  return *writer;
}

RowWriter& RowChanger::LoadOldRow() {
  RowWriter& writer = WriterOf(static_cast<Oid>(frame_.slots[rows_.old_row.partition].AsInt()));
  writer.stored().FromNamed(named_.old_row(), writer.old_row());
  return writer;
}

void RowChanger::ShowOldRow(const RowWriter& writer, RowId row) const {
  if (&writer != &named_) writer.stored().ToNamed(writer.old_row(), named_.old_row());
  frame_.SetId(rows_.old_row, row);
  frame_.SetIfRead(rows_.old_row.partition, Value::Int(writer.table().oid));
}

void RowChanger::ShowNewRow(const RowWriter& writer) const {
  if (&writer == &named_) return;
  writer.stored().ToNamed(writer.new_row(), named_.new_row());
  frame_.SetIfRead(rows_.new_row.partition, Value::Int(writer.table().oid));
}

void RowChanger::ShowWritten(const RowWriter& writer) const {
  ShowNewRow(writer);
  frame_.SetId(rows_.new_row, writer.written_row());
  frame_.ShowWriter(rows_.new_row.xmin);
  frame_.SetIfRead(rows_.new_row.xmax, Value::Int(0));
}

RowWriter* RowChanger::PrepareInsert(Arena& arena) {
  RowWriter& writer = named_.table().is_partitioned() ? RouteNewRow(arena) : named_;
  const Triggers triggers = writer.triggers();
  if (named_.table().is_view())
    return triggers.Fire(TriggerTiming::kInstead, true, {}, arena) ? &writer : nullptr;
  if (!triggers.Fire(TriggerTiming::kBefore, true, {}, arena)) return nullptr;
  writer.CompleteNewRow(arena);
  if (&writer == &named_) {
    writer.RequireFitsBounds(arena);
  } else if (triggers.HasBeforeRow() && !writer.FitsBounds(arena)) {
    throw Error(
        sqlstate::kFeatureNotSupported,
        "moving row to another partition during a BEFORE FOR EACH ROW trigger is not supported");
  }
  return &writer;
}

bool RowChanger::FinishInsert(RowWriter& writer, std::span<const IndexKey> keys, Arena& arena) {
  if (named_.table().is_view()) return true;
  if (!writer.Insert(keys, arena)) return false;
  ShowWritten(writer);
  if (!moving_) triggers().Gather(TriggerEvent::kInsert, arena);
  return true;
}

bool RowChanger::Insert(Arena& arena) {
  RowWriter* writer = PrepareInsert(arena);
  return writer != nullptr && FinishInsert(*writer, writer->NewKeys(arena), arena);
}

bool RowChanger::MayBatch(const RowWriter& writer) const {
  const TableRow& row = rows_.new_row;
  // Any of a user's functions may read the table, and must find the earlier rows there.
  return !frame_.plan.calls_routines && !writer.calls_routines() && triggers().empty() &&
         row.row_id == kNoSlot && row.xmin == kNoSlot && row.xmax == kNoSlot;
}

std::optional<WriteStatus> RowChanger::Delete(RowWriter& writer, RowId row, Basis basis,
                                              Arena& arena, bool moves) {
  const Change change{.event = TriggerEvent::kDelete, .row = row};
  if (!writer.triggers().Fire(TriggerTiming::kBefore, true, change, arena)) return std::nullopt;
  return writer.Delete(row, basis, arena, moves);
}

std::optional<WriteStatus> RowChanger::Update(RowWriter& writer, const Change& change, Basis basis,
                                              Arena& arena, bool may_move) {
  std::ranges::copy(named_.old_row(), named_.new_row().begin());
  Assign(frame_, change.assignments, arena);
  if (&writer != &named_) {
    std::ranges::copy(writer.old_row(), writer.new_row().begin());
    writer.stored().FromNamed(named_.new_row(), writer.new_row());
  }
  if (!writer.triggers().Fire(TriggerTiming::kBefore, true, change, arena)) return std::nullopt;

  if (!writer.FitsBounds(arena)) {
    if (!may_move) {
      throw Error(sqlstate::kFeatureNotSupported, "invalid ON UPDATE specification")
          .Detail(
              "The result tuple would appear in a different partition than the original tuple.");
    }
    ShowNewRow(writer);
    named_.RequireFitsBounds(arena);
    const Override moving(moving_, true);
    const std::optional<WriteStatus> status =
        Delete(writer, change.row, basis, arena, /*moves=*/true);
    return status != WriteStatus::kDone || Insert(arena) ? status : std::nullopt;
  }
  writer.CompleteNewRow(arena);
  const WriteStatus status = writer.Update(change, basis, arena);
  if (status == WriteStatus::kDone) ShowWritten(writer);
  return status;
}

std::optional<WriteStatus> RowChanger::Replace(const WriteAction& action, Basis basis, Arena& arena,
                                               bool may_move) {
  Change change = ChangeOf(action);
  if (named_.table().is_view()) {
    std::ranges::copy(named_.old_row(), named_.new_row().begin());
    Assign(frame_, action.assignments, arena);
    return triggers().Fire(TriggerTiming::kInstead, true, change, arena)
               ? std::optional(WriteStatus::kDone)
               : std::nullopt;
  }
  RowWriter& writer = WriterOfOldRow();
  const RowId row = change.row = frame_.IdOf(rows_.old_row);
  std::optional<WriteStatus> status = WriteStatus::kDone;
  // A trigger must fire once, and for the version that is then replaced.
  if (basis == Basis::kSnapshot && writer.triggers().HasBeforeRow()) {
    status = LockRow(frame_.transaction, *frame_.write_snapshot, writer.table_ref(), row,
                     writer.LockModeFor(change), /*wait=*/true, {}, arena);
  }
  const bool is_attempted = status == WriteStatus::kDone;
  if (is_attempted) {
    status = action.kind == WriteKind::kDelete ? Delete(writer, row, basis, arena, /*moves=*/false)
                                               : Update(writer, change, basis, arena, may_move);
  }
  if (status == WriteStatus::kDone) triggers().Gather(change.event, arena);
  if (status == WriteStatus::kDeleted) RequireNotMoved(frame_, writer.stored(), row);
  if (status == WriteStatus::kSelfModified &&
      FateOf(frame_.transaction, *frame_.write_snapshot, writer.table_ref(), row)
          .by_later_command) {
    throw Error(
        sqlstate::kTriggeredDataChangeViolation,
        "tuple to be {} was already modified by an operation triggered by the current command",
        is_attempted && action.kind == WriteKind::kDelete ? "deleted" : "updated")
        .Hint(
            "Consider using an AFTER trigger instead of a BEFORE trigger to propagate changes to "
            "other rows.");
  }
  return status;
}

}  // namespace throngdb::inline executor_layer
