// The parts of a bound query that a plan takes over as they are.
#pragma once

#include <cstdint>
#include <vector>

#include "binder/tree/expr.h"
#include "catalog/table.h"

namespace throngdb::inline binder_layer {

struct Assignment {
  Slot slot = kNoSlot;
  Expr* value = nullptr;
};

// Compared by its expression's type and collation. For grouping and hashing only `value` counts.
struct SortKey {
  Expr* value = nullptr;
  bool descending = false;
  bool nulls_first = false;
};

// An index's key columns and predicate, over the slots of one row of its table.
struct IndexKeys {
  const Index* index = nullptr;
  std::vector<Expr*> keys;
  Expr* predicate = nullptr;
};

// Column i of the table, dropped ones counted, is in slot `first + i`.
struct TableRow {
  const Table* table = nullptr;
  Slot first = kNoSlot;
  // Each is kNoSlot unless something reads it. The row id is a word, and also serves as ctid.
  Slot row_id = kNoSlot;
  Slot xmin = kNoSlot;
  Slot xmax = kNoSlot;
  Slot partition = kNoSlot;  // Of a partitioned table: the oid of the row's own table.
};

// A call that may return a set, or any other expression, which gives one row.
struct CallSource {
  Expr* call = nullptr;
  std::vector<Slot> columns;
  bool expand = false;  // The results are composites, whose fields go to the columns.
};

// A semi join produces an outer row once, with its first match still in the inner slots. A side
// without a match has its `outputs` set to null. Only a hash join can be kRight or kFull.
enum class JoinKind : uint8_t { kInner, kLeft, kRight, kFull, kSemi, kAnti };

struct FrameBound {
  enum class Kind : uint8_t {
    kUnboundedPreceding,
    kPreceding,
    kCurrentRow,
    kFollowing,
    kUnboundedFollowing
  };
  Kind kind = Kind::kCurrentRow;
  Expr* offset = nullptr;  // bigint for ROWS and GROUPS.
  // RANGE with an offset: the bound's place, computed from the current row, and the ordering value
  // of a row in the same type, to compare it with. Direction is already allowed for.
  Expr* edge = nullptr;
  Expr* position = nullptr;
  Expr* negative = nullptr;  // RANGE: true if the offset is below zero, which is an error.
};

struct WindowFrame {
  enum class Unit : uint8_t { kRange, kRows, kGroups };
  enum class Exclusion : uint8_t { kNone, kCurrentRow, kGroup, kTies };
  Unit unit = Unit::kRange;
  FrameBound start{.kind = FrameBound::Kind::kUnboundedPreceding};
  FrameBound end;
  Exclusion exclusion = Exclusion::kNone;
};

enum class RowLockStrength : uint8_t { kKeyShare, kShare, kNoKeyUpdate, kUpdate };

enum class RowLockWait : uint8_t { kWait, kSkip, kError };

}  // namespace throngdb::inline binder_layer
