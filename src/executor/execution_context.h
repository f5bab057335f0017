#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/override.h"
#include "catalog/access.h"
#include "catalog/catalog_session.h"
#include "compiler/compiler.h"
#include "executor/spill/spill_file.h"
#include "table/transaction.h"
#include "types/core/context.h"

namespace throngdb {

namespace ast {
struct Set;
}

class DeferredChecks;
class Snapshot;
class DomainChecker;
class ForeignKeyPlans;
struct SequenceMemory;
struct TransitionTables;

enum class NoticeLevel : uint8_t { kDebug, kLog, kInfo, kNotice, kWarning };

// A row that the event lacks is null.
struct TriggerCall {
  const Trigger& trigger;
  TriggerEvent event;
  Value old_row;
  Value new_row;
  RowId row = RowId::kNone;  // Where it is stored, if it is.
  std::shared_ptr<const TransitionTables> transitions;
};

// The client's end of COPY FROM STDIN and COPY TO STDOUT. Every method may park the fiber.
class CopyStream {
 public:
  virtual void BeginCopyIn(bool binary, size_t columns) = 0;
  // The next piece, valid until the next call; empty at the end. Throws if the client gives up.
  virtual std::string_view ReadCopyData() = 0;

  virtual void BeginCopyOut(bool binary, size_t columns) = 0;
  // One message: a row, a header or a trailer.
  virtual void WriteCopyData(std::string_view bytes) = 0;
  virtual void EndCopyOut() = 0;

 protected:
  ~CopyStream() = default;
};

// A session, as statements and functions see it. The session layer fills in what is abstract here
// and in the base classes. Use it from the session's fiber.
class ExecutionContext : public FunctionHost, public PlanHost {
 public:
  ExecutionContext(Transaction& transaction, CatalogSession& catalog_session,
                   const Registry& registry);
  ExecutionContext(const ExecutionContext&) = delete;
  ExecutionContext& operator=(const ExecutionContext&) = delete;
  ~ExecutionContext() override;

  virtual int32_t pid() const = 0;
  virtual Oid current_role() const = 0;
  virtual Oid session_role() const = 0;
  // Also true among several statements of one simple query.
  virtual bool in_transaction_block() const = 0;
  // As SHOW gives it; no value if there is no such setting.
  virtual std::optional<std::string> GetSetting(std::string_view name) = 0;
  // What ALTER ROLE or ALTER DATABASE stores for a SET or RESET of one setting. Throws as SET
  // would.
  virtual ScopedSetting CheckSetting(const ast::Set& statement) = 0;
  virtual bool MaySet(std::string_view setting) = 0;
  // What one sort, hash table or store of rows may hold before it spills.
  virtual size_t work_memory_bytes() const = 0;
  virtual void SendNotice(NoticeLevel level, const Diagnostic& notice) = 0;
  virtual CopyStream& copy_stream() = 0;
  // False if there is no such session. Throws 42501 if the current role may not signal it.
  virtual bool SignalBackend(int32_t target_pid, Interrupt interrupt) = 0;
  // For commands that span transactions, such as CREATE INDEX CONCURRENTLY.
  virtual void CommitAndBegin() = 0;
  // What the trigger's function returns: a row of the table's type in the context's arena, or null.
  virtual Value FireTrigger(const TriggerCall& call) = 0;
  // Throws what is wrong with the body of a routine, which is in the catalog.
  virtual void CheckRoutine(const Routine& routine) = 0;
  // Makes `role` the current one, over any that the session has chosen. With 0, the session's
  // choice applies again. Returns what to pass in order to go back.
  virtual Oid ActAs(Oid role) = 0;
  // The second undoes every change of a setting since the first.
  virtual size_t MarkSettings() = 0;
  virtual void RestoreSettings(size_t mark) = 0;

  // For as long as it lives, the functions that are called find what has called them.
  class Running {
   public:
    // Either may be null.
    Running(ExecutionContext& session, const Plan* running, const Snapshot* reading)
        : plan(running),
          snapshot(reading),
          outer(std::exchange(session.running_, this)),
          session_(session) {}
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running() { session_.running_ = outer; }

    const Plan* const plan;
    const Snapshot* const snapshot;
    const Running* const outer;

   private:
    ExecutionContext& session_;
  };
  const Running* running() const { return running_; }
  // The actions of foreign keys that are under way. Each counts as a trigger.
  int action_depth() const { return action_depth_; }
  [[nodiscard]] Override<int> EnterAction() { return {action_depth_, action_depth_ + 1}; }
  // Under session_replication_role = replica.
  bool is_replica() const { return is_replica_; }
  // Throws 42501, with "cannot" and `deed`, during Maintenance.
  void RequireUnrestricted(std::string_view deed) const;

  Transaction& transaction() const { return transaction_; }
  CatalogSession& catalog_session() const { return catalog_session_; }
  SpillSpace spill_space();
  SpillQuota& spill_quota() { return spill_quota_; }
  // What the current role may do. It lasts until the role or the catalog changes.
  const Access& access();

  const CatalogView& catalog() final { return catalog_session_.view(); }
  Context& context() final { return context_; }
  void LockTable(const Table& table, PlanLockMode mode) final;

  Csn snapshot_csn() final;
  void CheckDomain(const Type& domain, Value value) final;
  int64_t ClockTime() final;

  // The session calls these along with the Transaction's methods. RunDeferredChecks comes first at
  // commit, and may throw. ForgetDeferredChecks follows both Commit and Rollback.
  size_t MarkDeferredChecks();
  void RollBackDeferredChecks(size_t mark);
  void RunDeferredChecks();
  void ForgetDeferredChecks();

  // SET CONSTRAINTS, for deferrable constraints; an empty list means ALL.
  void SetConstraints(std::span<const Oid> constraints, bool deferred);
  // Throws 55006, naming `command`, if a change to the table has yet to be checked.
  void RequireNoDeferredChecks(const Table& table, std::string_view command);

  // DISCARD SEQUENCES.
  void DiscardSequences();

  // For the executor. Each is made on first use.
  DeferredChecks& deferred_checks();
  ForeignKeyPlans& foreign_key_plans();
  SequenceMemory& sequence_memory();

  // Saves each index look-up and write an allocation. Its contents last until the next call.
  std::string& EmptyKeyBuffer() {
    key_buffer_.clear();
    if (key_buffer_.capacity() > kLargestKeptKeyBytes) key_buffer_.shrink_to_fit();
    return key_buffer_;
  }

 protected:
  void SetReplica(bool is_replica) { is_replica_ = is_replica; }

 private:
  static constexpr size_t kLargestKeptKeyBytes = 8192;

  Transaction& transaction_;
  CatalogSession& catalog_session_;
  Context context_;
  SpillQuota spill_quota_;
  std::optional<Access> access_;
  uint64_t access_version_ = 0;
  std::unique_ptr<DeferredChecks> deferred_checks_;
  std::unique_ptr<DomainChecker> domain_checker_;
  std::unique_ptr<ForeignKeyPlans> foreign_key_plans_;
  std::unique_ptr<SequenceMemory> sequence_memory_;
  std::string key_buffer_;
  const Running* running_ = nullptr;
  int action_depth_ = 0;
  bool is_replica_ = false;
  bool is_restricted_ = false;

  friend class Maintenance;
};

// Runs a user's functions with the privileges of whoever chose them.
class ActingAs {
 public:
  ActingAs(ExecutionContext& session, Oid role) : session_(session), outer_(session.ActAs(role)) {}
  ActingAs(const ActingAs&) = delete;
  ActingAs& operator=(const ActingAs&) = delete;
  ~ActingAs() { session_.ActAs(outer_); }

 private:
  ExecutionContext& session_;
  Oid outer_;
};

// Runs the functions of a table's definition as its owner, on behalf of a role that may have more
// privileges. So they must leave nothing in the session for that role to run into.
class Maintenance {
 public:
  Maintenance(ExecutionContext& session, Oid owner)
      : session_(session),
        owner_(session, owner),
        settings_(session.MarkSettings()),
        restricted_(session.is_restricted_, true) {}
  Maintenance(const Maintenance&) = delete;
  Maintenance& operator=(const Maintenance&) = delete;
  ~Maintenance() { session_.RestoreSettings(settings_); }

 private:
  ExecutionContext& session_;
  ActingAs owner_;
  size_t settings_;
  Override<bool> restricted_;
};

// Adds the sequence, advisory lock and lock-wait functions, whose host is an ExecutionContext.
void RegisterExecutorFunctions(Registry& registry);

}  // namespace throngdb
