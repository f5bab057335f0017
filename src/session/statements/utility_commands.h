#pragma once

#include <string_view>

#include "session/plans/plan_provider.h"
#include "session/transaction/transaction_block.h"

namespace throngdb::inline session_layer {

// Runs the statements that give no rows and are no plan: those about the session itself here, and
// the rest through the commands layer.
class UtilityCommands {
 public:
  UtilityCommands(CommandContext& commands, TransactionBlock& block, SessionSettings& settings,
                  Portals& portals, PreparedStatements& prepared, PlanProvider& plans,
                  SessionNotifications& notifications)
      : commands_(commands),
        block_(block),
        settings_(settings),
        portals_(portals),
        prepared_(prepared),
        plans_(plans),
        notifications_(notifications) {}

  // `options` are for the query of CREATE TABLE AS.
  CommandResult Run(const Query& query, const PlanOptions& options = {});
  // The cursor takes the plan and the parameters of `source`.
  void DeclareCursor(Portal& source);

 private:
  CommandResult RunDdl(const ast::Statement& statement, const PlanOptions& options);
  void Prepare(const Query& query);
  std::string_view Deallocate(std::string_view name);
  std::string_view Discard(ast::Discard::What what);

  CommandContext& commands_;
  TransactionBlock& block_;
  SessionSettings& settings_;
  Portals& portals_;
  PreparedStatements& prepared_;
  PlanProvider& plans_;
  SessionNotifications& notifications_;
  bool runs_ddl_ = false;
};

}  // namespace throngdb::inline session_layer
