#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "commands/command_context.h"
#include "parser/ast_utility.h"
#include "session/settings/settings.h"
#include "session/statements/portal.h"
#include "session/transaction/notifications.h"
#include "session/transaction/snapshot_exports.h"
#include "system/system.h"

namespace throngdb {

// Where a session stands with its transaction. It begins, commits and rolls back everything that
// is transactional, together.
class TransactionBlock {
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

  TransactionBlock(CommandContext& session, Settings& settings, Portals& portals,
                   SessionNotifications& notifications, SnapshotExports& exports)
      : commands_(session),
        session_(session),
        transaction_(session.transaction()),
        settings_(settings),
        portals_(portals),
        notifications_(notifications),
        exports_(exports) {}

  void CountIn(TransactionCounts& counts) { counts_ = &counts; }

  State state() const { return state_; }
  const Modes& modes() const { return modes_; }

  void BeginImplicit() {
    if (state_ == State::kIdle) Begin(State::kImplicit, DefaultModes());
  }
  void CommitImplicit() {
    if (state_ == State::kImplicit) Commit();
  }
  // Undoes as much as an error does: back to the last savepoint, or everything.
  void Fail();
  void Rollback();

  // Returns the command tag.
  std::string_view Run(const ast::Transaction& statement);
  void SetModes(const ast::TransactionModes& modes);
  // For routines. An inner block is a savepoint that no statement can name.
  void BeginInnerBlock() { TakeSavepoint({}); }
  void EndInnerBlock(bool keep);
  // Ends the transaction, and begins the next.
  void Restart(bool commit, bool chain);

  std::string ExportSnapshot();
  void ImportSnapshot(std::string_view id);

  // To be called after reading anything that the client will learn of. See `revealed`.
  void Reveal() {
    if (settings_.values().synchronous_commit) revealed_ = transaction_.dependency();
  }
  // The log must be on disk this far before more is written to the client.
  Csn revealed() const { return revealed_; }

 private:
  struct Mark {
    std::string name;
    Savepoint rows;
    size_t catalog;
    size_t deferred_checks;
    size_t settings;
    size_t notifications;
    uint64_t portals;
    bool read_only;
  };

  Modes DefaultModes() const;
  void Begin(State state, const Modes& modes);
  void Commit();
  void End();
  std::string_view Finish(const ast::Transaction& statement);
  void TakeSavepoint(std::string_view name);
  size_t FindSavepoint(std::string_view name) const;
  void RollbackTo(const Mark& mark);
  void RestoreAccessMode(const Mark& mark);
  void RequireBlock(std::string_view command) const;
  void Warn(SqlState state, std::string_view message);

  CommandContext& commands_;
  StatementContext& session_;
  Transaction& transaction_;
  Settings& settings_;
  Portals& portals_;
  SessionNotifications& notifications_;
  SnapshotExports& exports_;
  TransactionCounts* counts_ = nullptr;
  State state_ = State::kIdle;
  Modes modes_;
  Csn revealed_ = Csn::kNone;
  std::vector<Mark> savepoints_;
  std::vector<std::pair<std::string, Snapshot>> exported_;
};

// 25P01, for a command that makes sense only after BEGIN.
Error OutsideTransactionBlock(std::string_view command);

}  // namespace throngdb
