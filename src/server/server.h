#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "runtime/disk.h"
#include "runtime/runtime.h"
#include "runtime/waiter.h"
#include "server/listener.h"
#include "server/message_socket.h"
#include "session/instance.h"

namespace throngdb {

class Connection;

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

  Instance& instance() { return *instance_; }
  Pool<Buffers>& buffers(int worker) { return workers_[worker].buffers; }

  // Gives a new client to the worker that has the fewest, or turns it away.
  void Admit(Descriptor socket);
  void Forget(Connection& connection);

 private:
  struct alignas(64) WorkerState {
    Pool<Buffers> buffers;
    alignas(64) size_t connection_count = 0;  // Guarded by `mutex_`.
  };

  void Disconnect();

  std::vector<WorkerState> workers_;
  size_t socket_limit_;
  Listeners listeners_;

  std::mutex mutex_;
  std::unordered_set<Connection*> connections_;
  bool stopping_ = false;
  Condition connection_ended_;

  std::unique_ptr<Disk> disk_;
  std::unique_ptr<Instance> instance_;
  std::unique_ptr<Runtime> runtime_;  // Last, since its sockets and fibers use the rest.
};

}  // namespace throngdb
