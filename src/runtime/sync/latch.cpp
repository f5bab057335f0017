#include "runtime/sync/latch.h"

#include <bit>

#include "runtime/sync/futex.h"

namespace throngdb::inline runtime_layer {
namespace {

// The pauses double up to this many: some ten microseconds in all, about the cost of sleeping.
constexpr int kLongestBackoff = 128;

static_assert(sizeof(Latch) == 8);
static_assert(std::endian::native == std::endian::little, "the futex is the word's low half");

}  // namespace

uint64_t Latch::WaitUntilClear(uint64_t bits, LockClass lock_class) const {
  return WaitUntilClear(bits, lock_class, [] { return true; });
}

uint64_t Latch::WaitUntilClear(uint64_t bits, LockClass lock_class,
                               FunctionRef<bool()> wanted) const {
  CountSpinDelay(lock_class);
  for (int pauses = 1; pauses <= kLongestBackoff; pauses *= 2) {
    for (int i = 0; i < pauses; ++i) SpinPause();
    const uint64_t word = word_.load(std::memory_order_acquire);  // Pairs with Unlock.
    if ((word & bits) == 0) return word;
  }

  const BlockedScope blocked(lock_class);
  for (;;) {
    uint64_t word = word_.load();
    if ((word & bits) == 0 || !wanted()) return word;
    if (internal::thread_state.simulated) {
      SpinPause();
    } else if (word_.compare_exchange_strong(word, word | kSleepers)) {
      FutexWait(&word_, static_cast<uint32_t>(word | kSleepers));
    }
  }
}

void Latch::WakeSleepers() {
  word_.fetch_and(~kSleepers);
  FutexWakeAll(&word_);
}

}  // namespace throngdb::inline runtime_layer
