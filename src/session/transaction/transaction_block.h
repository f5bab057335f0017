#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "commands/command_context.h"
#include "executor/portal/portals.h"
#include "parser/ast_utility.h"
#include "session/protocol/client_output.h"
#include "session/settings/session_settings.h"
#include "session/transaction/lower_parts.h"
#include "session/transaction/notifications.h"
#include "session/transaction/snapshot_exports.h"
#include "session/transaction/transaction_part.h"
#include "session/transaction/transaction_timer.h"
#include "system/system.h"

namespace throngdb::inline session_layer {

// The order matters. Before a commit, deferred triggers and held cursors may still write rows or
// run DDL, and so come before the catalog is written; the ticket of a notification is taken after
// all else that can fail. In a rollback, portals close before the rows that they read are undone,
// and settings find their roles in the catalog as it was.
using TransactionParts =
    PartList<DeferredChecksPart, Portals&, TemporaryTablesPart, RowsPart, CatalogPart,
             SessionNotifications&, SessionSettings&, SharedSnapshots, TransactionTimer>;

// Where a session stands with its transaction. It begins, commits and rolls back everything that
// is transactional, together.
class TransactionBlock final : public TransactionControl {
 public:
  enum class State : uint8_t {
    kIdle,
    kImplicit,  // Ends with the simple query, or at Sync.
    kExplicit,  // After BEGIN.
    kFailed,    // After an error in an explicit block.
  };
  struct Modes {
    ast::Isolation isolation = ast::Isolation::kReadCommitted;
    bool read_only = false;
    bool deferrable = false;
  };

  TransactionBlock(StatementContext& statement, const SettingValues& values, ClientOutput& output,
                   TransactionParts parts)
      : statement_(statement),
        transaction_(statement.transaction()),
        values_(values),
        output_(output),
        parts_(std::move(parts)) {}

  void CountIn(TransactionCounts& counts) { counts_ = &counts; }

  State state() const { return state_; }
  const Modes& modes() const { return modes_; }
  // Its locks may be holding others up.
  bool in_transaction() const { return state_ != State::kIdle; }
  // An implicit transaction is shared by the statements of one simple query, or of a pipeline.
  void set_shared(bool is_shared) { is_shared_ = is_shared; }
  bool in_transaction_block() const override {
    return is_shared_ || state_ == State::kExplicit || statement_.running() != nullptr;
  }
  // For a command that has no effect outside a block.
  void WarnIfOutside(std::string_view command);

  void BeginImplicit() {
    if (state_ == State::kIdle) Begin(State::kImplicit, DefaultModes());
  }
  void CommitImplicit() {
    if (state_ == State::kImplicit) Commit();
  }
  void CommitAndBegin() override;
  // Undoes as much as an error does: back to the last savepoint, or everything.
  void Fail();
  void Rollback();

  // Returns the command tag.
  std::string_view Run(const ast::TransactionCommand& statement);
  void SetModes(const ast::TransactionModes& modes);
  // For routines. An inner block is a savepoint that no statement can name.
  void BeginInnerBlock() { TakeSavepoint({}); }
  void EndInnerBlock(bool keep);
  // Ends the transaction, and begins the next.
  void Restart(bool commit, bool chain);

  std::string ExportSnapshot();
  void ImportSnapshot(std::string_view id);

  // To be called when transaction_timeout may have changed.
  void FollowTimeout() {
    if (transaction_.active()) parts_.Get<TransactionTimer>().Follow(values_.transaction_timeout);
  }

 private:
  struct Mark {
    std::string name;
    TransactionParts::Savepoints parts;
    bool read_only;
  };

  Modes DefaultModes() const;
  void Begin(State state, const Modes& modes);
  void Commit();
  void End() {
    savepoints_.clear();
    state_ = State::kIdle;
  }
  std::string_view Finish(const ast::TransactionCommand& statement);
  void TakeSavepoint(std::string_view name);
  size_t FindSavepoint(std::string_view name) const;
  void RollbackTo(const Mark& mark);
  void RestoreAccessMode(const Mark& mark);
  void RequireBlock(std::string_view command) const;
  void Warn(SqlState state, std::string_view message);

  StatementContext& statement_;
  Transaction& transaction_;
  const SettingValues& values_;
  ClientOutput& output_;
  TransactionParts parts_;
  TransactionCounts* counts_ = nullptr;
  State state_ = State::kIdle;
  Modes modes_;
  bool is_shared_ = false;
  std::vector<Mark> savepoints_;
};

// 25P01, for a command that makes sense only after BEGIN.
Error OutsideTransactionBlock(std::string_view command);

}  // namespace throngdb::inline session_layer
