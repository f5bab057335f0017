#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include "base/error.h"
#include "base/function_ref.h"
#include "base/ids.h"
#include "catalog/forward.h"
#include "commands/command_context.h"
#include "runtime/fibers/interrupts.h"
#include "runtime/forward.h"

namespace throngdb::inline session_layer {

class Client;
class SessionListings;

// The open sessions, by process id. Any worker may call; statements do not.
class Backends {
 public:
  struct Backend {
    const SessionListings* session;
    Client* client;
    int worker;
    int32_t secret;  // What a cancel request must know.
    Oid role;
    Oid database;
  };

  // The last `reserved` of the `limit` sessions are for superusers.
  Backends(Runtime& runtime, size_t limit, size_t reserved)
      : runtime_(runtime), limit_(limit), reserved_(reserved) {}

  int32_t NewPid();
  // Throws 53300 if the server, the role or the database has too many. All are counted in one
  // step, so no race lets a session past a limit.
  void Add(int32_t pid, const Backend& backend, const Role& role, const Database& database);
  void Remove(int32_t pid);
  size_t size();
  // Who logged in. Nothing if there is no such session.
  std::optional<Oid> RoleOf(int32_t pid);

  // False if there is no such session, or `secret` is given and wrong.
  bool Signal(int32_t pid, Interrupt interrupt, std::optional<int32_t> secret = std::nullopt);

  // Calls `visit` on each session's own worker, where its state can be read without a lock. So a
  // statement does nothing for the sake of being observed. `visit` must not yield.
  void ForEach(FunctionRef<void(const SessionListings&)> visit);

 private:
  Runtime& runtime_;
  size_t limit_;
  size_t reserved_;
  std::mutex mutex_;
  std::map<int32_t, Backend> by_pid_;
  std::map<Oid, int> sessions_of_role_;
  std::map<Oid, int> sessions_in_database_;
  int32_t last_pid_ = 0;
};

// Signals other sessions, as far as the current role may.
class SessionSignals final : public BackendSignals {
 public:
  SessionSignals(Backends& backends, StatementContext& statement)
      : backends_(backends), statement_(statement) {}

  bool SignalBackend(int32_t pid, Interrupt interrupt) override;

 private:
  Backends& backends_;
  StatementContext& statement_;
};

// For a role that is no superuser, when only the connections kept for those are left.
Error ConnectionsReserved();

}  // namespace throngdb::inline session_layer
