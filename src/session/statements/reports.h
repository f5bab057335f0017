#pragma once

#include <memory>

#include "executor/portal/portals.h"
#include "session/settings/session_settings.h"
#include "session/statements/prepared_statements.h"

namespace throngdb::inline session_layer {

// The statements that give rows but are no plan: SHOW, FETCH and EXPLAIN.
class Reports {
 public:
  Reports(StatementContext& statement, Portals& portals, PreparedStatements& prepared,
          SessionSettings& settings)
      : statement_(statement), portals_(portals), prepared_(prepared), settings_(settings) {}

  // The columns of a statement of any kind, or null if it gives no rows. Those of SHOW and EXPLAIN
  // last until the next call.
  const RowShape* ShapeOf(const Query& query, const CachedPlan* plan) {
    if (query.planned != query.tree) return ShapeOfCommand(query, plan, latest_);
    return plan != nullptr ? plan->rows() : nullptr;
  }
  // For a statement that is no plan. A shape that has to be made is kept in `room`.
  const RowShape* ShapeOfCommand(const Query& query, const CachedPlan* plan,
                                 std::unique_ptr<RowShape>& room);

  // Runs the statement, and leaves its rows in the portal.
  void Fill(Portal& portal);

 private:
  StatementContext& statement_;
  Portals& portals_;
  PreparedStatements& prepared_;
  SessionSettings& settings_;
  std::unique_ptr<RowShape> latest_;
};

}  // namespace throngdb::inline session_layer
