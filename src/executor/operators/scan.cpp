// Reads stored tables, whole or through indexes.
#include <algorithm>
#include <utility>
#include <vector>

#include "catalog/catalog_session.h"
#include "compiler/compiler.h"
#include "executor/expression/evaluate.h"
#include "executor/operators/builders.h"
#include "executor/operators/table_reader.h"
#include "planner/pruning.h"
#include "table/cursor.h"

namespace throngdb::inline executor_layer {
namespace {

class SequentialScan final : public Operator {
 public:
  SequentialScan(PlanFrame& frame, const ScanNode& node)
      : Operator(frame, node),
        row_(node.row),
        table_(*node.row.table, *node.row.table, frame.arena),
        scan_(frame.transaction, frame.snapshot, table_.ref(),
              RowLanding(frame, node, table_, frame.arena).target(), frame.arena,
              PageOrderFor(frame.plan, table_.table())) {}

 private:
  void Restart() override { scan_.Rewind(); }

  bool Produce() override {
    if (!scan_.Next()) return false;
    frame().SetId(row_, scan_.row());
    return true;
  }

  const TableRow& row_;
  StoredTable table_;
  HeapScan scan_;
};

class RowIdScan final : public Operator {
 public:
  RowIdScan(PlanFrame& frame, const ScanNode& node)
      : Operator(frame, node),
        scan_(node),
        table_(*node.row.table, *node.row.table, frame.arena),
        target_(RowLanding(frame, node, table_, frame.arena).target()) {}

 private:
  void Restart() override { fetched_ = false; }
  bool Produce() override {
    if (std::exchange(fetched_, true)) return false;
    const Value id = Evaluate(frame(), *scan_.row_id, scratch());
    const RowId row = RowAt(id);
    frame().SetId(scan_.row, row);
    return !id.is_null() &&
           FetchRow(frame().transaction, frame().snapshot, table_.ref(), row, target_, scratch());
  }

  const ScanNode& scan_;
  StoredTable table_;
  RowTarget target_;
  bool fetched_ = false;
};

class ProbingScan final : public Operator {
 public:
  ProbingScan(PlanFrame& frame, const ScanNode& node)
      : Operator(frame, node),
        reader_(frame, node, ScannedTable(frame.plan, node, *node.row.table), frame.arena) {}

 private:
  void Restart() override { reader_.Start(); }
  bool Produce() override { return reader_.Next(scratch()); }

  TableReader reader_;
};

// It prunes at each start, and locks only the partitions that it reads. So it goes by the session's
// catalog, which may be newer than the plan's.
class PartitionScan final : public Operator {
 public:
  PartitionScan(PlanFrame& frame, const ScanNode& node)
      : Operator(frame, node),
        scan_(node),
        reader_arena_({frame.arena.Allocate(kReaderBytes), kReaderBytes}) {}

 private:
  static constexpr size_t kReaderBytes = 2048;

  void Restart() override {
    reading_ = false;
    pending_.clear();
    frame().session.catalog_session().Refresh();
    if (!scan_.only) Expand(NewestTable(frame(), scan_.row.table->oid));
  }

  bool Produce() override {
    while (!reading_ || !reader_->Next(scratch())) {
      reading_ = false;
      if (pending_.empty()) return false;
      YieldPoint();
      const ScannedTable partition = OpenForScan(frame(), scan_, pending_.back());
      pending_.pop_back();
      partition.file == FileId::kNone ? Expand(*partition.table) : Open(partition);
    }
    frame().SetIfRead(scan_.row.partition, Value::Int(open_partition_));
    return true;
  }

  void Expand(const Table& table) {
    std::vector<Oid> selected;
    SelectPartitions(
        frame().plan, scan_, frame().session.catalog(), table,
        [&](const Expr& expr) { return std::optional(Evaluate(frame(), expr, scratch())); },
        selected);
    std::ranges::reverse(selected);
    if (pending_.empty()) return pending_.swap(selected);
    pending_.insert(pending_.end(), selected.begin(), selected.end());
  }

  void Open(const ScannedTable& partition) {
    if (reader_ == nullptr || &reader_->table() != partition.table) {
      reader_ = nullptr;
      reader_arena_.Reset();
      reader_ = reader_arena_.New<TableReader>(frame(), scan_, partition, reader_arena_);
    }
    reader_->Start();
    open_partition_ = partition.oid;
    reading_ = true;
    if (!frame().measurements.empty()) ++frame().measurements[scan_.id].partitions;
  }

  const ScanNode& scan_;
  std::vector<Oid> pending_;  // The next is the last.
  Arena reader_arena_;
  TableReader* reader_ = nullptr;
  Oid open_partition_ = 0;
  bool reading_ = false;
};

}  // namespace

Operator* BuildScan(PlanFrame& frame, const ScanNode& node) {
  const Table& table = *node.row.table;
  if (table.is_partitioned()) return frame.arena.New<PartitionScan>(frame, node);
  if (!table.is_populated) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "materialized view \"{}\" has not been populated", table.name)
        .Hint("Use the REFRESH MATERIALIZED VIEW command.");
  }
  if (node.row_id != nullptr) return frame.arena.New<RowIdScan>(frame, node);
  if (node.probes.empty()) return frame.arena.New<SequentialScan>(frame, node);
  return frame.arena.New<ProbingScan>(frame, node);
}

}  // namespace throngdb::inline executor_layer
