// Physical plans. They are immutable, and the sessions of one worker share them.
//
// A node produces a row by writing slots; nothing is passed between nodes. A correlated subquery, a
// LATERAL item and the inner side of a nested loop just read the slots of the current outer row.
// A node that keeps rows saves its input's `outputs` and later writes them back.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/downcast.h"
#include "base/ids.h"
#include "binder/tree/statement.h"
#include "binder/tree/writes.h"
#include "planner/statistics/guess.h"

namespace throngdb::inline planner_layer {

enum class NodeKind : uint8_t {
  kOneRow,  // A plain PlanNode: one row of no columns.
  kScan,
  kComputedScan,
  kValues,
  kFunctionScan,
  kProject,
  kProjectSet,
  kNestedLoop,
  kHashJoin,
  kMaterialize,  // A plain PlanNode: keeps the rows of an input that is not correlated.
  kAggregate,
  kDistinct,
  kSort,
  kLimit,
  kWindow,
  kAppend,
  kSetOperation,
  kWith,
  kCteScan,
  kRecursiveUnion,
  kWorkTableScan,
  kLockRows,
  kModify,
};

struct PlanNode {
  NodeKind kind = NodeKind::kOneRow;
  int id = 0;  // Below Plan::node_count.
  // It reads slots that change between its starts, or a work table: nothing that it produced before
  // may be reused.
  bool correlated = false;
  std::vector<PlanNode*> inputs;
  Expr* precondition = nullptr;  // Tested at each start: unless it is true there are no rows.
  Expr* filter = nullptr;        // Tested on each row that the node is about to produce.
  std::vector<Slot> outputs;     // What it or its inputs write, and something above it reads.
  double rows = 1;               // Estimates, for one start.
  double cost = 0;

  template <typename Node>
  const Node& As() const {
    return Downcast<Node>(*this);
  }
};

// The values below share the key column's Ordering. A null value matches nothing. All are evaluated
// at each start.
struct KeyMatch {
  enum class Kind : uint8_t { kEqual, kIsNull, kAnyOf };  // kAnyOf: `value` is an array.
  Kind kind = Kind::kEqual;
  Expr* value = nullptr;
};

struct ProbeBound {
  Expr* value = nullptr;  // Null pointer: unbounded.
  bool inclusive = false;
};

// The entries whose first columns match `prefix`, and whose next column lies between the bounds.
// Bounds are by value, also on a descending column, and either of them excludes nulls. Rows come in
// index order, also with kAnyOf. The scan's filter does not repeat these conditions.
struct IndexProbe {
  IndexKeys index;
  std::vector<KeyMatch> prefix;
  ProbeBound lower;
  ProbeBound upper;
  bool backward = false;
  // Instead, if the index's method has a `KeyScheme`: the rows that may pass all of these. The
  // filter repeats them.
  struct Search {
    size_t key = 0;
    IndexTest test = IndexTest::kNone;
    Expr* operand = nullptr;
    std::string_view symbol;  // For EXPLAIN.
    bool key_is_on_left = true;
  };
  std::vector<Search> searches;
};

// Which keys of a partition key a scan wants: those of any of the probes. Their index is made up,
// with that key over the scanned table's columns.
struct Pruning {
  std::vector<IndexProbe> probes;
};

// Of a partitioned table, a probe stands for each partition's index with the same entries. A
// partition without one is read whole, so the filter has all conditions.
struct ScanNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kScan;

  TableRow row;
  std::string_view alias;
  std::vector<int> columns;  // Those that are read, index keys included; ascending.
  // None: the whole heap. Several: their union, each row once, in no order.
  std::vector<IndexProbe> probes;
  Expr* row_id = nullptr;        // Instead of probes: only the row with this ctid.
  std::vector<Pruning> pruning;  // For those keys, at any level, that the conditions narrow.
  bool only = false;             // Leaves the partitions out.
};

// A relation of pg_catalog or information_schema.
struct ComputedScanNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kComputedScan;

  struct Equality {
    int column = 0;
    Expr* value = nullptr;  // Shares the column's Ordering.
  };
  TableRow row;
  std::string_view alias;
  std::vector<int> columns;
  std::vector<Equality> equalities;  // May narrow the scan. The filter repeats them.
};

struct ValuesNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kValues;

  std::vector<Slot> columns;
  std::vector<std::vector<Expr*>> values;
};

// Runs its sources side by side until all have ended; one that ends early gives nulls. A
// kProjectSet does so for each row of its input.
struct FunctionScanNode : PlanNode {
  static bool Covers(NodeKind kind) {
    return kind == NodeKind::kFunctionScan || kind == NodeKind::kProjectSet;
  }

  std::vector<CallSource> sources;
  Slot ordinality = kNoSlot;
};

struct ProjectNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kProject;

  std::vector<Assignment> assignments;  // In order: one may read an earlier one.
};

// inputs[0] is the outer side. inputs[1] is restarted for each outer row, or hashed. A nested loop
// keeps the outer side's order.
struct JoinNode : PlanNode {
  static bool Covers(NodeKind kind) {
    return kind == NodeKind::kNestedLoop || kind == NodeKind::kHashJoin;
  }

  JoinKind join = JoinKind::kInner;
  // Hash join: pairs that share an Ordering; nulls never match. May be empty.
  std::vector<Expr*> outer_keys;
  std::vector<Expr*> inner_keys;
  Expr* condition = nullptr;  // Decides, with the keys, what is a match.
};

struct AggregateCall {
  Expr* call = nullptr;  // Its function, site and args; direct arguments come first.
  Slot result = kNoSlot;
  bool distinct = false;
  Expr* filter = nullptr;
  std::vector<SortKey> order;
};

// One row for each group, or exactly one if there are no keys. `carried` are input slots, which get
// back the values of the group's first row; the keys are reads of some of them.
struct AggregateNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kAggregate;

  std::vector<Expr*> keys;
  std::vector<Slot> carried;
  std::vector<AggregateCall> aggregates;
};

// Lets through the first row of each key, in the input's order. Nulls are equal.
struct DistinctNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kDistinct;

  std::vector<Expr*> keys;
  bool sorted = false;  // Equal keys are adjacent.
};

// `count` and `offset` are bigint; a null pointer or a null value means none.
struct LimitNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kLimit;

  Expr* count = nullptr;
  Expr* offset = nullptr;
  std::vector<SortKey> ties;  // WITH TIES.
};

struct SortNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kSort;

  std::vector<SortKey> keys;
  const LimitNode* limit = nullptr;  // If set, no more than its count + offset rows are read.
};

// The input is sorted by partition, then order. A call is an aggregate or a window function.
struct WindowNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kWindow;

  std::vector<Expr*> partition;
  std::vector<SortKey> order;
  WindowFrame frame;
  std::vector<AggregateCall> calls;
};

// For kAppend, kSetOperation and kRecursiveUnion: a row of inputs[i] is in input_columns[i], and is
// copied to `columns`, which have the same types. A recursive union runs inputs[0], then inputs[1]
// over the rows of the round before, until a round is empty.
struct SetNode : PlanNode {
  static bool Covers(NodeKind kind) {
    return kind == NodeKind::kAppend || kind == NodeKind::kSetOperation ||
           kind == NodeKind::kRecursiveUnion;
  }

  std::vector<Slot> columns;
  std::vector<std::vector<Slot>> input_columns;
  bool all = true;      // An append ignores it.
  bool except = false;  // kSetOperation: EXCEPT rather than INTERSECT.
};

// Run at most once, and only as far as some scan has read. Its rows are kept for the other scans.
struct CtePlan {
  int id = 0;  // Below Plan::cte_count.
  std::string_view name;
  PlanNode* plan = nullptr;
  std::vector<Slot> columns;
};

// Passes its input through. At each start it forgets the rows of these correlated CTEs.
struct WithNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kWith;

  std::vector<const CtePlan*> ctes;
};

// kCteScan reads `cte`; kWorkTableScan reads the last round of `recursion`.
struct CteScanNode : PlanNode {
  static bool Covers(NodeKind kind) {
    return kind == NodeKind::kCteScan || kind == NodeKind::kWorkTableScan;
  }

  const CtePlan* cte = nullptr;
  const SetNode* recursion = nullptr;
  std::vector<Slot> columns;
};

// READ COMMITTED's re-check. Load the newest version of the locked or written row into its slots;
// every other slot that the steps read still holds what was joined with it. Then, in order: make
// the step's assignments, and test its condition, if any. When that is not true, the row is skipped
// if `rejects`; otherwise an outer join has lost its match, and `nulled` are set to null.
struct RecheckStep {
  std::vector<Assignment> assignments;
  Expr* condition = nullptr;
  bool rejects = true;
  std::vector<Slot> nulled;
};

struct LockRowsNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kLockRows;

  struct Target {
    TableRow row;
    RowLockStrength strength = RowLockStrength::kUpdate;
    RowLockWait wait = RowLockWait::kWait;
  };
  std::vector<Target> targets;
  std::vector<RecheckStep> recheck;
};

// Writes once for each input row, and produces a row for each one written. RETURNING is a
// projection above it, if there is one.
struct ModifyNode : PlanNode {
  static constexpr NodeKind kKind = NodeKind::kModify;

  TableWriter writer;
  std::vector<WriteAction> actions;  // One, except for MERGE.
  bool merge = false;
  MergeSides sides;
  WriteOutcome outcome;
  const OnConflict* on_conflict = nullptr;
  std::vector<RecheckStep> recheck;
};

struct ResultColumn {
  std::string_view name;
  Slot slot = kNoSlot;
  Oid type = 0;
  int32_t typmod = -1;
  Oid collation = 0;
  Oid table = 0;
  int16_t column_number = 0;
};

// What became of a literal that the plan cache lifted out of the text.
struct LiteralUse {
  // The plan holds only for this very text. Otherwise the literal is the parameter of the same
  // number: its text goes through the input function of `type`, with `typmod`.
  bool baked = true;
  Oid type = 0;
  int32_t typmod = -1;

  bool operator==(const LiteralUse&) const = default;
};

// When a table's contents were looked at, and how large it was then.
struct Observation {
  FileId heap = FileId::kNone;
  uint32_t pages = 0;
  uint64_t generation = 0;
  int64_t nanoseconds = 0;
  bool is_locked =
      true;  // A plan locks no partition, so the file of one may be dropped at any time.
};

struct Plan : BoundStatement {
  // As `catalog` has it. It remembers the answer, since searching a large catalog is slow.
  const Table& TableOf(Oid table) const {
    const Table*& known = known_tables[table];
    return *(known != nullptr ? known : known = &catalog.Get<Table>(table));
  }

  Csn usable_from = Csn::kNone;  // Older snapshots may not use one of its indexes.
  std::vector<Observation> observations;
  std::vector<planner::Guess> guesses;  // Those that depend on parameters.
  CommandKind command = CommandKind::kSelect;
  // Made once, in order, before the root starts. Their values must last the whole execution.
  std::vector<Assignment> prelude;
  PlanNode* root = nullptr;
  // By Subquery::id. Unless one is `correlated`, one run of it serves the whole execution.
  std::vector<PlanNode*> subqueries;
  const ModifyNode* modify = nullptr;        // The one whose rows the command tag counts.
  std::vector<const CtePlan*> writing_ctes;  // Run to their end after the root, read or not.
  bool returns_rows = false;
  // It holds a date or time whose text may mean something else later or under other settings.
  bool session_dependent = false;
  // The writers of partitions, which are planned as rows first reach them.
  mutable std::unordered_map<Oid, std::unique_ptr<Plan>> partition_writers;
  mutable std::unordered_map<Oid, const Table*> known_tables;
  mutable std::shared_ptr<void> scanned_partitions;  // The executor's.
  std::vector<ResultColumn> columns;
  std::vector<LiteralUse> literals;
  mutable Oid cleared_role = 0;  // The last to meet its demands. GRANT and REVOKE expire it.
  int node_count = 0;
  int cte_count = 0;
};

}  // namespace throngdb::inline planner_layer
