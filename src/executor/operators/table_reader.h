#pragma once

#include "executor/frame.h"
#include "executor/operators/scanned_table.h"
#include "executor/stored_table.h"
#include "table/cursor.h"

namespace throngdb::inline executor_layer {

class KeyTable;
class RowFinder;

// Whether a write succeeds can depend on the order in which its BEFORE triggers meet the rows,
// since they may change other rows. And RETURNING shows the order, with no ORDER BY to set it. Such
// scans follow PostgreSQL, where an update moves a row back.
PageOrder PageOrderFor(const Plan& plan, const Table& table);

// Where the rows of a stored table are read to, and how they get from there to a scan's slots.
class RowLanding {
 public:
  RowLanding(PlanFrame& frame, const ScanNode& node, const StoredTable& table, Arena& arena);

  RowTarget target() const { return target_; }
  // Call it after each read.
  void Land() const {
    if (table_.has_own_layout()) MoveToSlots();
  }

 private:
  void MoveToSlots() const;

  PlanFrame& frame_;
  const ScanNode& node_;
  const StoredTable& table_;
  RowTarget target_;
};

// Reads the rows of one stored table for a scan: by its probes if the table has their indexes, and
// otherwise all. It lives in `arena`.
class TableReader {
 public:
  TableReader(PlanFrame& frame, const ScanNode& node, const ScannedTable& table, Arena& arena);
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;

  void Start();
  bool Next(Arena& scratch);
  const Table& table() const { return table_.table(); }

 private:
  bool IsFirstSight(RowId id);

  PlanFrame& frame_;
  const ScanNode& node_;
  StoredTable table_;
  RowLanding landing_;
  RowArena probe_values_;
  std::span<RowFinder*> finders_;
  KeyTable* seen_ = nullptr;
  size_t current_ = 0;
};

}  // namespace throngdb::inline executor_layer
