// INSERT, UPDATE, DELETE and MERGE.

#include <algorithm>

#include "executor/constraints/violations.h"
#include "executor/index_keys.h"
#include "executor/operators/builders.h"
#include "executor/write/insert_batch.h"
#include "executor/write/recheck.h"
#include "executor/write/row_writer.h"
#include "table/cursor.h"

namespace throngdb {
namespace {

class Modify : public Operator {
 public:
  Modify(PlanFrame& frame, const ModifyNode& node)
      : Operator(frame, node),
        modify_(node),
        input_(BuildInput()),
        writer_(frame, node.writer),
        recheck_(frame, node.recheck) {}

 protected:
  // For the input's current row. False if nothing was written.
  virtual bool Write() = 0;
  virtual void EndWrites() {}

  const ModifyNode& modify() const { return modify_; }
  RowWriter& writer() { return writer_; }

  void MakeInsertedRow(const WriteAction& action) {
    std::ranges::fill(writer_.new_row(), Value::Null());
    writer_.CompleteNewRow(action.assignments, scratch());
  }

  void Insert(const WriteAction& action) {
    MakeInsertedRow(action);
    writer_.Insert(writer_.NewKeys(scratch()), scratch());
  }

  // Updates or deletes the old row.
  WriteStatus Replace(const WriteAction& action, RowId row, Basis basis) {
    if (action.kind == WriteKind::kDelete) return writer_.Delete(row, basis, scratch());
    std::ranges::copy(writer_.old_row(), writer_.new_row().begin());
    writer_.CompleteNewRow(action.assignments, scratch());
    return writer_.Update(row, basis, scratch());
  }

  // After kUpdated or kDeleted: whether the row is still there and still qualifies. If so, it is
  // locked, and its newest version is the old row.
  bool FollowChange(const WriteAction& action, WriteStatus status) {
    if (!frame().rechecks()) {
      throw ConcurrentChange(status == WriteStatus::kDeleted ? "delete" : "update");
    }
    if (status == WriteStatus::kDeleted) return false;
    const RowLockMode mode =
        action.kind == WriteKind::kDelete ? RowLockMode::kUpdate : RowLockMode::kNoKeyUpdate;
    status = recheck_.Lock(modify_.writer.old_row, writer_.table_ref(), mode);
    return (status == WriteStatus::kUpdated || status == WriteStatus::kDone) && recheck_.Passes();
  }

 private:
  void Restart() final { input_.Start(); }

  bool Produce() final {
    for (recheck_.Undo(); input_.Next(); recheck_.Undo()) {
      scratch().Reset();
      if (!Write()) continue;
      if (&modify_ == frame().plan.modify) ++frame().rows_written;
      return true;
    }
    EndWrites();
    return false;
  }

  const ModifyNode& modify_;
  Operator& input_;
  RowWriter writer_;
  Recheck recheck_;
};

class PlainInsert final : public Modify {
 public:
  using Modify::Modify;

 private:
  // Short inserts save setting up a batch, and fail at the very row that is at fault.
  static constexpr uint64_t kUnbatchedRows = 32;

  bool Write() override {
    const WriteAction& action = modify().actions.front();
    if (++rows_ <= kUnbatchedRows || ReturnsSystemColumns()) {
      Insert(action);
      return true;
    }
    if (batch_ == nullptr) batch_ = frame().arena.New<InsertBatch>(writer());
    if (batch_->is_full()) batch_->Flush();
    MakeInsertedRow(action);
    batch_->Add();
    return true;
  }

  void EndWrites() override {
    if (batch_ != nullptr) batch_->Flush();
  }

  bool ReturnsSystemColumns() const {
    const TableRow& row = modify().writer.new_row;
    return row.row_id != kNoSlot || row.xmin != kNoSlot || row.xmax != kNoSlot;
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
    const RowId row = frame().IdOf(modify().writer.old_row);
    const WriteStatus status = Replace(action, row, Basis::kSnapshot);
    if (status == WriteStatus::kDone) return true;
    return status != WriteStatus::kSelfModified && FollowChange(action, status) &&
           Replace(action, row, Basis::kLocked) == WriteStatus::kDone;
  }
};

// ON CONFLICT. It waits only while it holds no key of its own, so two of them cannot deadlock over
// one row; whoever loses a race looks again.
class Upsert final : public Modify {
 public:
  Upsert(PlanFrame& frame, const ModifyNode& node)
      : Modify(frame, node), clause_(*node.on_conflict) {}

 private:
  struct Conflict {
    RowId row = RowId::kNone;
    const IndexKey* key = nullptr;
  };

  bool Write() override {
    MakeInsertedRow(modify().actions.front());
    const std::span<const IndexKey> keys = writer().NewKeys(scratch(), clause_.arbiters);
    for (;; YieldPoint()) {
      const Conflict conflict = FindConflict(keys);
      if (conflict.row == RowId::kNone) {
        if (writer().Insert(keys, scratch())) return true;
      } else if (clause_.action.kind == WriteKind::kNothing) {
        if (!frame().rechecks()) RequireVisible(conflict.row);
        return false;
      } else if (LockAsOldRow(conflict)) {
        return UpdateInstead(conflict.row);
      }
    }
  }

  Conflict FindConflict(std::span<const IndexKey> keys) {
    for (const IndexKey& key : keys) {
      if (key.uniqueness != Uniqueness::kArbiter) continue;
      const RowId row =
          FindDuplicate(frame().transaction, writer().table().file, key.index, key.key);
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
                writer().LockModeFor(clause_.action.assignments),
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
    return loaded && OldRowHas(*conflict.key);
  }

  bool OldRowHas(const IndexKey& key) {
    const auto index =
        std::ranges::find_if(modify().writer.old_indexes,
                             [&](const IndexKeys& each) { return each.index->file == key.index; });
    const IndexEntry entry(frame(), *index, scratch());
    return entry.exists() && entry.Key() == key.key;
  }

  bool UpdateInstead(RowId row) {
    const TableWriter& rows = modify().writer;
    std::ranges::copy(writer().new_row(), frame().slots.begin() + clause_.excluded);
    frame().SetId(rows.old_row, row);
    if (!Holds(frame(), clause_.action.condition, scratch()) ||
        Replace(clause_.action, row, Basis::kLocked) != WriteStatus::kDone) {
      return false;
    }
    // Clients tell an update from an insert by this.
    frame().SetIfRead(rows.new_row.xmax,
                      Value::Int(static_cast<uint32_t>(frame().transaction.xid())));
    return true;
  }

  const OnConflict& clause_;
};

class Merge final : public Modify {
 public:
  using Modify::Modify;

 private:
  bool Write() override {
    const TableRow& target = modify().writer.old_row;
    for (Basis basis = Basis::kSnapshot; !frame().slots[target.row_id].is_null();
         basis = Basis::kLocked) {
      const WriteAction* action = ChooseAction(/*matched=*/true);
      if (action == nullptr) return false;
      const WriteStatus status = Replace(*action, frame().IdOf(target), basis);
      if (status == WriteStatus::kDone) return true;
      if (status == WriteStatus::kSelfModified) {
        throw Error(sqlstate::kCardinalityViolation,
                    "MERGE command cannot affect row a second time")
            .Hint("Ensure that not more than one source row matches any one target row.");
      }
      if (!FollowChange(*action, status)) break;
    }
    const WriteAction* action = ChooseAction(/*matched=*/false);
    if (action != nullptr) Insert(*action);
    return action != nullptr;
  }

  // Null if there is nothing to do.
  const WriteAction* ChooseAction(bool matched) {
    for (const WriteAction& action : modify().actions) {
      if (action.matched == matched && Holds(frame(), action.condition, scratch())) {
        return action.kind == WriteKind::kNothing ? nullptr : &action;
      }
    }
    return nullptr;
  }
};

}  // namespace

Operator* BuildModify(PlanFrame& frame, const ModifyNode& node) {
  if (node.merge) return frame.arena.New<Merge>(frame, node);
  if (node.on_conflict != nullptr) return frame.arena.New<Upsert>(frame, node);
  if (node.actions.front().kind == WriteKind::kInsert)
    return frame.arena.New<PlainInsert>(frame, node);
  return frame.arena.New<UpdateOrDelete>(frame, node);
}

}  // namespace throngdb
