#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>

#include "executor/constraints/check_queue.h"
#include "executor/row_evaluator.h"
#include "executor/statement_context.h"

namespace throngdb::inline executor_layer {

// Makes the checks, and takes the actions, of foreign keys and deferrable unique constraints,
// and fires AFTER triggers.
// Each is a command of its own, so it sees all that the transaction has written.
class Checker {
 public:
  explicit Checker(StatementContext& session) : session_(session) {}

  // Goes through the checks of a statement that has ended, and those that its cascades add.
  // What is deferred moves to the transaction.
  void Drain(CheckQueue& queue);

  // A deferred check, which therefore cascades to nothing.
  void RunDeferred(const PendingCheck& check);

 private:
  void Run(const Constraint& constraint, const PendingCheck& check, CheckQueue* cascades);
  void Fire(const Trigger& trigger, const PendingCheck& check, CheckQueue* queue);
  void CheckChild(const Constraint& foreign_key, RowId row);
  void CheckParent(const Constraint& foreign_key, const PendingCheck& check, CheckQueue* cascades);
  // Runs a step that writes to the children.
  void TakeAction(const Constraint& foreign_key, ForeignKeyStep step, std::span<const Value> key,
                  CheckQueue* cascades);
  void RequireNoChild(const Constraint& foreign_key, std::span<const Value> key);
  bool IsKeyTakenAgain(const Constraint& foreign_key, std::span<const Value> key);
  void CheckUnique(const Constraint& constraint, RowId row);
  // Empty if the row has since been deleted.
  std::span<const Value> FetchOwnRow(const Table& table, RowId row);
  // Whether the step found a row.
  bool RunStep(const Constraint& foreign_key, ForeignKeyStep step, std::span<const Value> key,
               CheckQueue* cascades = nullptr);

  StatementContext& session_;
  alignas(8) std::array<char, 4096> first_bytes_;
  Arena arena_{first_bytes_};  // For one check.

  // The parent last found is still locked, so a run of its children needs one look-up.
  Oid last_parent_constraint_ = 0;
  std::string last_parent_key_;
  std::string packing_;

  Oid key_maker_index_ = 0;
  std::unique_ptr<IndexKeyMaker> key_maker_;
};

}  // namespace throngdb::inline executor_layer
