#include "session/transaction/transaction_block.h"

#include "runtime/fibers/interrupts.h"

namespace throngdb::inline session_layer {
namespace {

using Action = ast::TransactionCommand::Action;

TransactionOptions OptionsOf(const TransactionBlock::Modes& modes) {
  Isolation isolation = Isolation::kReadCommitted;
  if (modes.isolation == ast::Isolation::kRepeatableRead) isolation = Isolation::kRepeatableRead;
  if (modes.isolation == ast::Isolation::kSerializable) isolation = Isolation::kSerializable;
  return {isolation, modes.read_only, modes.deferrable};
}

void RefuseIf(bool too_late, std::string_view message) {
  if (too_late) throw Error(sqlstate::kActiveSqlTransaction, "{}", message);
}

}  // namespace

Error OutsideTransactionBlock(std::string_view command) {
  return Error(sqlstate::kNoActiveSqlTransaction, "{} can only be used in transaction blocks",
               command);
}

TransactionBlock::Modes TransactionBlock::DefaultModes() const {
  return {values_.default_isolation, values_.default_read_only, values_.default_deferrable};
}

void TransactionBlock::Begin(State state, const Modes& modes) {
  modes_ = modes;
  transaction_.Begin(OptionsOf(modes));
  Context& context = statement_.context();
  context.transaction_time = context.statement_time;
  state_ = state;
  FollowTimeout();
}

void TransactionBlock::Commit() {
  // An error from here on ends the transaction, rather than leaving a failed block.
  state_ = State::kImplicit;
  parts_.BeforeCommit();

  const DeferInterrupts defer;
  transaction_.Commit();
  output_.Reveal();  // Before SET LOCAL synchronous_commit lapses.
  ++counts_->commits;
  parts_.Committed();
  End();
}

void TransactionBlock::Rollback() {
  const DeferInterrupts defer;
  output_.Reveal();
  if (transaction_.active()) ++counts_->rollbacks;
  parts_.RolledBack();
  End();
}

void TransactionBlock::CommitAndBegin() {
  CommitImplicit();
  BeginImplicit();
}

void TransactionBlock::Fail() {
  output_.Reveal();
  parts_.Get<TransactionTimer>().Stop();
  if (state_ == State::kImplicit) {
    Rollback();
  } else if (state_ == State::kExplicit) {
    if (savepoints_.empty()) {
      Rollback();
    } else {
      RollbackTo(savepoints_.back());
    }
    state_ = State::kFailed;
  }
}

std::string_view TransactionBlock::Run(const ast::TransactionCommand& statement) {
  switch (statement.action) {
    case Action::kBegin:
    case Action::kStart:
      if (state_ == State::kExplicit) {
        Warn(sqlstate::kActiveSqlTransaction, "there is already a transaction in progress");
      }
      SetModes(statement.modes);
      state_ = State::kExplicit;
      return statement.action == Action::kBegin ? "BEGIN" : "START TRANSACTION";
    case Action::kCommit:
    case Action::kRollback:
      return Finish(statement);
    case Action::kSavepoint:
      RequireBlock("SAVEPOINT");
      TakeSavepoint(statement.savepoint);
      return "SAVEPOINT";
    case Action::kRelease: {
      RequireBlock("RELEASE SAVEPOINT");
      const size_t index = FindSavepoint(statement.savepoint);
      RestoreAccessMode(savepoints_[index]);
      savepoints_.resize(index);
      return "RELEASE";
    }
    case Action::kRollbackTo:
      break;
  }
  RequireBlock("ROLLBACK TO SAVEPOINT");
  savepoints_.resize(FindSavepoint(statement.savepoint) + 1);
  RollbackTo(savepoints_.back());
  state_ = State::kExplicit;
  return "ROLLBACK";
}

std::string_view TransactionBlock::Finish(const ast::TransactionCommand& statement) {
  const bool asks_to_commit = statement.action == Action::kCommit;
  if (statement.chain) RequireBlock(asks_to_commit ? "COMMIT AND CHAIN" : "ROLLBACK AND CHAIN");
  if (state_ == State::kImplicit) {
    Warn(sqlstate::kNoActiveSqlTransaction, "there is no transaction in progress");
  }
  const bool commits = asks_to_commit && state_ != State::kFailed;
  if (commits) {
    Commit();
  } else {
    Rollback();
  }
  if (statement.chain) Begin(State::kExplicit, modes_);
  return commits ? "COMMIT" : "ROLLBACK";
}

void TransactionBlock::SetModes(const ast::TransactionModes& modes) {
  if (!modes.isolation && !modes.read_only && !modes.deferrable) return;
  const bool nested = !savepoints_.empty();
  const bool has_read = transaction_.has_taken_snapshot();
  if (modes.isolation.value_or(modes_.isolation) != modes_.isolation) {
    RefuseIf(has_read, "SET TRANSACTION ISOLATION LEVEL must be called before any query");
    RefuseIf(nested, "SET TRANSACTION ISOLATION LEVEL must not be called in a subtransaction");
  }
  if (modes_.read_only && modes.read_only == false) {
    RefuseIf(nested, "cannot set transaction read-write mode inside a read-only transaction");
    RefuseIf(has_read, "transaction read-write mode must be set before any query");
  }
  if (modes.deferrable) {
    RefuseIf(nested, "SET TRANSACTION [NOT] DEFERRABLE cannot be called within a subtransaction");
    RefuseIf(has_read, "SET TRANSACTION [NOT] DEFERRABLE must be called before any query");
  }
  modes_ = {modes.isolation.value_or(modes_.isolation), modes.read_only.value_or(modes_.read_only),
            modes.deferrable.value_or(modes_.deferrable)};
  transaction_.SetOptions(OptionsOf(modes_));
}

void TransactionBlock::TakeSavepoint(std::string_view name) {
  savepoints_.push_back({std::string(name), parts_.TakeSavepoint(), modes_.read_only});
}

size_t TransactionBlock::FindSavepoint(std::string_view name) const {
  for (size_t index = savepoints_.size(); index-- > 0;) {
    if (savepoints_[index].name == name) return index;
  }
  throw Error(sqlstate::kInvalidSavepointSpecification, "savepoint \"{}\" does not exist", name);
}

void TransactionBlock::RollbackTo(const Mark& mark) {
  const DeferInterrupts defer;
  parts_.RollbackTo(mark.parts);
  RestoreAccessMode(mark);
}

void TransactionBlock::RestoreAccessMode(const Mark& mark) {
  if (std::exchange(modes_.read_only, mark.read_only) != mark.read_only) {
    transaction_.SetOptions(OptionsOf(modes_));
  }
}

void TransactionBlock::EndInnerBlock(bool keep) {
  keep ? RestoreAccessMode(savepoints_.back()) : RollbackTo(savepoints_.back());
  savepoints_.pop_back();
}

void TransactionBlock::Restart(bool commit, bool chain) {
  parts_.Get<Portals&>().StoreActive();
  const Modes modes = modes_;
  commit ? Commit() : Rollback();
  Begin(State::kImplicit, chain ? modes : DefaultModes());
  statement_.context().transaction_time = TimestampNow();
}

std::string TransactionBlock::ExportSnapshot() {
  RefuseIf(!savepoints_.empty(), "cannot export a snapshot from a subtransaction");
  return parts_.Get<SharedSnapshots>().Export();
}

void TransactionBlock::ImportSnapshot(std::string_view id) {
  RefuseIf(transaction_.has_taken_snapshot() || !savepoints_.empty(),
           "SET TRANSACTION SNAPSHOT must be called before any query");
  parts_.Get<SharedSnapshots>().Import(id);
}

void TransactionBlock::WarnIfOutside(std::string_view command) {
  if (in_transaction_block()) return;
  output_.SendNotice(NoticeLevel::kWarning, OutsideTransactionBlock(command).diagnostic());
}

void TransactionBlock::RequireBlock(std::string_view command) const {
  if (state_ == State::kImplicit) throw OutsideTransactionBlock(command);
}

void TransactionBlock::Warn(SqlState state, std::string_view message) {
  output_.SendNotice(NoticeLevel::kWarning, {state.code, std::string(message)});
}

}  // namespace throngdb::inline session_layer
