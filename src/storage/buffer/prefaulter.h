#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>

#include "runtime/runtime.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline storage_layer {

// Has the kernel back memory a little ahead of its first use, on a thread of its own. Clearing a
// huge page takes milliseconds, and would otherwise stall all the clients of a worker.
class Prefaulter {
 public:
  Prefaulter(Runtime& runtime, std::span<char> memory);
  ~Prefaulter();

  // Any thread may say how much of the memory, from its start, is in use.
  void NoteUsed(size_t bytes);

 private:
  void Loop();

  const std::span<char> memory_;
  std::atomic<size_t> wanted_bytes_ = 0;
  std::atomic<bool> stopping_ = false;
  Event wake_;
  std::unique_ptr<Thread> thread_;
};

}  // namespace throngdb::inline storage_layer
