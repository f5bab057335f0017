#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/fibers/worker.h"
#include "runtime/io/descriptor.h"

namespace throngdb::inline runtime_layer {

class HelperPool;
class Socket;

// A worker with a thread and an epoll loop of its own. Any thread may call the public methods but
// Loop and Forget, which belong to that thread.
class EpollWorker final : public Worker {
 public:
  // `unfinished_functions` counts the posted functions of all workers, from Post to their return.
  EpollWorker(const internal::ThreadState& state, size_t fiber_limit, HelperPool& helpers,
              std::atomic<uint32_t>& unfinished_functions);
  ~EpollWorker() override;

  // Returns after Stop, once no fiber is left. Idle sockets are destroyed.
  void Loop();
  void Stop();

  void Post(internal::Job& job) override;
  void RunBlocking(FunctionRef<void()> call) override;
  bool SliceIsOver() override;

  void Attach(std::unique_ptr<Socket> socket);
  void WakeSocket(Socket& socket);
  void Forget(Socket& socket);

  // Ends the worker's epoll_wait.
  void Signal();

 private:
  void Execute(internal::Job& job) override;

  void Poll();
  void SetAlarm();
  void DrainInbox();
  void RunBatch();
  void SignalIfSleeping();

  void Adopt(Socket* socket);
  void OnEvents(Socket& socket, uint32_t events);
  void Activate(Socket& socket);
  void ActivateWokenSockets();
  void Serve(Socket& socket);
  void Destroy(Socket& socket);

  HelperPool& helpers_;
  std::atomic<uint32_t>& unfinished_functions_;
  Descriptor epoll_;
  Descriptor doorbell_;
  Descriptor alarm_;
  Instant alarm_deadline_ = kNever;
  Instant slice_end_ = kNever;
  std::vector<std::unique_ptr<Socket>> sockets_;

  // What other threads write, on cache lines of its own.
  alignas(64) std::atomic<internal::Job*> inbox_ = nullptr;  // Newest first.
  std::atomic<bool> sleeping_ = false;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> has_woken_sockets_ = false;
  std::mutex woken_sockets_mutex_;
  std::vector<Socket*> woken_sockets_;
};

}  // namespace throngdb::inline runtime_layer
