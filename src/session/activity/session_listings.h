#pragma once

#include <cstdint>
#include <vector>

#include "executor/forward.h"
#include "session/activity/activity.h"
#include "session/protocol/client.h"
#include "system/system.h"

namespace throngdb::inline session_layer {

class Instance;
class PreparedStatements;
class SessionSettings;
class TransactionBlock;

// The rows of the system views that describe one session, and those that gather them all.
class SessionListings final : public ActivitySources {
 public:
  struct Parts {
    Instance& instance;
    StatementContext& statement;
    const Activity& activity;
    SessionSettings& settings;
    const TransactionBlock& block;
    const PreparedStatements& prepared;
    const Portals& portals;
  };

  SessionListings(const Parts& parts, Route route);

  const Route& route() const { return route_; }
  // This session's row of pg_stat_activity. Call it on the session's worker.
  ActivityRow OwnActivity() const;

  std::vector<SettingRow> ListSettings() override;
  std::vector<PreparedStatementRow> ListPreparedStatements() override;
  std::vector<CursorRow> ListCursors() override;
  std::vector<ActivityRow> ListActivity() override;
  std::vector<StatementTally> ListStatements() override;
  WorkCounts CountWork() override;

 private:
  Parts parts_;
  Route route_;
  int64_t start_time_;
};

}  // namespace throngdb::inline session_layer
