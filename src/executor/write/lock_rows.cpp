// FOR UPDATE and its kin.

#include "executor/constraints/violations.h"
#include "executor/operators/builders.h"
#include "executor/row_evaluator.h"
#include "executor/write/recheck.h"

namespace throngdb::inline executor_layer {
namespace {

RowLockMode ModeOf(RowLockStrength strength) {
  switch (strength) {
    case RowLockStrength::kKeyShare:
      return RowLockMode::kKeyShare;
    case RowLockStrength::kShare:
      return RowLockMode::kShare;
    case RowLockStrength::kNoKeyUpdate:
      return RowLockMode::kNoKeyUpdate;
    case RowLockStrength::kUpdate:
      break;
  }
  return RowLockMode::kUpdate;
}

class LockRows final : public Operator {
 public:
  LockRows(PlanFrame& frame, const LockRowsNode& node)
      : Operator(frame, node),
        targets_(node.targets),
        tables_(frame.arena.NewArray<StoredTable*>(targets_.size())),
        input_(BuildInput()),
        recheck_(frame, node.recheck) {}

 private:
  void Restart() override {
    recheck_.Forget();
    input_.Start();
  }

  bool Produce() override {
    for (recheck_.Undo(); input_.Next(); recheck_.Undo()) {
      if (LockAll()) return true;
    }
    return false;
  }

  // False if the row is to be skipped.
  bool LockAll() {
    bool changed = false;
    for (size_t i = 0; i < targets_.size(); ++i) {
      const LockRowsNode::Target& target = targets_[i];
      if (frame().slots[target.row.row_id].is_null()) continue;
      const WriteStatus status = recheck_.Lock(target.row, TableOf(i), ModeOf(target.strength),
                                               target.wait == RowLockWait::kWait);
      if (status == WriteStatus::kDone) continue;
      ThrowIfFatal(target, status);
      if (status != WriteStatus::kUpdated) return false;
      changed = true;
    }
    return !changed || recheck_.Passes();
  }

  const StoredTable& TableOf(size_t target) {
    const TableRow& row = targets_[target].row;
    const Oid oid = row.partition != kNoSlot
                        ? static_cast<Oid>(frame().slots[row.partition].AsInt())
                        : row.table->oid;
    StoredTable*& known = tables_[target];
    if (known != nullptr && known->table().oid == oid) return *known;
    if (row.partition == kNoSlot)
      return *(known = frame().arena.New<StoredTable>(*row.table, *row.table, frame().arena));
    StoredTable*& opened = partitions_[{target, oid}];
    if (opened == nullptr)
      opened = frame().arena.New<StoredTable>(
          *row.table, OpenPartition(frame(), oid, TableLockMode::kRowShare), frame().arena);
    return *(known = opened);
  }

  void ThrowIfFatal(const LockRowsNode::Target& target, WriteStatus status) const {
    if (status == WriteStatus::kWouldBlock && target.wait == RowLockWait::kError) {
      throw Error(sqlstate::kLockNotAvailable, "could not obtain lock on row in relation \"{}\"",
                  target.row.table->name);
    }
    if ((status == WriteStatus::kUpdated || status == WriteStatus::kDeleted) &&
        !frame().rechecks()) {
      throw ConcurrentChange("update");
    }
  }

  std::span<const LockRowsNode::Target> targets_;
  std::span<StoredTable*> tables_;  // Of each target's latest row.
  std::map<std::pair<size_t, Oid>, StoredTable*> partitions_;
  Operator& input_;
  Recheck recheck_;
};

}  // namespace

Operator* BuildLockRows(PlanFrame& frame, const LockRowsNode& node) {
  return frame.arena.New<LockRows>(frame, node);
}

}  // namespace throngdb::inline executor_layer
