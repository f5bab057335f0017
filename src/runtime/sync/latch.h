#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>

#include "runtime/fibers/fiber.h"
#include "runtime/fibers/sanitizers.h"
#include "runtime/sync/lock_statistics.h"

namespace throngdb::inline runtime_layer {

// A short-term lock with optimistic, shared and exclusive modes. Zero bytes are an unlocked latch.
//
// Any thread may use it. Waiting blocks the whole worker, so it is never held across a yield or an
// I/O. Only releasing the exclusive mode changes the version: shared holders do not disturb
// optimistic readers. Waiting writers do not hold back readers, so a holder may share it twice.
class Latch {
 public:
  // Starts an optimistic read, waiting out an exclusive holder. Writes nothing.
  uint64_t ReadVersion(LockClass lock_class = LockClass::kOther) const {
    SimulationPoint();
    // Acquire pairs with the release in Unlock.
    uint64_t word = word_.load(std::memory_order_acquire);
    if ((word & kExclusive) != 0) [[unlikely]] {
      word = WaitUntilClear(kExclusive, lock_class);
    }
    return word & kVersionMask;
  }

  // As ReadVersion, but fails rather than wait.
  bool TryReadVersion(uint64_t& version) const {
    SimulationPoint();
    const uint64_t word = word_.load(std::memory_order_acquire);  // Pairs with Unlock.
    version = word & kVersionMask;
    return (word & kExclusive) == 0;
  }

  // Whether all that was read since ReadVersion is consistent.
  bool Validate(uint64_t version) const {
    SimulationPoint();
    OrderingFence(std::memory_order_acquire);  // Pairs with the fence in TryAcquireExclusive.
    return (word_.load(std::memory_order_relaxed) & (kVersionMask | kExclusive)) == version;
  }

  // Takes the exclusive mode if nobody holds the latch and the version is unchanged.
  bool TryUpgrade(uint64_t version, LockClass lock_class) {
    SimulationPoint();
    const uint64_t word = word_.load(std::memory_order_relaxed);
    return (word & ~kSleepers) == version && TryAcquireExclusive(word, lock_class);
  }

  bool TryLock(LockClass lock_class) {
    SimulationPoint();
    const uint64_t word = word_.load(std::memory_order_relaxed);
    return (word & kHeld) == 0 && TryAcquireExclusive(word, lock_class);
  }

  void Lock(LockClass lock_class) {
    while (!TryLock(lock_class)) [[unlikely]] {
      WaitUntilClear(kHeld, lock_class);
    }
  }

  // Returns the new version, from which the caller may go on reading optimistically.
  uint64_t Unlock() {
    --internal::thread_state.latches_held;
    constexpr uint64_t kChange = kVersionUnit - kExclusive;
    const uint64_t word = word_.fetch_add(kChange, std::memory_order_release) + kChange;
    if ((word & kSleepers) != 0) [[unlikely]] {
      WakeSleepers();
    }
    return word & kVersionMask;
  }

  bool TryLockShared(LockClass lock_class) {
    SimulationPoint();
    uint64_t word = word_.load(std::memory_order_relaxed);
    while ((word & kExclusive) == 0) {
      // Acquire pairs with the release in Unlock.
      if (word_.compare_exchange_weak(word, word + kSharedUnit, std::memory_order_acquire)) {
        NoteAcquired(lock_class);
        return true;
      }
    }
    return false;
  }

  void LockShared(LockClass lock_class) {
    while (!TryLockShared(lock_class)) [[unlikely]] {
      WaitUntilClear(kExclusive, lock_class);
    }
  }

  void UnlockShared() {
    --internal::thread_state.latches_held;
    // Release pairs with the acquire in TryAcquireExclusive.
    const uint64_t word = word_.fetch_sub(kSharedUnit, std::memory_order_release) - kSharedUnit;
    if ((word & (kHeld | kSleepers)) == kSleepers) [[unlikely]] {
      WakeSleepers();
    }
  }

  // For a latch that may come to guard something else, whose holder may be waiting for the caller.
  // These also return once `wanted` is false. It may change only under the exclusive mode.
  void WaitUntilReadable(LockClass lock_class, FunctionRef<bool()> wanted) const {
    WaitUntilClear(kExclusive, lock_class, wanted);
  }
  void WaitUntilFree(LockClass lock_class, FunctionRef<bool()> wanted) const {
    WaitUntilClear(kHeld, lock_class, wanted);
  }

 private:
  static constexpr uint64_t kExclusive = 1;
  static constexpr uint64_t kSleepers = 2;
  static constexpr uint64_t kSharedUnit = 4;
  static constexpr uint64_t kVersionUnit = 1 << 16;
  static constexpr uint64_t kVersionMask = ~(kVersionUnit - 1);
  static constexpr uint64_t kHeld = ~(kVersionMask | kSleepers);

  static void NoteAcquired(LockClass lock_class) {
    ++internal::thread_state.latches_held;
    CountAcquisition(lock_class);
  }

  bool TryAcquireExclusive(uint64_t word, LockClass lock_class) {
    if (!word_.compare_exchange_strong(word, word | kExclusive, std::memory_order_acquire)) {
      return false;
    }
    OrderingFence(std::memory_order_release);  // Whoever sees a change also sees the bit.
    NoteAcquired(lock_class);
    return true;
  }

  // Returns the word once it has none of `bits`.
  uint64_t WaitUntilClear(uint64_t bits, LockClass lock_class) const;
  uint64_t WaitUntilClear(uint64_t bits, LockClass lock_class, FunctionRef<bool()> wanted) const;
  void WakeSleepers();

  mutable std::atomic<uint64_t> word_ = 0;
};

// Holds a latch in one mode until it is released or destroyed.
template <bool kShared>
class [[nodiscard]] LatchGuard {
 public:
  LatchGuard() = default;
  LatchGuard(Latch& latch, LockClass lock_class) : latch_(&latch) {
    kShared ? latch.LockShared(lock_class) : latch.Lock(lock_class);
  }
  LatchGuard(Latch& latch, std::adopt_lock_t /*held*/) : latch_(&latch) {}
  LatchGuard(LatchGuard&& other) noexcept : latch_(std::exchange(other.latch_, nullptr)) {}
  LatchGuard& operator=(LatchGuard&& other) noexcept {
    Release();
    latch_ = std::exchange(other.latch_, nullptr);
    return *this;
  }
  ~LatchGuard() { Release(); }

  void Release() {
    if (Latch* latch = std::exchange(latch_, nullptr)) {
      kShared ? latch->UnlockShared() : void(latch->Unlock());
    }
  }
  explicit operator bool() const { return latch_ != nullptr; }

 private:
  Latch* latch_ = nullptr;
};

using ExclusiveGuard = LatchGuard<false>;
using SharedGuard = LatchGuard<true>;

}  // namespace throngdb::inline runtime_layer
