#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "base/function_ref.h"
#include "runtime/sync/lock_statistics.h"

namespace throngdb::inline runtime_layer {

class Socket;

// At most this many background threads run at once. Each has an index of its own after those of
// the workers, so an array with an entry for everyone has Runtime::slot_count() entries.
inline constexpr int kBackgroundSlots = 6;

// A background loop. The destructor waits for it to return, so tell it to stop first.
class Thread {
 public:
  virtual ~Thread() = default;
  virtual void Join() = 0;
};

// Workers, and the fibers that run on them.
//
// Any thread may call. A fiber stays on its worker, and between two yields (Yield, any wait,
// RunBlocking) no other fiber of that worker runs, so per-worker state needs no lock. An exception
// that escapes a spawned fiber or a background thread stops the process. The destructor waits for
// every fiber to return; background threads must have been joined before.
class Runtime {
 public:
  virtual ~Runtime() = default;

  int worker_count() const { return worker_count_; }
  int slot_count() const { return worker_count_ + kBackgroundSlots; }
  LockStatistics& lock_statistics() { return lock_statistics_; }

  virtual void Spawn(int worker, std::function<void()> body) = 0;

  // Runs `body` on a fiber of `worker`, waits for it, and rethrows what it throws. Fibers and
  // outside threads may call it. From outside, it is also what makes a simulation advance.
  virtual void RunOn(int worker, FunctionRef<void()> body) = 0;

  // In a simulation the thread is a fiber with a worker to itself.
  virtual std::unique_ptr<Thread> StartThread(std::string_view name,
                                              std::function<void()> body) = 0;

  // Has `worker` serve the socket until Socket::Serve returns false. A simulation has no sockets.
  virtual void Attach(int worker, std::unique_ptr<Socket> socket) = 0;

 protected:
  explicit Runtime(int worker_count)
      : worker_count_(worker_count), lock_statistics_(worker_count + kBackgroundSlots) {}

 private:
  int worker_count_;
  LockStatistics lock_statistics_;
};

struct RuntimeOptions {
  int worker_count = 1;
  bool pin_workers = false;  // To the cores that the process may use, in order.
};

// One thread and one epoll loop for each worker.
std::unique_ptr<Runtime> MakeThreadedRuntime(const RuntimeOptions& options);

// All workers on the calling thread, interleaved as `seed` dictates, under a virtual clock. Outside
// its fibers, call only Spawn, RunOn, StartThread and Thread::Join.
std::unique_ptr<Runtime> MakeSimulatedRuntime(int worker_count, uint64_t seed);

}  // namespace throngdb::inline runtime_layer
