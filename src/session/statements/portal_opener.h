#pragma once

#include <memory>
#include <string_view>

#include "executor/portal/portals.h"
#include "session/activity/current_text.h"
#include "session/plans/plan_provider.h"

namespace throngdb::inline session_layer {

// Makes portals. That of an EXECUTE gets the plan of the prepared statement, and its arguments.
class PortalOpener {
 public:
  PortalOpener(StatementContext& statement, Portals& portals, Pool<Workspace>& workspaces,
               PreparedStatements& prepared, PlanProvider& plans, CurrentText& text)
      : statement_(statement),
        portals_(portals),
        workspaces_(workspaces),
        prepared_(prepared),
        plans_(plans),
        text_(text) {}

  // It has a workspace if it has a plan.
  Portal& Open(std::string_view name, const std::shared_ptr<Query>& query,
               std::shared_ptr<CachedPlan> plan);
  // For a portal that was made elsewhere, and has a workspace. Does nothing for other statements.
  void BindIfExecute(Portal& portal);

 private:
  void BindExecute(Portal& portal, const ast::Execute& statement);

  StatementContext& statement_;
  Portals& portals_;
  Pool<Workspace>& workspaces_;
  PreparedStatements& prepared_;
  PlanProvider& plans_;
  CurrentText& text_;
};

}  // namespace throngdb::inline session_layer
