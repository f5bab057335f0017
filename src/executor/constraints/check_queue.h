#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/arena.h"
#include "base/ids.h"
#include "executor/constraints/statement_triggers.h"
#include "executor/spill/row_store.h"

namespace throngdb::inline executor_layer {

enum class CheckKind : uint8_t {
  kChildWritten,   // A row took a key that its foreign key's parent must have.
  kParentDeleted,  // `keys` has the old key.
  kParentUpdated,  // `keys` has the old key, then the new one.
  kMaybeDuplicate,
  // For an AFTER trigger, whose oid stands in for the constraint's. `keys` has the old row and the
  // new one, or nulls.
  kInserted,
  kUpdated,
  kDeleted,
};

// A write that a constraint has yet to be told of.
struct PendingCheck {
  Oid constraint = 0;
  CheckKind kind = CheckKind::kChildWritten;
  RowId row = RowId::kNone;  // Not for a parent, nor for a statement.
  std::span<const Value> keys;
};

// Checks in the order of their writes. It spills.
class CheckQueue {
 public:
  explicit CheckQueue(const SpillSpace& space) : rows_(space), reader_(rows_) {}

  void Add(const PendingCheck& check);
  uint64_t size() const { return rows_.size(); }
  // The keys go to `arena`.
  PendingCheck Read(uint64_t index, Arena& arena);

  StatementTriggers& statement_triggers() {
    if (statement_triggers_ == nullptr) statement_triggers_ = std::make_unique<StatementTriggers>();
    return *statement_triggers_;
  }

 private:
  RowStore rows_;
  RowStore::Reader reader_;
  std::vector<Value> row_;
  std::unique_ptr<StatementTriggers> statement_triggers_;
};

}  // namespace throngdb::inline executor_layer
