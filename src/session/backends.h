#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include "base/function_ref.h"
#include "base/ids.h"
#include "runtime/interrupts.h"

namespace throngdb {

class Client;
class Runtime;
class Session;

// The open sessions, by process id. Any worker may call; statements do not.
class Backends {
 public:
  struct Backend {
    Session* session;
    Client* client;
    int worker;
    int32_t secret;  // What a cancel request must know.
    Oid role;
  };

  Backends(Runtime& runtime, size_t limit) : runtime_(runtime), limit_(limit) {}

  int32_t NewPid();
  // Throws 53300 if there are too many.
  void Add(int32_t pid, const Backend& backend);
  void Remove(int32_t pid);
  size_t size();
  // Who logged in. Nothing if there is no such session.
  std::optional<Oid> RoleOf(int32_t pid);

  // False if there is no such session, or `secret` is given and wrong.
  bool Signal(int32_t pid, Interrupt interrupt, std::optional<int32_t> secret = std::nullopt);

  // Calls `visit` on each session's own worker, where its state can be read without a lock. So a
  // statement does nothing for the sake of being observed. `visit` must not yield.
  void ForEach(FunctionRef<void(Session&)> visit);

 private:
  Runtime& runtime_;
  size_t limit_;
  std::mutex mutex_;
  std::map<int32_t, Backend> by_pid_;
  int32_t last_pid_ = 0;
};

}  // namespace throngdb
