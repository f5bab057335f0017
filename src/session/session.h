#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "session/activity/backends.h"
#include "session/activity/session_listings.h"
#include "session/instance.h"
#include "session/protocol/extended_query.h"
#include "session/protocol/simple_query.h"
#include "session/statements/nested_runner.h"

namespace throngdb::inline session_layer {

struct SessionRequest {
  std::string user;
  std::string database;
  std::vector<std::pair<std::string, std::string>> settings;
  bool takes_reserved_socket = false;  // Descriptors are short, so only a superuser may stay.
  Route route;
  // The server opens it for itself, as the first role. No rule for logins applies, and no setting
  // of that role or of the database.
  bool is_server = false;
};

// One client's state. It logs in, owns the parts that do the work, and joins them; see README.md.
// All text is UTF-8.
//
// It is made, used and destroyed on one worker, by one fiber at a time.
class Session {
 public:
  // Throws if the client may not connect so.
  Session(Instance& instance, Client& client, const SessionRequest& request);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  // Rolls back, and drops temporary tables.
  ~Session();

  // For requests.
  SimpleQuery simple() const { return SimpleQuery(query_parts_); }
  ExtendedQuery extended() const { return ExtendedQuery(query_parts_); }
  RequestCycle& cycle() { return cycle_; }
  ClientOutput& output() { return output_; }
  // What a cancel request must know.
  int32_t secret() const { return secret_; }
  // Starts to load what a short statement touches.
  void Prefetch() const;

  // For the SQL functions that are about the session, and for the server's own jobs.
  Instance& instance() const { return instance_; }
  StatementContext& statement() { return statement_; }
  CommandContext& commands() { return commands_; }
  TransactionBlock& block() { return block_; }
  SessionSettings& settings() { return settings_; }
  SessionNotifications& notifications() { return notifications_; }
  Activity& activity() { return activity_; }
  const RoutineRunner& routines() const { return routines_; }
  const Route& route() const { return listings_.route(); }

 private:
  Session(Instance& instance, Instance::WorkerState& worker, Client& client, const Route& route,
          int32_t pid);

  const Role& Authorize(const SessionRequest& request);

  // Parts refer to each other in both directions, but a constructor uses only those before it.
  Transaction transaction_;
  CatalogSession catalog_;
  SessionSettings settings_;
  Activity activity_;
  StatementLog log_;
  ClientOutput output_;
  StatementContext statement_;
  CommandContext commands_;
  PlanProvider plans_;
  PreparedStatements prepared_;
  Portals portals_;
  SessionNotifications notifications_;
  TransactionBlock block_;
  PortalOpener opener_;
  PortalRunner runner_;
  QueryParts query_parts_;
  RequestCycle cycle_;

  // A short statement touches nothing from here on.
  Reports reports_;
  UtilityCommands utilities_;
  NestedRunner nested_;
  RoutineRunner routines_;
  SessionSignals signals_;
  SessionListings listings_;
  Instance& instance_;
  int32_t secret_;
  bool is_logged_in_ = false;  // The destructor runs after a refused login too.
};

}  // namespace throngdb::inline session_layer
