#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/arena.h"
#include "executor/ctid.h"
#include "executor/statement_context.h"
#include "planner/plan.h"

namespace throngdb::inline executor_layer {

class CheckQueue;
class CteRows;
class ElementSet;
class RowStore;
class SubqueryRunner;
struct PendingCheck;

// What the operators and expressions of one execution share. It lives in `arena`.
struct PlanFrame {
  PlanFrame(StatementContext& host, const Plan& running, std::span<const Value> arguments,
            const Snapshot& reading, Arena& memory);
  // For a plan without subqueries.
  PlanFrame(StatementContext& host, const Plan& running, std::span<const Value> arguments,
            const Snapshot& reading, Arena& memory, size_t slot_count);

  // Packs the values of some slots into `buffer`.
  std::string_view Save(std::span<const Slot> saved, std::string& buffer) const;
  // The slots will borrow from `packed_row`.
  void Restore(std::span<const Slot> saved, const char* packed_row) const;
  void SetNull(std::span<const Slot> cleared) const {
    for (const Slot slot : cleared) slots[slot] = Value::Null();
  }
  // Does nothing for kNoSlot.
  void SetIfRead(Slot slot, Value value) const {
    if (slot != kNoSlot) slots[slot] = value;
  }
  // Puts the transaction's id there, which is drawn only if something reads it.
  void ShowWriter(Slot slot) const {
    if (slot != kNoSlot) slots[slot] = Value::Int(static_cast<uint32_t>(transaction.ShownId()));
  }
  std::span<Value> ColumnsOf(const TableRow& row) const {
    return row.table->columns.empty() ? std::span<Value>()
                                      : slots.subspan(row.first, row.table->columns.size());
  }
  void SetId(const TableRow& row, RowId id) const { SetIfRead(row.row_id, CtidOf(id)); }
  RowId IdOf(const TableRow& row) const { return RowAt(slots[row.row_id]); }

  // The statement's, made on first use.
  CheckQueue& Checks();
  void Queue(const PendingCheck& check);
  // Whether a concurrent change to a row leads to a re-check rather than to an error.
  bool rechecks() const { return transaction.options().isolation == Isolation::kReadCommitted; }

  StatementContext& session;
  Context& context;
  Transaction& transaction;
  const Plan& plan;
  Arena& arena;
  std::span<const Value> parameters;
  std::span<Value> slots;

  const Snapshot& snapshot;
  // What writes are judged against. It is older than `snapshot` only for the action of a foreign
  // key under REPEATABLE READ, which must find every row, and fail on those that are too new.
  const Snapshot* write_snapshot;

  // The elements are made on first use.
  std::span<SubqueryRunner*> subqueries;
  std::span<CteRows*> ctes;
  std::span<const RowStore*> work_tables;  // By the id of the recursive union.
  ElementSet* element_sets = nullptr;
  CheckQueue* checks = nullptr;  // To make when the statement ends.
  PlanFrame* statement = this;   // Another, for the frame of a partition's writer.

  std::span<NodeMeasurement> measurements;
  uint64_t rows_written = 0;  // By the plan's main modification.
};

// Puts the context's arena back as it was, for code that may evaluate expressions in between.
class ArenaScope {
 public:
  explicit ArenaScope(Context& context) : context_(context), outer_(context.arena) {}
  ArenaScope(Context& context, Arena& arena)
      : context_(context), outer_(std::exchange(context.arena, &arena)) {}
  ArenaScope(const ArenaScope&) = delete;
  ArenaScope& operator=(const ArenaScope&) = delete;
  ~ArenaScope() { context_.arena = outer_; }

 private:
  Context& context_;
  Arena* outer_;
};

// Memory for the values of one row, which comes from the heap only if they are large.
class RowArena : public Arena {
 public:
  explicit RowArena(Arena& parent) : Arena({parent.Allocate(kBorrowedBytes), kBorrowedBytes}) {}

 private:
  static constexpr size_t kBorrowedBytes = 256;
};

}  // namespace throngdb::inline executor_layer
