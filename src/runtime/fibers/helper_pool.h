#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

#include "base/function_ref.h"

namespace throngdb::inline runtime_layer {

// The threads behind RunBlocking. They are started as needed, up to a limit.
class HelperPool {
 public:
  ~HelperPool();

  // Parks the caller until `call` has run, and rethrows what it throws.
  void Run(FunctionRef<void()> call);

 private:
  struct Request;

  void Serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Request*> requests_;
  std::vector<std::thread> threads_;
  size_t idle_threads_ = 0;
  bool stopping_ = false;
};

// Names the calling thread, and leaves asynchronous signals to the threads of the application.
void PrepareThread(std::string_view name);

}  // namespace throngdb::inline runtime_layer
