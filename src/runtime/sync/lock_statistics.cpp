#include "runtime/sync/lock_statistics.h"

namespace throngdb::inline runtime_layer {
namespace {

constexpr auto kNames = std::to_array<std::string_view>({
    "heap_page",        "index_page",   "undo_page",  "file_directory", "buffer_pool",
    "log_buffer",       "log_flush",    "commit_log", "snapshots",      "row_lock_table",
    "table_lock_table", "serializable", "unique_key", "free_space",     "catalog",
    "sequence",         "row_lock",     "table_lock", "advisory_lock",  "other",
});
static_assert(kNames.size() == kLockClassCount);

LockCounters* CurrentCounters(LockClass lock_class) {
  LockCounters* counters = internal::thread_state.counters;
  return counters == nullptr ? nullptr : &counters[static_cast<size_t>(lock_class)];
}

}  // namespace

std::string_view LockClassName(LockClass lock_class) {
  return kNames[static_cast<size_t>(lock_class)];
}

void CountSpinDelay(LockClass lock_class) {
  if (LockCounters* counters = CurrentCounters(lock_class)) counters->spin_delays.Add(1);
}

BlockedScope::BlockedScope(LockClass lock_class) : lock_class_(lock_class), start_(MonotonicNow()) {
  if (LockCounters* counters = CurrentCounters(lock_class_)) counters->blocks.Add(1);
}

BlockedScope::~BlockedScope() {
  if (LockCounters* counters = CurrentCounters(lock_class_)) {
    counters->wait_nanos.Add((MonotonicNow() - start_).count());
  }
}

LockTotals LockStatistics::SinceStart(size_t lock_class) const {
  LockTotals totals;
  for (const Slot& slot : slots_) {
    const LockCounters& counters = slot.classes[lock_class];
    totals.acquisitions += counters.acquisitions.Read();
    totals.spin_delays += counters.spin_delays.Read();
    totals.blocks += counters.blocks.Read();
    totals.waited += Duration(counters.wait_nanos.Read());
  }
  return totals;
}

LockTotals LockStatistics::Total(LockClass lock_class) const {
  const std::lock_guard lock(mutex_);
  const LockTotals now = SinceStart(static_cast<size_t>(lock_class));
  const LockTotals& before = at_reset_[static_cast<size_t>(lock_class)];
  return {.acquisitions = now.acquisitions - before.acquisitions,
          .spin_delays = now.spin_delays - before.spin_delays,
          .blocks = now.blocks - before.blocks,
          .waited = now.waited - before.waited};
}

void LockStatistics::Reset() {
  const std::lock_guard lock(mutex_);
  for (size_t i = 0; i < kLockClassCount; ++i) at_reset_[i] = SinceStart(i);
}

}  // namespace throngdb::inline runtime_layer
