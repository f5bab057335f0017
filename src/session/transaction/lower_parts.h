// The state of lower layers, as TransactionParts.
#pragma once

#include <cstddef>

#include "commands/command_context.h"
#include "commands/ddl.h"
#include "executor/constraints/deferred_checks.h"
#include "session/transaction/transaction_part.h"

namespace throngdb::inline session_layer {

class DeferredChecksPart {
 public:
  explicit DeferredChecksPart(StatementContext& statement) : statement_(statement) {}

  size_t TakeSavepoint() {
    return statement_.has_deferred_checks() ? statement_.deferred_checks().Mark() : 0;
  }
  void RollbackTo(size_t savepoint) {
    if (statement_.has_deferred_checks()) statement_.deferred_checks().RollBack(savepoint);
  }
  void BeforeCommit() {
    if (statement_.has_deferred_checks())
      statement_.deferred_checks().SetMode({}, /*deferred=*/false);
  }
  void Committed() { RolledBack(); }
  void RolledBack() {
    if (statement_.has_deferred_checks()) statement_.ForgetDeferredChecks();
  }

 private:
  StatementContext& statement_;
};

// ON COMMIT DROP and ON COMMIT DELETE ROWS.
class TemporaryTablesPart : public IgnoresSavepoints {
 public:
  explicit TemporaryTablesPart(CommandContext& commands) : commands_(commands) {}

  void BeforeCommit() {
    if (commands_.catalog_session().temporary_schema() != 0) RunOnCommitActions(commands_);
  }
  void Committed() {}
  void RolledBack() {}

 private:
  CommandContext& commands_;
};

// Rows and locks. Their commit is the transaction's, and so comes between the two phases.
class RowsPart {
 public:
  explicit RowsPart(Transaction& transaction) : transaction_(transaction) {}

  Savepoint TakeSavepoint() const { return transaction_.TakeSavepoint(); }
  void RollbackTo(const Savepoint& savepoint) { transaction_.RollbackTo(savepoint); }
  void BeforeCommit() {}
  void Committed() {}
  void RolledBack() {
    if (transaction_.active()) transaction_.Rollback();
  }

 private:
  Transaction& transaction_;
};

class CatalogPart {
 public:
  explicit CatalogPart(CatalogSession& catalog) : catalog_(catalog) {}

  size_t TakeSavepoint() const { return catalog_.TakeSavepoint(); }
  void RollbackTo(size_t savepoint) { catalog_.RollbackTo(savepoint); }
  void BeforeCommit() { catalog_.BeforeCommit(); }
  void Committed() { catalog_.EndTransaction(); }
  void RolledBack() { catalog_.EndTransaction(); }

 private:
  CatalogSession& catalog_;
};

}  // namespace throngdb::inline session_layer
