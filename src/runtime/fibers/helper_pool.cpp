#include "runtime/fibers/helper_pool.h"

#include <pthread.h>

#include <csignal>
#include <exception>
#include <string>
#include <system_error>

#include "base/check.h"
#include "runtime/fibers/thread_state.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline runtime_layer {
namespace {

// Enough to keep a fast device's queue full.
constexpr size_t kMaxThreads = 64;

uintptr_t StackLimitOfThisThread() {
  constexpr uintptr_t kReserveBytes = 256 << 10;
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t bytes = 0;
  THRONG_CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(lowest) + kReserveBytes;
}

}  // namespace

struct HelperPool::Request {
  FunctionRef<void()> call;
  std::exception_ptr failure;
  Waiter finished;
};

HelperPool::~HelperPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void HelperPool::Run(FunctionRef<void()> call) {
  Request request{.call = call};
  {
    const std::lock_guard lock(mutex_);
    if (requests_.size() >= idle_threads_ && threads_.size() < kMaxThreads) {
      try {
        threads_.emplace_back([this] { Serve(); });
      } catch (const std::system_error&) {
        if (threads_.empty()) throw;  // Otherwise those that exist will get to it.
      }
    }
    requests_.push_back(&request);
  }
  changed_.notify_one();
  request.finished.Park();
  if (request.failure) std::rethrow_exception(request.failure);
}

void HelperPool::Serve() {
  PrepareThread("helper");
  internal::thread_state.stack_limit = StackLimitOfThisThread();
  std::unique_lock lock(mutex_);
  for (;;) {
    ++idle_threads_;
    changed_.wait(lock, [this] { return stopping_ || !requests_.empty(); });
    --idle_threads_;
    if (requests_.empty()) return;
    Request& request = *requests_.front();
    requests_.pop_front();
    lock.unlock();
    try {
      request.call();
    } catch (...) {
      request.failure = std::current_exception();
    }
    request.finished.Wake();
    lock.lock();
  }
}

void PrepareThread(std::string_view name) {
  constexpr size_t kLongestName = 15;
  pthread_setname_np(pthread_self(), std::string(name.substr(0, kLongestName)).c_str());
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace throngdb::inline runtime_layer
