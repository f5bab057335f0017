#pragma once

#include "session/protocol/request_cycle.h"
#include "session/statements/portal_opener.h"
#include "session/statements/portal_runner.h"

namespace throngdb::inline session_layer {

// What either protocol needs to take a statement from its text to its tag.
struct QueryParts {
  RequestCycle& cycle;
  StatementContext& statement;
  TransactionBlock& block;
  ClientOutput& output;
  CurrentText& text;
  StatementLog& log;
  PlanCache& cache;
  PlanProvider& plans;
  PreparedStatements& prepared;
  Portals& portals;
  Pool<Workspace>& workspaces;
  PortalOpener& opener;
  PortalRunner& runner;
};

}  // namespace throngdb::inline session_layer
