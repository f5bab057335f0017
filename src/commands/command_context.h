// What a command may use beyond what any statement may. Whoever runs commands provides it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/override.h"
#include "commands/copy/copy_stream.h"
#include "executor/statement_context.h"
#include "runtime/fibers/interrupts.h"

namespace throngdb::ast {
struct Set;
}  // namespace throngdb::ast

namespace throngdb::inline commands_layer {

class SettingControl {
 public:
  // As SHOW gives it; no value if there is no such setting.
  virtual std::optional<std::string> Show(std::string_view name) = 0;
  // What ALTER ROLE or ALTER DATABASE stores for a SET or RESET of one setting. Throws as SET
  // would.
  virtual ScopedSetting CheckSetting(const ast::Set& statement) = 0;
  virtual bool MaySet(std::string_view name) = 0;
  // The second undoes every change of a setting since the first.
  virtual size_t TakeSavepoint() = 0;
  virtual void RollbackTo(size_t savepoint) = 0;

 protected:
  ~SettingControl() = default;
};

class TransactionControl {
 public:
  // Also true among several statements of one simple query, and in a routine.
  virtual bool in_transaction_block() const = 0;
  // For commands that span transactions, such as CREATE INDEX CONCURRENTLY.
  virtual void CommitAndBegin() = 0;

 protected:
  ~TransactionControl() = default;
};

class BackendSignals {
 public:
  // False if there is no such session. Throws 42501 if the current role may not signal it.
  virtual bool SignalBackend(int32_t pid, Interrupt interrupt) = 0;

 protected:
  ~BackendSignals() = default;
};

class RoutineChecker {
 public:
  // Throws what is wrong with the body of a routine, which is in the catalog.
  virtual void CheckRoutine(const Routine& routine) = 0;

 protected:
  ~RoutineChecker() = default;
};

// What DDL and COPY run in. It only refers to its parts, which must outlive it.
class CommandContext {
 public:
  struct Parts {
    StatementContext& statement;
    SettingControl& settings;
    TransactionControl& block;
    BackendSignals& signals;
    RoutineChecker& routine_checker;
    CopyStream& copy_stream;
  };

  explicit CommandContext(const Parts& parts) : parts_(parts) {}

  StatementContext& statement() const { return parts_.statement; }
  SettingControl& settings() const { return parts_.settings; }
  TransactionControl& block() const { return parts_.block; }
  BackendSignals& signals() const { return parts_.signals; }
  RoutineChecker& routine_checker() const { return parts_.routine_checker; }
  CopyStream& copy_stream() const { return parts_.copy_stream; }

  // NOLINTNEXTLINE(google-explicit-constructor): commands bind, plan and run SQL throughout.
  operator StatementContext&() const { return statement(); }

  // What nearly every command uses of the statement's context.
  const CatalogView& catalog() const { return statement().catalog(); }
  CatalogSession& catalog_session() const { return statement().catalog_session(); }
  Transaction& transaction() const { return statement().transaction(); }
  Context& context() const { return statement().context(); }
  const SearchPath& search_path() const { return statement().search_path(); }
  Oid current_role() const { return statement().current_role(); }
  const Access& access() const { return statement().access(); }

  // Throws 55006, naming `command`, if a change to the table has yet to be checked.
  void RequireNoDeferredChecks(const Table& table, std::string_view command) const;

 private:
  Parts parts_;
};

// Runs the functions of a table's definition as its owner, on behalf of a role that may have more
// privileges. So they must leave nothing in the session for that role to run into.
class Maintenance {
 public:
  Maintenance(CommandContext& session, Oid owner)
      : settings_(session.settings()),
        owner_(session.statement(), owner),
        savepoint_(settings_.TakeSavepoint()),
        restricted_(session.statement().Restrict()) {}
  Maintenance(const Maintenance&) = delete;
  Maintenance& operator=(const Maintenance&) = delete;
  ~Maintenance() { settings_.RollbackTo(savepoint_); }

 private:
  SettingControl& settings_;
  ActingAs owner_;
  size_t savepoint_;
  Override<bool> restricted_;
};

}  // namespace throngdb::inline commands_layer
