#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/ids.h"
#include "runtime/sync/waiter.h"

namespace throngdb::ssi {

// Orders the snapshots and commits of serializable transactions: a transaction sees exactly those
// whose commit tick is below its snapshot tick.
using Tick = uint64_t;
inline constexpr Tick kNoTick = UINT64_MAX;

struct Participant;

struct ByArrival {
  bool operator()(const Participant* a, const Participant* b) const;
};
using Participants = std::set<Participant*, ByArrival>;

// How much of a table a transaction has touched. "All" implies "some".
enum TableRole : uint8_t { kReadsSome, kReadsAll, kWritesSome, kWritesAll };
inline constexpr size_t kTableRoles = 4;

// The keys from `low` up to but not including `high`. An empty `high` is the end of the index.
struct KeyRange {
  bool Contains(std::string_view key) const { return key >= low && (high.empty() || key < high); }
  auto operator<=>(const KeyRange&) const = default;

  std::string low;
  std::string high;
};

// What a transaction has recorded in the AccessTable. Only its own fiber changes it.
struct Footprint {
  struct Table {
    bool Has(TableRole role) const { return (roles >> role & 1U) != 0; }

    uint8_t roles = 0;
    size_t fine_reads = 0;
    size_t fine_writes = 0;
  };
  struct Index {
    std::set<KeyRange> ranges;
    std::set<std::string, std::less<>> prefixes;
    std::set<std::string, std::less<>> keys;
  };

  std::map<FileId, Table> tables;
  std::map<FileId, Index> indexes;
  std::set<std::pair<FileId, RowId>> rows;
};

// One serializable transaction, from its snapshot until no concurrent one is left.
struct Participant {
  enum class Fate : uint8_t {
    kRunning,
    kCommitted,
    kDoomed,  // Or aborted. It will never commit, so its conflicts do not count.
    kSafe,    // Read-only, on a snapshot that can be part of no cycle.
  };

  // Fixed before others can find it.
  Tick arrival = 0;
  Tick snapshot = 0;  // Earlier than `arrival` only if imported.
  Csn snapshot_csn = Csn::kNone;
  int32_t pid = 0;
  bool read_only = false;

  // Written under the graph's latch.
  std::atomic<Fate> fate = Fate::kRunning;
  std::atomic<Tick> commit = kNoTick;

  // Written by its own fiber, and read by others only once it has committed.
  bool wrote = false;
  bool undid_writes = false;
  Footprint footprint;

  // Guarded by the graph's latch. Conflicts are edges while both ends run, and then these ticks.
  Participants readers;  // They read what this one overwrote.
  Participants writers;  // They overwrote what this one read.
  Tick earliest_writer_commit = kNoTick;
  Tick latest_reader_reach = 0;

  // For a read-only one: how many read-write transactions that began before it are still running.
  size_t possible_threats = 0;
  bool deferring = false;
  Waiter verdict;  // Woken once its snapshot is known to be safe or unsafe.
};

inline bool ByArrival::operator()(const Participant* a, const Participant* b) const {
  return a->arrival < b->arrival;
}

}  // namespace throngdb::ssi
