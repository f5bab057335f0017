#pragma once

#include <cstdint>
#include <optional>

#include "routines/routine_runner.h"
#include "session/statements/reports.h"
#include "session/statements/utility_commands.h"

namespace throngdb::inline session_layer {

// Runs a portal for the client, whichever protocol made it, and sends its rows.
class PortalRunner {
 public:
  PortalRunner(StatementContext& statement, Portals& portals, TransactionBlock& block,
               ClientOutput& output, Reports& reports, UtilityCommands& utilities,
               RoutineRunner& routines)
      : statement_(statement),
        portals_(portals),
        block_(block),
        output_(output),
        reports_(reports),
        utilities_(utilities),
        routines_(routines) {}

  // See Reports::ShapeOf.
  const RowShape* ShapeOf(const Query& query, const CachedPlan* plan) {
    return reports_.ShapeOf(query, plan);
  }
  // A `max_rows` of 0 means all. Nothing if the portal is suspended.
  std::optional<CommandResult> Run(Portal& portal, uint64_t max_rows);

 private:
  std::optional<CommandResult> RunPlan(Portal& portal, uint64_t max_rows);
  std::optional<CommandResult> RunReport(Portal& portal, const RowShape& shape, uint64_t max_rows);
  CommandResult RunCommand(Portal& portal);
  std::optional<uint64_t> SendRows(Portal& portal, const RowShape& shape, uint64_t max_rows);

  StatementContext& statement_;
  Portals& portals_;
  TransactionBlock& block_;
  ClientOutput& output_;
  Reports& reports_;
  UtilityCommands& utilities_;
  RoutineRunner& routines_;
};

}  // namespace throngdb::inline session_layer
