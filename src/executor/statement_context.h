#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/override.h"
#include "catalog/access.h"
#include "catalog/catalog_session.h"
#include "compiler/compiler.h"
#include "executor/notices.h"
#include "executor/spill/spill_file.h"
#include "table/transaction.h"
#include "transaction/forward.h"
#include "types/core/context.h"

namespace throngdb::inline executor_layer {

class DeferredChecks;
class DomainChecker;
class ForeignKeyPlans;
struct SequenceMemory;
struct TransitionTables;

// A row that the event lacks is null.
struct TriggerCall {
  const Trigger& trigger;
  TriggerEvent event;
  Value old_row;
  Value new_row;
  RowId row = RowId::kNone;  // Where it is stored, if it is.
  std::shared_ptr<const TransitionTables> transitions;
};

class RoutineCaller : public FunctionCaller {
 public:
  // What the trigger's function returns: a row of the table's type in the context's arena, or null.
  virtual Value FireTrigger(const TriggerCall& call) = 0;
};

// The settings that planning and execution consult.
struct StatementSettings {
  std::vector<std::string> search_path;
  // What one sort, hash table or store of rows may hold before it spills.
  int64_t work_memory_bytes = 0;
  // session_replication_role = replica: foreign keys and ordinary triggers are off.
  bool is_replication_role_replica = false;
};

// All that statements run in: a transaction, a view of the catalog, a role, settings and spill
// space. It knows of no client, and calls upwards only to run a routine and to send a notice.
//
// It serves one statement after another, and those that they nest, on one fiber at a time.
class StatementContext : public PlanHost, private DomainChecks {
 public:
  // All of these must outlive the context.
  struct Parts {
    CatalogSession& catalog_session;  // With its transaction.
    const Registry& registry;
    TableStatistics& statistics;
    const StatementSettings& settings;
    RoutineCaller& routines;
    NoticeSink& notices;
  };

  explicit StatementContext(const Parts& parts);
  StatementContext(const StatementContext&) = delete;
  StatementContext& operator=(const StatementContext&) = delete;
  ~StatementContext() override;

  Transaction& transaction() const { return transaction_; }
  CatalogSession& catalog_session() const { return catalog_session_; }
  const StatementSettings& settings() const { return settings_; }
  RoutineCaller& routines() const { return static_cast<RoutineCaller&>(*context_.routines); }
  NoticeSink& notices() const { return notices_; }
  int32_t pid() const;
  SpillSpace spill_space();
  SpillQuota& spill_quota() { return spill_quota_; }

  const CatalogView& catalog() final { return catalog_session_.view(); }
  Context& context() final { return context_; }
  TableStatistics& statistics() final { return statistics_; }
  void LockTable(const Table& table, PlanLockMode mode) final;
  Csn snapshot_csn() final;

  const SearchPath& search_path() final {
    if (path_version_ != catalog().version()) ResolveSearchPath();
    return path_;
  }
  // Grows whenever a name may have come to mean something else.
  uint64_t naming_serial() {
    search_path();
    return naming_serial_;
  }
  // To be called when the setting has changed.
  void ForgetSearchPath() { path_version_ = kNoVersion; }

  // `chosen` is the session's role, or that of SET ROLE.
  void SetRoles(Oid session, Oid chosen);
  Oid session_role() const { return session_role_; }
  Oid chosen_role() const { return chosen_role_; }
  Oid current_role() const { return is_acting() ? acting_role_ : chosen_role_; }
  // Makes `role` the current one, over the chosen. With 0, that applies again. Returns what to pass
  // in order to go back.
  Oid ActAs(Oid role);
  bool is_acting() const { return acting_role_ != 0; }
  // What the current role may do. It lasts until the role or the catalog changes.
  const Access& access();
  // While the result lives, RequireUnrestricted throws 42501, with "cannot" and `deed`.
  [[nodiscard]] Override<bool> Restrict() { return {is_restricted_, true}; }
  void RequireUnrestricted(std::string_view deed) const;

  // For as long as it lives, the functions that are called find what has called them.
  class Running {
   public:
    // Either may be null.
    Running(StatementContext& session, const Plan* running, const Snapshot* reading)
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
    StatementContext& session_;
  };
  const Running* running() const { return running_; }
  // The actions of foreign keys that are under way. Each counts as a trigger.
  int action_depth() const { return action_depth_; }
  [[nodiscard]] Override<int> EnterAction() { return {action_depth_, action_depth_ + 1}; }

  // Each is made on first use.
  DeferredChecks& deferred_checks();
  ForeignKeyPlans& foreign_key_plans();
  SequenceMemory& sequence_memory();
  bool has_deferred_checks() const { return deferred_checks_ != nullptr; }
  void ForgetDeferredChecks();
  void ForgetSequences();

  // Saves each index look-up and write an allocation. Its contents last until the next call.
  std::string& EmptyKeyBuffer() {
    key_buffer_.clear();
    if (key_buffer_.capacity() > kLargestKeptKeyBytes) key_buffer_.shrink_to_fit();
    return key_buffer_;
  }

 private:
  static constexpr size_t kLargestKeptKeyBytes = 8192;
  static constexpr uint64_t kNoVersion = UINT64_MAX;

  void CheckDomain(const Type& domain, Value value) final;
  void ResolveSearchPath();

  Transaction& transaction_;
  CatalogSession& catalog_session_;
  TableStatistics& statistics_;
  const StatementSettings& settings_;
  NoticeSink& notices_;
  Context context_;
  Oid session_role_ = 0;
  Oid chosen_role_ = 0;
  Oid acting_role_ = 0;
  bool is_restricted_ = false;
  const Running* running_ = nullptr;
  int action_depth_ = 0;
  uint64_t path_version_ = kNoVersion;  // Of the catalog, when `path_` was resolved.
  uint64_t naming_serial_ = 0;
  SearchPath path_;
  SpillQuota spill_quota_;
  std::optional<Access> access_;
  uint64_t access_version_ = 0;
  std::unique_ptr<DeferredChecks> deferred_checks_;
  std::unique_ptr<DomainChecker> domain_checker_;
  std::unique_ptr<ForeignKeyPlans> foreign_key_plans_;
  std::unique_ptr<SequenceMemory> sequence_memory_;
  std::string key_buffer_;
};

// Runs a user's functions with the privileges of whoever chose them.
class ActingAs {
 public:
  ActingAs(StatementContext& session, Oid role) : session_(session), outer_(session.ActAs(role)) {}
  ActingAs(const ActingAs&) = delete;
  ActingAs& operator=(const ActingAs&) = delete;
  ~ActingAs() { session_.ActAs(outer_); }

 private:
  StatementContext& session_;
  Oid outer_;
};

// Adds the sequence, advisory lock and lock-wait functions.
void RegisterExecutorFunctions(Registry& registry);

}  // namespace throngdb::inline executor_layer
