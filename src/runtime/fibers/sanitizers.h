#pragma once

#include <atomic>

#if defined(__SANITIZE_ADDRESS__)
#define THRONG_ASAN 1
#elif defined(__SANITIZE_THREAD__)
#define THRONG_TSAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define THRONG_ASAN 1
#elif __has_feature(thread_sanitizer)
#define THRONG_TSAN 1
#endif
#endif

#ifdef THRONG_TSAN
extern "C" void AnnotateIgnoreReadsBegin(const char* file, int line);
extern "C" void AnnotateIgnoreReadsEnd(const char* file, int line);
#endif

namespace throngdb::inline runtime_layer {

// std::atomic_thread_fence, which ThreadSanitizer does not model and GCC refuses beside it.
inline void OrderingFence(std::memory_order order) {
#if defined(THRONG_TSAN) && !defined(__clang__)
  std::atomic_signal_fence(order);
#else
  std::atomic_thread_fence(order);
#endif
}

// Encloses reads that race with writers by design, and are thrown away unless Latch::Validate
// passes. It only keeps ThreadSanitizer from reporting them.
class [[maybe_unused]] OptimisticReadScope {
 public:
#ifdef THRONG_TSAN
  OptimisticReadScope() { AnnotateIgnoreReadsBegin(__FILE__, __LINE__); }
  ~OptimisticReadScope() { AnnotateIgnoreReadsEnd(__FILE__, __LINE__); }
#else
  OptimisticReadScope() = default;
#endif
  OptimisticReadScope(const OptimisticReadScope&) = delete;
  OptimisticReadScope& operator=(const OptimisticReadScope&) = delete;
};

}  // namespace throngdb::inline runtime_layer
