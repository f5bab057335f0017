#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "routines/routine_runner.h"
#include "routines/statement_runner.h"
#include "session/statements/portal_opener.h"
#include "session/statements/reports.h"
#include "session/statements/utility_commands.h"

namespace throngdb::inline session_layer {

// Plans and runs the statements of a session's routines.
class NestedRunner final : public StatementRunner {
 public:
  struct Parts {
    StatementContext& statement;
    PlanProvider& plans;
    QueryCache& queries;
    PortalOpener& opener;
    Reports& reports;
    UtilityCommands& utilities;
    RoutineRunner& routines;
    TransactionBlock& block;
    SessionSettings& settings;
    const Interrupts& interrupts;
  };

  explicit NestedRunner(const Parts& parts) : parts_(parts) {}

  NameScope scope() override { return parts_.plans.scope(); }
  std::vector<std::shared_ptr<Query>> Parse(std::string_view sql) override;
  std::shared_ptr<CachedPlan> PlanWithVariables(Query& query, const PlanOptions& options,
                                                FunctionRef<bool(const CachedPlan&)> fits,
                                                FunctionRef<void(CachedPlan&)> describe) override {
    return parts_.plans.PlanInRoutine(query, options, fits, describe);
  }
  std::shared_ptr<CachedPlan> PlanWithArguments(const std::shared_ptr<Query>& query,
                                                std::span<const Oid> types,
                                                std::span<const Value> values) override;
  void Start(NestedStatement& statement, const PlanOptions& options, const Snapshot* snapshot,
             bool may_commit) override;

  void BeginInnerBlock() override { parts_.block.BeginInnerBlock(); }
  void EndInnerBlock(bool keep) override { parts_.block.EndInnerBlock(keep); }
  void RestartTransaction(bool commit, bool chain) override { parts_.block.Restart(commit, chain); }
  void RunWithSettings(const Routine& routine, FunctionRef<void()> work) override {
    parts_.settings.RunWithSettingsOf(routine, work);
  }
  bool is_ending() const override { return parts_.interrupts.terminating(); }

 private:
  Parts parts_;
};

}  // namespace throngdb::inline session_layer
