// INSERT, UPDATE, DELETE and MERGE.

#include <algorithm>
#include <ranges>
#include <utility>

#include "executor/constraints/violations.h"
#include "executor/index_keys.h"
#include "executor/operators/builders.h"
#include "executor/write/insert_batch.h"
#include "executor/write/recheck.h"
#include "executor/write/row_changer.h"
#include "executor/write/row_writer.h"
#include "table/cursor.h"

namespace throngdb::inline executor_layer {
namespace {

class Modify : public Operator {
 public:
  Modify(PlanFrame& frame, const ModifyNode& node)
      : Operator(frame, node),
        modify_(node),
        input_(BuildInput()),
        changer_(frame, node.writer),
        recheck_(frame, node.recheck),
        performed_(node.actions.front().kind) {}

 protected:
  // For the input's current row. False if nothing was written.
  virtual bool Write() = 0;
  virtual void EndWrites() {}

  const ModifyNode& modify() const { return modify_; }
  RowChanger& changer() { return changer_; }
  // For a statement that has several kinds of action: the one that Write has run.
  void NotePerformed(WriteKind kind) { performed_ = kind; }
  // Has Write called once more for the current row.
  void Repeat() { repeats_ = true; }

  void MakeInsertedRow(const WriteAction& action) {
    std::ranges::fill(changer_.new_row(), Value::Null());
    Assign(frame(), action.assignments, scratch());
  }

  // After kUpdated or kDeleted: whether the row is still there. If so, it is locked, and its
  // newest version is the old row.
  bool LockNewest(const WriteAction& action, WriteStatus status) {
    if (!frame().rechecks())
      throw ConcurrentChange(status == WriteStatus::kDeleted ? "delete" : "update");
    if (status == WriteStatus::kDeleted) return false;
    const RowLockMode mode =
        action.kind == WriteKind::kDelete ? RowLockMode::kUpdate : RowLockMode::kNoKeyUpdate;
    status = recheck_.Lock(modify_.writer.old_row, changer_.WriterOfOldRow().stored(), mode);
    return status == WriteStatus::kUpdated || status == WriteStatus::kDone;
  }
  bool StillQualifies() { return recheck_.Passes(); }

 private:
  // One for each event that the statement may cause, in the order of the BEFORE triggers.
  std::vector<Change> Changes() const {
    std::vector<Change> changes;
    for (const WriteKind kind : {WriteKind::kInsert, WriteKind::kUpdate, WriteKind::kDelete}) {
      const auto action = std::ranges::find(modify_.actions, kind, &WriteAction::kind);
      if (action != modify_.actions.end()) changes.push_back(changer_.ChangeOf(*action));
    }
    if (modify_.on_conflict != nullptr && modify_.on_conflict->action.kind == WriteKind::kUpdate) {
      changes.push_back(changer_.ChangeOf(modify_.on_conflict->action));
    }
    return changes;
  }

  void Restart() final {
    if (!changer_.triggers().empty()) {
      for (const Change& change : Changes())
        changer_.triggers().Fire(TriggerTiming::kBefore, false, change, scratch());
    }
    input_.Start();
  }

  void ShowOutcome() {
    static constexpr std::string_view kActions[] = {"INSERT", "UPDATE", "DELETE"};
    const auto unless = [&](WriteKind kind) {
      return performed_ == kind ? Value::Null() : Value::Bool(true);
    };
    frame().SetIfRead(modify_.outcome.has_old_row, unless(WriteKind::kInsert));
    frame().SetIfRead(modify_.outcome.has_new_row, unless(WriteKind::kDelete));
    frame().SetIfRead(modify_.outcome.action,
                      Value::Bytes(kActions[static_cast<size_t>(performed_)]));
  }

  bool Advance() {
    if (std::exchange(repeats_, false)) return true;
    recheck_.Undo();
    return input_.Next();
  }

  bool Produce() final {
    while (Advance()) {
      scratch().Reset();
      if (!Write()) continue;
      if (modify_.outcome.is_read()) ShowOutcome();
      if (&modify_ == frame().plan.modify) ++frame().rows_written;
      return true;
    }
    EndWrites();
    if (changer_.triggers().empty()) return false;
    const std::vector<Change> changes = Changes();
    for (const Change& change : changes | std::views::reverse)
      changer_.triggers().QueueAfter(false, change, scratch());
    return false;
  }

  const ModifyNode& modify_;
  Operator& input_;
  RowChanger changer_;
  Recheck recheck_;
  WriteKind performed_;
  bool repeats_ = false;
};

class PlainInsert final : public Modify {
 public:
  using Modify::Modify;

 private:
  // Short inserts save setting up a batch, and fail at the very row that is at fault.
  static constexpr uint64_t kUnbatchedRows = 32;

  bool Write() override {
    MakeInsertedRow(modify().actions.front());
    RowWriter* writer = changer().PrepareInsert(scratch());
    if (writer == nullptr) return false;
    if (++rows_ <= kUnbatchedRows || !changer().MayBatch(*writer)) {
      EndWrites();
      return changer().FinishInsert(*writer, writer->NewKeys(scratch()), scratch());
    }
    if (batch_ == nullptr) batch_ = frame().arena.New<InsertBatch>();
    if (!batch_->HasRoomFor(*writer)) batch_->Flush();
    batch_->Add(*writer);
    changer().ShowNewRow(*writer);
    return true;
  }

  void EndWrites() override {
    if (batch_ != nullptr) batch_->Flush();
  }

  uint64_t rows_ = 0;
  InsertBatch* batch_ = nullptr;
};

class UpdateOrDelete final : public Modify {
 public:
  using Modify::Modify;

 private:
  bool Write() override {
    const WriteAction& action = modify().actions.front();
    const std::optional<WriteStatus> status =
        changer().Replace(action, Basis::kSnapshot, scratch());
    if (status == WriteStatus::kDone) return true;
    return status && status != WriteStatus::kSelfModified && LockNewest(action, *status) &&
           StillQualifies() &&
           changer().Replace(action, Basis::kLocked, scratch()) == WriteStatus::kDone;
  }
};

// ON CONFLICT. It waits only while it holds no key of its own, so two of them cannot deadlock over
// one row; whoever loses a race looks again.
class Upsert final : public Modify {
 public:
  Upsert(PlanFrame& frame, const ModifyNode& node)
      : Modify(frame, node), clause_(*node.on_conflict) {
    RefuseWriterColumns(node.writer.old_row);
  }

 private:
  struct Conflict {
    RowId row = RowId::kNone;
    const IndexKey* key = nullptr;
  };

  RowWriter& writer() { return *writer_; }

  bool Write() override {
    MakeInsertedRow(modify().actions.front());
    NotePerformed(WriteKind::kInsert);
    writer_ = changer().PrepareInsert(scratch());
    if (writer_ == nullptr) return false;
    const std::span<const IndexKey> keys = writer().NewKeys(scratch(), Arbiters());
    for (;; YieldPoint()) {
      const Conflict conflict = FindConflict(keys);
      if (conflict.row == RowId::kNone) {
        if (changer().FinishInsert(writer(), keys, scratch())) return true;
      } else if (clause_.action.kind == WriteKind::kNothing) {
        if (!frame().rechecks()) RequireVisible(conflict.row);
        return false;
      } else if (LockAsOldRow(conflict)) {
        return UpdateInstead(conflict.row);
      }
    }
  }

  std::span<const Index* const> Arbiters() {
    if (!modify().writer.new_row.table->is_partitioned()) return clause_.arbiters;
    const std::span<const Index*> own =
        scratch().NewArray<const Index*>(writer().table().indexes.size());
    size_t count = 0;
    for (const auto& index : writer().table().indexes) {
      const Index* level = index.get();
      while (level != nullptr && std::ranges::count(clause_.arbiters, level->oid, &Index::oid) == 0)
        level = frame().session.catalog().Find<Index>(level->parent);
      if (level != nullptr || !clause_.has_target) own[count++] = index.get();
    }
    return own.first(count);
  }

  Conflict FindConflict(std::span<const IndexKey> keys) {
    for (const IndexKey& key : keys) {
      if (key.uniqueness != Uniqueness::kArbiter) continue;
      const RowId row = FindDuplicate(frame().transaction, writer().table().file, key);
      if (row != RowId::kNone) return {row, &key};
    }
    return {};
  }

  // Above READ COMMITTED, a row version that the snapshot does not see may decide nothing.
  void RequireVisible(RowId row) {
    Transaction& transaction = frame().transaction;
    const Snapshot latest = transaction.BeginCommandAtLatest();
    const std::span<Value> newest = scratch().NewArray<Value>(writer().new_row().size());
    const std::span<Value> seen = scratch().NewArray<Value>(newest.size());
    const TableRef& table = writer().table_ref();
    if (!FetchRow(transaction, frame().snapshot.At(latest.command()), table, row, {seen},
                  scratch()) ||
        !FetchRow(transaction, latest, table, row, {newest}, scratch()) ||
        !std::ranges::equal(seen, newest, &Value::Identical)) {
      throw ConcurrentChange("update");
    }
  }

  // False if the row has lost the key meanwhile.
  bool LockAsOldRow(const Conflict& conflict) {
    const RowTarget old_row{writer().old_row()};
    const WriteStatus status =
        LockRow(frame().transaction, frame().snapshot, writer().table_ref(), conflict.row,
                writer().LockModeFor(changer().ChangeOf(clause_.action)),
                /*wait=*/true, old_row, scratch());
    if (status == WriteStatus::kSelfModified) {
      throw Error(sqlstate::kCardinalityViolation,
                  "ON CONFLICT DO UPDATE command cannot affect row a second time")
          .Hint(
              "Ensure that no rows proposed for insertion within the same command have duplicate "
              "constrained values.");
    }
    if (status != WriteStatus::kDone && !frame().rechecks()) {
      throw ConcurrentChange(status == WriteStatus::kDeleted ? "delete" : "update");
    }
    const bool loaded = status == WriteStatus::kDone
                            ? FetchRow(frame().transaction, frame().snapshot, writer().table_ref(),
                                       conflict.row, old_row, scratch())
                            : status == WriteStatus::kUpdated;
    return loaded && writer().OldRowHas(*conflict.key, scratch());
  }

  bool UpdateInstead(RowId row) {
    changer().ShowNewRow(writer());
    std::ranges::copy(changer().new_row(), frame().slots.begin() + clause_.excluded);
    changer().ShowOldRow(writer(), row);
    if (!Holds(frame(), clause_.action.condition, scratch()) ||
        changer().Replace(clause_.action, Basis::kLocked, scratch(), /*may_move=*/false) !=
            WriteStatus::kDone) {
      return false;
    }
    NotePerformed(WriteKind::kUpdate);
    // Clients tell an update from an insert by this.
    frame().ShowWriter(modify().writer.new_row.xmax);
    return true;
  }

  const OnConflict& clause_;
  RowWriter* writer_ = nullptr;  // Of the current row.
};

// A concurrent update may part a row of the target from its row of the source. Each of the two then
// gets the action for a row without a match, the target's first.
class Merge final : public Modify {
 public:
  using Modify::Modify;

 private:
  bool Write() override {
    if (std::exchange(owes_insert_, false) || !Has(modify().sides.has_target)) return Insert();
    const bool wrote = Replace();
    if (owes_insert_) Repeat();
    return wrote;
  }

  bool Has(const Expr* side) { return Holds(frame(), side, scratch()); }

  bool Insert() {
    const WriteAction* action = ChooseAction(MergeMatch::kOnlySource);
    if (action == nullptr) return false;
    MakeInsertedRow(*action);
    return changer().Insert(scratch());
  }

  bool Replace() {
    MergeMatch match = Has(modify().sides.has_source) ? MergeMatch::kBoth : MergeMatch::kOnlyTarget;
    for (Basis basis = Basis::kSnapshot;; basis = Basis::kLocked) {
      const WriteAction* action = ChooseAction(match);
      if (action == nullptr) return false;
      const std::optional<WriteStatus> status = changer().Replace(*action, basis, scratch());
      if (!status) return false;
      if (status == WriteStatus::kDone) {
        if (action->kind == WriteKind::kDelete) ShowDeletedRow();
        return true;
      }
      if (status == WriteStatus::kSelfModified) {
        throw Error(sqlstate::kCardinalityViolation,
                    "MERGE command cannot affect row a second time")
            .Hint("Ensure that not more than one source row matches any one target row.");
      }
      const bool is_there = LockNewest(*action, *status);
      if (match == MergeMatch::kBoth &&
          !(is_there && StillQualifies() && Has(modify().sides.has_target))) {
        match = MergeMatch::kOnlyTarget;
        owes_insert_ = true;
      }
      if (!is_there) return false;
    }
  }

  void ShowDeletedRow() {
    const TableRow& deleted = modify().writer.old_row;
    const TableRow& shown = modify().writer.new_row;
    std::ranges::copy(frame().ColumnsOf(deleted), changer().new_row().begin());
    for (const auto column :
         {&TableRow::row_id, &TableRow::xmin, &TableRow::xmax, &TableRow::partition}) {
      if (shown.*column != kNoSlot) frame().slots[shown.*column] = frame().slots[deleted.*column];
    }
  }

  // Null if there is nothing to do.
  const WriteAction* ChooseAction(MergeMatch match) {
    for (const WriteAction& action : modify().actions) {
      if (action.match != match || !Holds(frame(), action.condition, scratch())) continue;
      NotePerformed(action.kind);
      return action.kind == WriteKind::kNothing ? nullptr : &action;
    }
    return nullptr;
  }

  bool owes_insert_ = false;  // The current row of the source has lost its match.
};

}  // namespace

Operator* BuildModify(PlanFrame& frame, const ModifyNode& node) {
  if (node.merge) return frame.arena.New<Merge>(frame, node);
  if (node.on_conflict != nullptr) return frame.arena.New<Upsert>(frame, node);
  if (node.actions.front().kind == WriteKind::kInsert)
    return frame.arena.New<PlainInsert>(frame, node);
  return frame.arena.New<UpdateOrDelete>(frame, node);
}

}  // namespace throngdb::inline executor_layer
