#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

#include "runtime/clock.h"
#include "runtime/fibers/thread_state.h"

namespace throngdb::inline runtime_layer {

// What a latch or lock protects. Contention is counted by class.
enum class LockClass : uint8_t {
  kHeapPage,
  kIndexPage,
  kUndoPage,
  kFileDirectory,
  kBufferPool,
  kLogBuffer,
  kLogFlush,
  kCommitLog,
  kSnapshots,
  kRowLockTable,
  kTableLockTable,
  kSerializable,
  kUniqueKey,
  kFreeSpace,
  kCatalog,
  kSequence,
  kRowLock,
  kTableLock,
  kAdvisoryLock,
  kOther,
};
inline constexpr size_t kLockClassCount = static_cast<size_t>(LockClass::kOther) + 1;

// In snake case: "heap_page".
std::string_view LockClassName(LockClass lock_class);

// A count with one writer, which therefore needs no atomic add, and any number of readers.
class Counter {
 public:
  void Add(uint64_t amount) { value_.store(Read() + amount, std::memory_order_relaxed); }
  uint64_t Read() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<uint64_t> value_ = 0;
};

struct LockCounters {
  Counter acquisitions;
  Counter spin_delays;
  Counter blocks;
  Counter wait_nanos;
};

struct LockTotals {
  uint64_t acquisitions = 0;
  uint64_t spin_delays = 0;
  uint64_t blocks = 0;
  Duration waited{};
};

inline void CountAcquisition(LockClass lock_class) {
  if (LockCounters* counters = internal::thread_state.counters) [[likely]] {
    counters[static_cast<size_t>(lock_class)].acquisitions.Add(1);
  }
}
void CountSpinDelay(LockClass lock_class);

// Counts one block, and its own lifetime as time waited.
class BlockedScope {
 public:
  explicit BlockedScope(LockClass lock_class);
  BlockedScope(const BlockedScope&) = delete;
  BlockedScope& operator=(const BlockedScope&) = delete;
  ~BlockedScope();

 private:
  LockClass lock_class_;
  Instant start_;
};

// The counters of all workers. Any thread may read or reset them.
class LockStatistics {
 public:
  explicit LockStatistics(int slot_count) : slots_(slot_count) {}

  LockTotals Total(LockClass lock_class) const;
  void Reset();

  LockCounters* CountersOf(int slot) { return slots_[slot].classes.data(); }

 private:
  struct alignas(64) Slot {
    std::array<LockCounters, kLockClassCount> classes;
  };

  LockTotals SinceStart(size_t lock_class) const;

  std::vector<Slot> slots_;
  mutable std::mutex mutex_;
  std::array<LockTotals, kLockClassCount> at_reset_;
};

}  // namespace throngdb::inline runtime_layer
