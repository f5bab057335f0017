#include "runtime/fibers/fiber_context.h"

#include <cxxabi.h>
#include <sys/mman.h>

#include <algorithm>
#include <boost/context/detail/fcontext.hpp>
#include <cstring>
#include <new>
#include <utility>

#include "runtime/fibers/sanitizers.h"
#include "runtime/machine.h"

#ifdef THRONG_ASAN
extern "C" {
void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, size_t size);
void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom, size_t* old_size);
void __asan_unpoison_memory_region(const volatile void* address, size_t size);
}
#endif
#ifdef THRONG_TSAN
extern "C" {
void* __tsan_get_current_fiber();
void* __tsan_create_fiber(unsigned flags);
void __tsan_destroy_fiber(void* fiber);
void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}
#endif

namespace throngdb::inline runtime_layer {
namespace {

// Boost's own fiber class can tell the sanitizers about a switch only in its slow ucontext form.
namespace fcontext = boost::context::detail;

#ifdef THRONG_ASAN
constexpr size_t kStackBytes = 8 << 20;
#else
constexpr size_t kStackBytes = 2 << 20;
#endif
constexpr size_t kGuardBytes = 64 << 10;
// What CheckStack leaves for unwinding, and for library code that never calls it.
constexpr size_t kReserveBytes = kStackBytes / 4;

char* MapStack() {
  void* mapping = mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  if (mprotect(mapping, kGuardBytes, PROT_NONE) != 0) {
    munmap(mapping, kGuardBytes + kStackBytes);
    throw std::bad_alloc();
  }
  madvise(mapping, kGuardBytes + kStackBytes, MADV_NOHUGEPAGE);  // Most stacks touch a few pages.
  return static_cast<char*>(mapping);
}

}  // namespace

size_t FiberContext::StackLimit() {
  constexpr size_t kMappingsOfStack = 2;  // With its guard.
  return std::min(AddressSpaceLimit() / 4 / (kGuardBytes + kStackBytes),
                  MappingLimit() / 4 * 3 / kMappingsOfStack);
}

struct FiberContext::Trampoline {
  static void Start(fcontext::transfer_t transfer) {
    auto& context = *static_cast<FiberContext*>(transfer.data);
#ifdef THRONG_ASAN
    __sanitizer_finish_switch_fiber(nullptr, &context.outer_stack_, &context.outer_stack_bytes_);
#endif
    context.outer_ = transfer.fctx;
    context.entry_(context.argument_);
    context.SwitchOut(/*finished=*/true);
  }
};

FiberContext::FiberContext(Entry entry, void* argument, const internal::ThreadState& state)
    : entry_(entry), argument_(argument), mapping_(MapStack()), saved_state_(state) {
  char* bottom = mapping_ + kGuardBytes;
  saved_state_.stack_limit = reinterpret_cast<uintptr_t>(bottom + kReserveBytes);
  inner_ = fcontext::make_fcontext(bottom + kStackBytes, kStackBytes, Trampoline::Start);
#ifdef THRONG_TSAN
  inner_identity_ = __tsan_create_fiber(0);
#endif
}

FiberContext::~FiberContext() {
#ifdef THRONG_TSAN
  __tsan_destroy_fiber(inner_identity_);
#endif
#ifdef THRONG_ASAN
  constexpr size_t kLastFramesBytes = 16 << 10;  // They never returned, so they are still poisoned.
  __asan_unpoison_memory_region(mapping_ + kGuardBytes + kStackBytes - kLastFramesBytes,
                                kLastFramesBytes);
#endif
  munmap(mapping_, kGuardBytes + kStackBytes);
}

void FiberContext::SwapThreadState() {
  std::swap(saved_state_, internal::thread_state);
  static constinit thread_local void* exceptions = nullptr;  // Looking it up is slow.
  if (exceptions == nullptr) exceptions = abi::__cxa_get_globals();
  const ExceptionState incoming = saved_exceptions_;
  std::memcpy(static_cast<void*>(&saved_exceptions_), exceptions, sizeof incoming);
  std::memcpy(exceptions, &incoming, sizeof incoming);
}

void FiberContext::Enter() {
  SwapThreadState();
#ifdef THRONG_ASAN
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, mapping_ + kGuardBytes, kStackBytes);
#endif
#ifdef THRONG_TSAN
  outer_identity_ = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(inner_identity_, 0);
#endif
  inner_ = fcontext::jump_fcontext(inner_, this).fctx;
#ifdef THRONG_ASAN
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
#endif
  SwapThreadState();
}

void FiberContext::SwitchOut([[maybe_unused]] bool finished) {
  void* const outer = outer_;
#ifdef THRONG_ASAN
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(finished ? nullptr : &fake_stack, outer_stack_,
                                 outer_stack_bytes_);
#endif
#ifdef THRONG_TSAN
  __tsan_switch_to_fiber(outer_identity_, 0);
#endif
  outer_ = fcontext::jump_fcontext(outer, nullptr).fctx;
#ifdef THRONG_ASAN
  __sanitizer_finish_switch_fiber(fake_stack, &outer_stack_, &outer_stack_bytes_);
#endif
}

}  // namespace throngdb::inline runtime_layer
