#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/fibers/thread_state.h"

namespace throngdb::inline runtime_layer {

// A stack of its own, and the switches between it and the scheduler that runs it.
class FiberContext {
 public:
  using Entry = void (*)(void* argument);

  // The first Enter calls `entry`, which must have returned before the context is destroyed.
  // Throws std::bad_alloc if no stack can be mapped.
  FiberContext(Entry entry, void* argument, const internal::ThreadState& state);
  FiberContext(const FiberContext&) = delete;
  FiberContext& operator=(const FiberContext&) = delete;
  ~FiberContext();

  // Called by the scheduler. Returns when the context leaves or its entry returns.
  void Enter();
  // Called from inside.
  void Leave() { SwitchOut(/*finished=*/false); }
  // What it would see of a session's interrupts. Only while it is not running.
  Interrupts* interrupts() const { return saved_state_.interrupts; }

  // How many stacks the process may map, and still have room for all else that it needs.
  static size_t StackLimit();

 private:
  // The Itanium ABI's __cxa_eh_globals: the exceptions being handled and being thrown.
  struct ExceptionState {
    void* caught = nullptr;
    unsigned int uncaught = 0;
  };
  struct Trampoline;

  void SwitchOut(bool finished);
  void SwapThreadState();

  Entry entry_;
  void* argument_;
  char* mapping_;
  void* inner_ = nullptr;
  void* outer_ = nullptr;
  // Of whichever side is not running.
  internal::ThreadState saved_state_;
  ExceptionState saved_exceptions_;
  // For the sanitizers.
  [[maybe_unused]] const void* outer_stack_ = nullptr;
  [[maybe_unused]] size_t outer_stack_bytes_ = 0;
  [[maybe_unused]] void* inner_identity_ = nullptr;
  [[maybe_unused]] void* outer_identity_ = nullptr;
};

}  // namespace throngdb::inline runtime_layer
