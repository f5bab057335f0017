#include "session/activity/backends.h"

#include <vector>

#include "catalog/object.h"
#include "runtime/runtime.h"
#include "session/protocol/client.h"

namespace throngdb::inline session_layer {
namespace {

bool IsAtConnectionLimit(const std::map<Oid, int>& counts, Oid oid, int limit) {
  const auto found = counts.find(oid);
  return limit >= 0 && (found != counts.end() ? found->second : 0) >= limit;
}

void CountSessionOut(std::map<Oid, int>& counts, Oid oid) {
  if (--counts[oid] == 0) counts.erase(oid);
}

}  // namespace

Error ConnectionsReserved() {
  return Error(sqlstate::kTooManyConnections,
               "remaining connection slots are reserved for non-replication superuser connections");
}

int32_t Backends::NewPid() {
  constexpr int32_t kFirstPid = 1000;
  const std::lock_guard lock(mutex_);
  do {
    last_pid_ = last_pid_ < kFirstPid || last_pid_ == INT32_MAX ? kFirstPid : last_pid_ + 1;
  } while (by_pid_.contains(last_pid_));
  return last_pid_;
}

void Backends::Add(int32_t pid, const Backend& backend, const Role& role,
                   const Database& database) {
  const std::lock_guard lock(mutex_);
  if (by_pid_.size() >= limit_) {
    throw Error(sqlstate::kTooManyConnections, "sorry, too many clients already");
  }
  if (!role.superuser) {
    if (by_pid_.size() + reserved_ >= limit_) throw ConnectionsReserved();
    if (IsAtConnectionLimit(sessions_of_role_, role.oid, role.connection_limit))
      throw Error(sqlstate::kTooManyConnections, "too many connections for role \"{}\"", role.name);
    if (IsAtConnectionLimit(sessions_in_database_, database.oid, database.connection_limit)) {
      throw Error(sqlstate::kTooManyConnections, "too many connections for database \"{}\"",
                  database.name);
    }
  }
  by_pid_.emplace(pid, backend);
  ++sessions_of_role_[backend.role];
  ++sessions_in_database_[backend.database];
}

void Backends::Remove(int32_t pid) {
  const std::lock_guard lock(mutex_);
  const Backend backend = by_pid_.extract(pid).mapped();
  CountSessionOut(sessions_of_role_, backend.role);
  CountSessionOut(sessions_in_database_, backend.database);
}

size_t Backends::size() {
  const std::lock_guard lock(mutex_);
  return by_pid_.size();
}

std::optional<Oid> Backends::RoleOf(int32_t pid) {
  const std::lock_guard lock(mutex_);
  const auto found = by_pid_.find(pid);
  return found != by_pid_.end() ? std::optional(found->second.role) : std::nullopt;
}

bool Backends::Signal(int32_t pid, Interrupt interrupt, std::optional<int32_t> secret) {
  const std::lock_guard lock(mutex_);
  const auto found = by_pid_.find(pid);
  if (found == by_pid_.end() || (secret && *secret != found->second.secret)) return false;
  Client& client = *found->second.client;
  client.interrupts().Raise(interrupt);
  if (interrupt == Interrupt::kTerminate) client.Wake();
  return true;
}

void Backends::ForEach(FunctionRef<void(const SessionListings&)> visit) {
  for (int worker = 0; worker < runtime_.worker_count(); ++worker) {
    runtime_.RunOn(worker, [&] {
      std::vector<const SessionListings*> own;
      {
        const std::lock_guard lock(mutex_);
        for (const auto& [pid, backend] : by_pid_) {
          if (backend.worker == worker) own.push_back(backend.session);
        }
      }
      for (const SessionListings* session : own) visit(*session);
    });
  }
}

bool SessionSignals::SignalBackend(int32_t pid, Interrupt interrupt) {
  const std::optional<Oid> owner = backends_.RoleOf(pid);
  if (!owner) return false;
  if (Access(statement_.catalog(), *owner).superuser())
    statement_.access().RequireSuperuser("signal a superuser's session");
  if (!statement_.access().HasPowersOf(*owner) &&
      !statement_.access().HasPowersOf(kSignalBackendRole)) {
    throw Error(sqlstate::kInsufficientPrivilege,
                "must be a member of the session's role or of pg_signal_backend to signal it");
  }
  return backends_.Signal(pid, interrupt);
}

}  // namespace throngdb::inline session_layer
