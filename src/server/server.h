#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "runtime/io/disk.h"
#include "runtime/runtime.h"
#include "runtime/sync/waiter.h"
#include "server/listener.h"
#include "server/message_socket.h"
#include "server/password_screen.h"
#include "session/instance.h"

namespace throngdb::inline server_layer {

class Connection;
class MetricsEndpoint;
struct LoginPolicy;

// Serves one data folder to clients, from construction to destruction.
//
// Make, stop and destroy it on a thread that is not a worker. The other methods are for workers.
class Server {
 public:
  // Returns once clients can connect. Throws if the folder or an address cannot be had.
  explicit Server(Settings settings);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // Disconnects the clients, rolling back their transactions, and closes the folder cleanly.
  void Stop();
  // Reads the rules and the certificate again too. If it throws, nothing has changed.
  void Reconfigure(const Settings& settings);

  Instance& instance() { return *instance_; }
  PasswordScreen& password_screen() { return password_screen_; }
  Pool<Buffers>& buffers(int worker) { return workers_[worker].buffers; }

  const std::shared_ptr<const LoginPolicy>& login_policy(int worker) {
    return workers_[worker].login_policy;
  }

  // Gives a new client to the worker that has the fewest, or turns it away.
  void Admit(Descriptor socket);
  void Forget(Connection& connection);

 private:
  struct alignas(64) WorkerState {
    Pool<Buffers> buffers;
    std::shared_ptr<const LoginPolicy> login_policy;
    alignas(64) size_t connection_count = 0;  // Guarded by `mutex_`.
  };

  void Disconnect();
  void Open(Settings settings);

  std::vector<WorkerState> workers_;
  size_t max_connections_;
  Listeners listeners_;
  PasswordScreen password_screen_;

  std::mutex mutex_;
  std::unordered_set<Connection*> connections_;
  size_t free_reserved_sockets_;  // Superusers may take a few descriptors beyond clients' share.
  bool stopping_ = false;
  Condition connection_ended_;

  std::unique_ptr<Disk> disk_;
  std::unique_ptr<Instance> instance_;
  std::unique_ptr<Runtime> runtime_;  // After all that its sockets and fibers use.
  std::unique_ptr<MetricsEndpoint> metrics_;
};

}  // namespace throngdb::inline server_layer
