#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <string>
#include <thread>
#include <vector>

#include "base/error.h"
#include "runtime/fibers/background_slots.h"
#include "runtime/fibers/epoll_worker.h"
#include "runtime/fibers/fiber_context.h"
#include "runtime/fibers/helper_pool.h"
#include "runtime/io/socket.h"
#include "runtime/machine.h"
#include "runtime/runtime.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline runtime_layer {
namespace {

void Pin(std::thread& thread, int core) {
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(core, &only);
  pthread_setaffinity_np(thread.native_handle(), sizeof only, &only);
}

class BackgroundThread final : public Thread {
 public:
  explicit BackgroundThread(std::function<void()> body)
      : thread_([this, body = std::move(body)] {
          body();
          finished_.Wake();
        }) {}
  ~BackgroundThread() override { Join(); }

  void Join() override {
    if (!thread_.joinable()) return;
    finished_.Park();  // So that a fiber's worker is not blocked while the loop winds down.
    thread_.join();
  }

 private:
  Waiter finished_;
  std::thread thread_;
};

class ThreadedRuntime final : public Runtime {
 public:
  explicit ThreadedRuntime(const RuntimeOptions& options) : Runtime(options.worker_count) {
    const size_t fiber_limit = FiberContext::StackLimit() / worker_count();
    for (int index = 0; index < worker_count(); ++index) {
      workers_.push_back(std::make_unique<EpollWorker>(StateOf(index), fiber_limit, *helpers_,
                                                       unfinished_functions_));
    }
    const std::vector<int> cores = AllowedCores();
    for (int index = 0; index < worker_count(); ++index) {
      threads_.emplace_back([this, index] {
        PrepareThread(fmt::format("worker {}", index));
        workers_[index]->Loop();
      });
      if (options.pin_workers && !cores.empty()) Pin(threads_.back(), cores[index % cores.size()]);
    }
  }

  ~ThreadedRuntime() override {
    // A spawned fiber may still need any worker, so none stops before the last has returned.
    while (const uint32_t count = unfinished_functions_) unfinished_functions_.wait(count);
    for (const auto& worker : workers_) worker->Stop();
    for (std::thread& thread : threads_) thread.join();
    helpers_.reset();  // One may still be signalling a worker.
  }

  void Spawn(int worker, std::function<void()> body) override {
    workers_[worker]->Post(*new FunctionJob(std::move(body)));
  }

  void RunOn(int worker, FunctionRef<void()> body) override {
    RunAndWait(*workers_[worker], body, [](Waiter& finished) { finished.Park(); });
  }

  std::unique_ptr<Thread> StartThread(std::string_view name, std::function<void()> body) override {
    return std::make_unique<BackgroundThread>(
        [this, slot = background_slots_.Take(), name = std::string(name), body = std::move(body)] {
          PrepareThread(name);
          internal::thread_state = StateOf(worker_count() + slot);
          body();
          internal::thread_state = {};
          background_slots_.GiveBack(slot);
        });
  }

  void Attach(int worker, std::unique_ptr<Socket> socket) override {
    workers_[worker]->Attach(std::move(socket));
  }

 private:
  internal::ThreadState StateOf(int index) {
    return {.counters = lock_statistics().CountersOf(index), .worker_index = index};
  }

  std::unique_ptr<HelperPool> helpers_ = std::make_unique<HelperPool>();
  std::atomic<uint32_t> unfinished_functions_ = 0;
  BackgroundSlots background_slots_;
  std::vector<std::unique_ptr<EpollWorker>> workers_;
  std::vector<std::thread> threads_;
};

}  // namespace

std::unique_ptr<Runtime> MakeThreadedRuntime(const RuntimeOptions& options) {
  return std::make_unique<ThreadedRuntime>(options);
}

}  // namespace throngdb::inline runtime_layer
