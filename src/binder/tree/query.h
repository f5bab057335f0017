// A statement whose names and types are resolved: what binding gives, and what planning and
// deparsing start from.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "binder/tree/statement.h"
#include "binder/tree/writes.h"
#include "types/core/type.h"

namespace throngdb::binder {

struct Cte;
struct Source;

inline constexpr size_t kMaxTargets = 1664;

struct WindowSpec {
  std::string_view name;  // Empty unless a WINDOW clause defines it.
  std::string_view base;
  std::vector<Expr*> partition;
  std::vector<SortKey> order;
  WindowFrame frame;
  bool inherits_order = false;
  bool frame_written = false;
};

// What only some calls have. An aggregate's or window call's result is in its expression's `slot`.
struct CallDetails {
  bool star = false;
  bool distinct = false;
  Expr* filter = nullptr;
  std::vector<SortKey> order;
  WindowSpec* window = nullptr;
  Source* source = nullptr;    // Of a reference to a whole row or to tableoid.
  int level = 0;               // Of the query that computes an aggregate.
  std::vector<Field> columns;  // Of a function that returns a table.
  // If defaults or names were used: where each argument was written, or -1, and the written names.
  std::vector<int> positions;
  std::vector<std::string_view> argument_names;
};

enum class SourceKind : uint8_t {
  kTable,
  kSubquery,  // Also a view, which has `row.table`.
  kValues,
  kFunction,
  kCte,
  kWorkTable,
  kSetOperation,
  kJoin,
};

enum class SetOperator : uint8_t { kUnion, kIntersect, kExcept };

struct SourceColumn {
  std::string_view name;  // Empty for a dropped column.
  Slot slot = kNoSlot;
  Expr* value = nullptr;     // Instead of a slot: a merged join column, or one of a written view.
  bool aliased = false;      // The source's list of aliases names it.
  bool is_newer = false;     // Than the stored query that has the source.
  bool is_unlisted = false;  // As in Column.
};

// A column that a join merges, and its positions in the two sides.
struct UsingColumn {
  std::string_view name;
  size_t left = 0;
  size_t right = 0;
};

struct SetBranch {
  Query* query = nullptr;
  std::vector<Slot> slots;    // Where the query's results go.
  std::vector<Expr*> values;  // Those slots, cast to the types of the operation.
};

struct RowLocking {
  RowLockStrength strength = RowLockStrength::kUpdate;
  RowLockWait wait = RowLockWait::kWait;
};

// As in "FOR UPDATE".
inline std::string_view LockingName(RowLockStrength strength) {
  constexpr std::string_view kNames[] = {"FOR KEY SHARE", "FOR SHARE", "FOR NO KEY UPDATE",
                                         "FOR UPDATE"};
  return kNames[static_cast<size_t>(strength)];
}

// An item of a FROM clause.
struct Source {
  // Of a column that it has, or that a join has taken from it. The number of columns if it has
  // none.
  size_t PositionOf(const SourceColumn& column) const {
    size_t i = 0;
    while (i < columns.size() &&
           (columns[i].slot != column.slot || columns[i].value != column.value))
      ++i;
    return i;
  }

  SourceKind kind = SourceKind::kTable;
  int level = 0;
  std::string_view name;  // Its alias, or else its own name.
  bool aliased = false;
  bool columns_aliased = false;
  bool lateral = false;
  bool only = false;
  bool keeps_slots = false;  // Something reads its columns straight from their slots.
  bool nullable = false;     // An outer join that is already bound may extend it with nulls.
  std::vector<SourceColumn> columns;
  Slot present = kNoSlot;        // If wanted: null just when the row was made up by an outer join.
  Source* stands_for = nullptr;  // Of RETURNING's OLD and NEW: the row whose columns they show.
  std::optional<RowLocking> locking;
  // Of a relation that a statement or a view names: whose privileges count, as in Demand.
  std::optional<Oid> asker;

  TableRow row;
  // Of a table that is scanned, over its slots. A partitioned one has one of each kind of index
  // that any partition has, and a made-up index for each kind of partition key at any level.
  std::vector<IndexKeys> indexes;
  std::vector<IndexKeys> partition_keys;
  Query* query = nullptr;
  Cte* cte = nullptr;
  std::vector<std::vector<Expr*>> values;

  std::vector<CallSource> calls;
  std::vector<bool> columns_defined;  // For each call, whether it has a column definition list.
  Slot ordinality = kNoSlot;

  SetOperator set_operator = SetOperator::kUnion;
  bool all = false;
  std::vector<SetBranch> branches;

  JoinKind join = JoinKind::kInner;
  Source* left = nullptr;
  Source* right = nullptr;
  Expr* on = nullptr;
  std::vector<UsingColumn> using_columns;  // They are its first columns.
  std::string_view using_alias;
};

struct Cte {
  enum class Materialize : uint8_t { kDefault, kAlways, kNever };

  std::string_view name;
  Query* query = nullptr;
  std::vector<std::string_view> column_names;
  std::vector<SlotType> column_types;
  bool columns_aliased = false;
  Materialize materialize = Materialize::kDefault;
  int references = 0;
  bool recursive = false;
  bool has_own_plan = false;  // Set by the planner, unless it plans the query in place.
};

struct Target {
  Expr* value = nullptr;
  std::string_view name;
};

struct OrderItem {
  size_t target = 0;
  bool descending = false;
  bool nulls_first = false;
};

struct LockingClause {
  RowLocking locking;
  Source* source = nullptr;
};

struct Query {
  CommandKind command = CommandKind::kSelect;
  int level = 0;  // How many queries enclose it.
  std::vector<Cte*> ctes;
  bool with_recursive = false;
  // VALUES and set operations are a query of all columns of one source of that kind.
  std::vector<Source*> from;
  Expr* where = nullptr;

  // The select list or RETURNING, and after the first `width`, what only other clauses need.
  std::vector<Target> targets;
  size_t width = 0;
  bool returns_sets = false;
  bool is_barrier = false;  // No condition from outside may see the rows that it leaves out.

  std::vector<size_t> group_by;  // Of targets, as is `distinct`.
  bool has_group_by = false;     // Also for GROUP BY ().
  Expr* having = nullptr;
  std::vector<Expr*> aggregates;
  std::vector<WindowSpec*> windows;
  std::vector<Expr*> window_calls;
  std::vector<size_t> distinct;
  bool distinct_on = false;
  std::vector<OrderItem> order_by;
  Expr* limit = nullptr;
  Expr* offset = nullptr;
  bool with_ties = false;
  std::vector<LockingClause> locking;

  // Of a statement that writes. The old row's source is in `from`, except for INSERT.
  Source* old_row = nullptr;
  Source* new_row = nullptr;
  TableWriter* writer = nullptr;
  std::vector<WriteAction> actions;
  OnConflict* on_conflict = nullptr;
  MergeSides merge;
  WriteOutcome outcome;
  Expr* view_check = nullptr;  // Over the new row; it raises the error itself.

  bool is_grouped() const { return has_group_by || !aggregates.empty() || having != nullptr; }
};

}  // namespace throngdb::binder
