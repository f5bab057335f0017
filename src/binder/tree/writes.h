// What a statement does to the rows of the table that it writes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "binder/tree/parts.h"

namespace throngdb::inline binder_layer {

// What it takes to write rows of one table. Every column of the old row is read.
struct TableWriter {
  struct Check {
    std::string_view name;
    Expr* condition = nullptr;
    // If it is a NOT NULL that no flag can serve: of a virtual column, or not yet valid.
    int not_null_column = -1;
  };
  struct BoundTrigger {
    const Trigger* trigger = nullptr;
    Expr* condition = nullptr;
  };
  // A foreign key to the table or to an ancestor, with the key's positions in this table.
  struct Reference {
    const Constraint* constraint = nullptr;
    std::vector<int> columns;
  };
  // The partition key of an ancestor, or of the table itself, over the new row.
  struct Level {
    Oid table = 0;
    std::vector<Expr*> key;
  };

  TableRow old_row;
  TableRow new_row;                    // Its system slots are set after the write.
  std::vector<Assignment> generated;   // Over the new row.
  std::vector<Check> checks;           // Over the new row, by name. NOT NULL is left to the table.
  std::vector<IndexKeys> old_indexes;  // One for each of the table's indexes, in its order.
  std::vector<IndexKeys> new_indexes;
  std::vector<BoundTrigger> triggers;
  std::vector<Reference> references;
  std::vector<Level> ancestors;  // The parent first.
  std::vector<Expr*> partition_key;
};

enum class WriteKind : uint8_t { kInsert, kUpdate, kDelete, kNothing };

// Which sides of MERGE's join a row has.
enum class MergeMatch : uint8_t { kBoth, kOnlySource, kOnlyTarget };

// An insert starts from a new row of nulls, and an update from a copy of the old row.
struct WriteAction {
  WriteKind kind = WriteKind::kNothing;
  std::vector<Assignment> assignments;  // Defaults included. Some may be to scratch slots.
  Expr* condition = nullptr;            // MERGE's AND, or the WHERE of DO UPDATE.
  MergeMatch match = MergeMatch::kBoth;
};

// For each row of MERGE's join, the first action that fits runs. One that deletes leaves a copy of
// the old row as the new one, for RETURNING.
struct MergeSides {
  Expr* has_target = nullptr;
  Expr* has_source = nullptr;  // A null pointer unless some action is for kOnlyTarget.
};

// Where RETURNING finds what became of a row. Each is kNoSlot unless something may read it.
struct WriteOutcome {
  Slot has_old_row = kNoSlot;  // True or null, as is the next.
  Slot has_new_row = kNoSlot;
  Slot action = kNoSlot;  // What merge_action() gives.

  bool is_read() const {
    return has_old_row != kNoSlot || has_new_row != kNoSlot || action != kNoSlot;
  }
};

// For DO UPDATE, copy the proposed row to the slots from `excluded`, load the conflicting row as
// the old row, and run the action.
struct OnConflict {
  std::vector<const Index*> arbiters;
  bool has_target = false;  // Otherwise every unique index of a partition is an arbiter too.
  Slot excluded = kNoSlot;
  WriteAction action;  // kNothing or kUpdate.
};

}  // namespace throngdb::inline binder_layer
