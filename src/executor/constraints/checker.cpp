#include "executor/constraints/checker.h"

#include <algorithm>

#include "executor/constraints/deferred_checks.h"
#include "executor/constraints/foreign_key_plans.h"
#include "executor/constraints/violations.h"
#include "executor/operators/operator.h"
#include "executor/spill/packed_row.h"
#include "table/cursor.h"

namespace throngdb::inline executor_layer {
namespace {

ReferentialAction ActionOf(const Constraint& foreign_key, CheckKind kind) {
  return kind == CheckKind::kParentDeleted ? foreign_key.on_delete : foreign_key.on_update;
}

// RESTRICT and the actions that write happen at once, whatever the constraint's mode.
bool CanWait(const Constraint& constraint, CheckKind kind) {
  return constraint.deferrable &&
         (kind == CheckKind::kChildWritten || kind == CheckKind::kMaybeDuplicate ||
          ActionOf(constraint, kind) == ReferentialAction::kNoAction);
}

const Trigger* TriggerOf(StatementContext& session, const PendingCheck& check) {
  return check.kind >= CheckKind::kInserted ? session.catalog().Find<Trigger>(check.constraint)
                                            : nullptr;
}

TriggerEvent EventOf(CheckKind kind) {
  if (kind == CheckKind::kInserted) return TriggerEvent::kInsert;
  return kind == CheckKind::kUpdated ? TriggerEvent::kUpdate : TriggerEvent::kDelete;
}

}  // namespace

void Checker::Drain(CheckQueue& queue) {
  Arena keys;
  for (uint64_t i = 0; i < queue.size(); ++i) {
    keys.Reset();
    const PendingCheck check = queue.Read(i, keys);
    if (const Trigger* trigger = TriggerOf(session_, check)) {
      if (trigger->deferrable &&
          session_.deferred_checks().IsDeferred(trigger->oid, trigger->initially_deferred)) {
        session_.RequireUnrestricted("fire deferred trigger");
        session_.deferred_checks().Add(trigger->table, check);
      } else if (trigger->per_row ||
                 queue.statement_triggers().IsLast({trigger->oid, EventOf(check.kind)}, i)) {
        Fire(*trigger, check, &queue);
      }
      continue;
    }
    const auto* constraint = session_.catalog().Find<Constraint>(check.constraint);
    if (constraint == nullptr) continue;
    if (CanWait(*constraint, check.kind) &&
        session_.deferred_checks().IsDeferred(constraint->oid, constraint->initially_deferred)) {
      session_.deferred_checks().Add(
          check.keys.empty() ? constraint->table : constraint->referenced_table, check);
    } else {
      Run(*constraint, check, &queue);
    }
  }
}

void Checker::Fire(const Trigger& trigger, const PendingCheck& check, CheckQueue* queue) {
  YieldPoint();
  arena_.Reset();
  const ArenaScope scope(session_.context(), arena_);
  const TriggerEvent event = EventOf(check.kind);
  last_parent_constraint_ = 0;
  TriggerCall call{trigger, event, check.keys[0], check.keys[1], check.row};
  if (queue != nullptr && trigger.has_transition_tables())
    call.transitions =
        queue->statement_triggers().TablesToRead(trigger, event, session_.spill_space());
  session_.routines().FireTrigger(call);
}

void Checker::RunDeferred(const PendingCheck& check) {
  if (const Trigger* trigger = TriggerOf(session_, check)) return Fire(*trigger, check, nullptr);
  const auto* constraint = session_.catalog().Find<Constraint>(check.constraint);
  if (constraint != nullptr) Run(*constraint, check, nullptr);
}

void Checker::Run(const Constraint& constraint, const PendingCheck& check, CheckQueue* cascades) {
  YieldPoint();
  arena_.Reset();
  const ArenaScope scope(session_.context(), arena_);
  if (check.kind == CheckKind::kChildWritten) {
    CheckChild(constraint, check.row);
  } else if (check.kind == CheckKind::kMaybeDuplicate) {
    CheckUnique(constraint, check.row);
  } else {
    last_parent_constraint_ = 0;
    CheckParent(constraint, check, cascades);
  }
}

std::span<const Value> Checker::FetchOwnRow(const Table& table, RowId row) {
  Transaction& transaction = session_.transaction();
  const std::span<Value> values = arena_.NewArray<Value>(table.columns.size());
  const bool found = FetchRow(transaction, transaction.BeginCommandAtLatest(),
                              TableRefOf(table, arena_), row, {values}, arena_);
  return found ? values : std::span<Value>();
}

void Checker::CheckChild(const Constraint& foreign_key, RowId row) {
  const std::span<const Value> values =
      FetchOwnRow(session_.catalog().Get<Table>(foreign_key.table), row);
  if (values.empty()) return;
  const std::span<Value> key = arena_.NewArray<Value>(foreign_key.columns.size());
  for (size_t i = 0; i < key.size(); ++i) key[i] = values[foreign_key.columns[i]];

  if (const auto nulls = std::ranges::count_if(key, &Value::is_null); nulls > 0) {
    if (foreign_key.match_full && nulls < std::ssize(key)) {
      throw MissingParent(session_, foreign_key, key);
    }
    return;
  }
  const std::string_view packed_key = packed::WriteRow(key, packing_);
  if (last_parent_constraint_ == foreign_key.oid && last_parent_key_ == packed_key) return;
  if (!RunStep(foreign_key, ForeignKeyStep::kFindParent, key)) {
    throw MissingParent(session_, foreign_key, key);
  }
  last_parent_constraint_ = foreign_key.oid;
  last_parent_key_ = packed_key;
}

void Checker::CheckParent(const Constraint& foreign_key, const PendingCheck& check,
                          CheckQueue* cascades) {
  using enum ForeignKeyStep;
  const bool deleted = check.kind == CheckKind::kParentDeleted;
  const std::span<const Value> old_key = check.keys.first(foreign_key.columns.size());
  switch (ActionOf(foreign_key, check.kind)) {
    case ReferentialAction::kCascade:
      TakeAction(foreign_key, deleted ? kCascadeDelete : kCascadeUpdate, check.keys, cascades);
      break;
    case ReferentialAction::kSetNull:
      TakeAction(foreign_key, deleted ? kSetNullOnDelete : kSetNullOnUpdate, old_key, cascades);
      break;
    case ReferentialAction::kSetDefault:
      TakeAction(foreign_key, deleted ? kSetDefaultOnDelete : kSetDefaultOnUpdate, old_key,
                 cascades);
      [[fallthrough]];  // The default may be the very key that has gone.
    case ReferentialAction::kNoAction:
      if (!IsKeyTakenAgain(foreign_key, old_key)) RequireNoChild(foreign_key, old_key);
      break;
    case ReferentialAction::kRestrict:
      RequireNoChild(foreign_key, old_key);
      break;
  }
}

// Whoever changed the parent may have no rights on the children, and has not chosen to run their
// defaults, checks and BEFORE triggers. AFTER triggers are only queued here, and fire as that role.
void Checker::TakeAction(const Constraint& foreign_key, ForeignKeyStep step,
                         std::span<const Value> key, CheckQueue* cascades) {
  const auto& children = session_.catalog().Get<Table>(foreign_key.table);
  const bool may_read = (session_.access().Held(children) & privilege::kSelect) != 0;
  const ActingAs owner(session_, children.owner);
  const auto deeper = session_.EnterAction();
  try {
    RunStep(foreign_key, step, key, cascades);
  } catch (Error& error) {
    // A broken constraint's detail shows what the owner may read.
    Diagnostic& diagnostic = error.diagnostic();
    if (!may_read && diagnostic.sqlstate.starts_with("23") && !diagnostic.table.empty())
      diagnostic.detail.clear();
    throw;
  }
}

void Checker::RequireNoChild(const Constraint& foreign_key, std::span<const Value> key) {
  if (RunStep(foreign_key, ForeignKeyStep::kFindChild, key)) {
    throw RemainingChild(session_, foreign_key, key);
  }
}

// Only this transaction can have put the key back, since it still holds it.
bool Checker::IsKeyTakenAgain(const Constraint& foreign_key, std::span<const Value> key) {
  const auto& index = session_.catalog().Get<Index>(foreign_key.index);
  const auto& parent = session_.catalog().Get<Table>(foreign_key.referenced_table);
  if (parent.is_partitioned()) return RunStep(foreign_key, ForeignKeyStep::kFindKeyAgain, key);
  const std::vector<int>& columns = foreign_key.referenced_columns;
  std::string& encoded = session_.EmptyKeyBuffer();
  for (const KeyColumn& part : index.keys) {
    part.AppendTo(encoded, key[std::ranges::find(columns, part.column) - columns.begin()]);
  }
  return FindDuplicate(session_.transaction(), parent.file, {index.file, encoded}) != RowId::kNone;
}

void Checker::CheckUnique(const Constraint& constraint, RowId row) {
  const auto& table = session_.catalog().Get<Table>(constraint.table);
  const auto& index = session_.catalog().Get<Index>(constraint.index);
  const std::span<const Value> values = FetchOwnRow(table, row);
  if (values.empty()) return;
  if (std::exchange(key_maker_index_, index.oid) != index.oid) {
    key_maker_ = std::make_unique<IndexKeyMaker>(session_, table, index);
  }
  if (key_maker_->Compute(values) && key_maker_->must_be_unique() &&
      FindDuplicate(session_.transaction(), table.file, {index.file, key_maker_->key()}, row) !=
          RowId::kNone) {
    throw UniqueViolation(session_, table, index, key_maker_->Describe());
  }
}

bool Checker::RunStep(const Constraint& foreign_key, ForeignKeyStep step,
                      std::span<const Value> key, CheckQueue* cascades) {
  const std::shared_ptr<const Plan> kept = session_.foreign_key_plans().Prepare(foreign_key, step);
  const Plan& plan = *kept;
  Transaction& transaction = session_.transaction();
  // A parent must be visible to the transaction, but a child counts even if it is not.
  const Snapshot own = transaction.BeginCommand();
  const bool looks_further = step != ForeignKeyStep::kFindParent &&
                             transaction.options().isolation != Isolation::kReadCommitted;
  const Snapshot reading =
      looks_further ? transaction.BeginCommandAtLatest().At(own.command()) : own;

  const ArenaScope scope(session_.context());
  const StatementContext::Running running(session_, &plan, &reading);
  PlanFrame& frame = *arena_.New<PlanFrame>(session_, plan, key, reading, arena_);
  frame.write_snapshot = &own;
  frame.checks = cascades;
  Operator& root = StartPlan(frame);
  const bool found = root.Next();
  while (plan.modify != nullptr && root.Next()) {
  }
  return found;
}

}  // namespace throngdb::inline executor_layer
