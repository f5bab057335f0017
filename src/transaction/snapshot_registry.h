#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "base/atomic_max.h"
#include "runtime/sync/latch.h"
#include "transaction/snapshot.h"

namespace throngdb::inline transaction_layer {

// The snapshots that were open at one moment. Any other is at or after `newest`.
struct OpenSnapshots {
  Csn newest = Csn::kNone;
  // Those before the age limit, ascending.
  std::vector<Csn> old;
  // The first of the rest, or `newest`.
  Csn first_young = Csn::kNone;
  int32_t oldest_pid = 0;

  Csn oldest() const { return old.empty() ? first_young : old.front(); }
  // Whether an old snapshot sees a version that lived from `begin` up to `end`.
  bool OldOneSees(Csn begin, Csn end) const;
};

// Holds the newest CSN, and knows every open snapshot.
//
// A snapshot is registered in its own worker's memory, under a latch that others take only to
// survey. The CSN is loaded under that latch, and a survey loads it before it takes any, so a
// snapshot that a survey misses cannot be older than the survey's `newest`.
class SnapshotRegistry {
 public:
  explicit SnapshotRegistry(int worker_count) : workers_(worker_count) {}

  Csn newest() const { return newest_.load(); }
  void RaiseNewest(Csn csn) { RaiseTo(newest_, csn); }

  Snapshot Take(CommandId command, int32_t pid);
  // Empty unless a snapshot is open at `csn`.
  Snapshot Import(Csn csn, int32_t pid);

  void Survey(Csn old_before, OpenSnapshots& open);

 private:
  friend class Snapshot;

  // In a ring, oldest first, whose entry 0 is only its head.
  struct Entry {
    Csn csn = Csn::kNone;
    uint32_t previous = 0;
    uint32_t next = 0;
    int32_t pid = 0;
    uint32_t references = 0;  // Touched only by its worker.
  };
  struct alignas(64) Worker {
    Latch latch;
    std::vector<Entry> entries{1};
    uint32_t unused = 0;  // A list through `next`.
  };

  // The worker's latch must be held.
  Snapshot Enter(Csn csn, int32_t pid);
  bool IsOpen(Csn csn);

  std::vector<Worker> workers_;
  // Keeps a survey from missing both an exporter that ends and its importer.
  alignas(64) Latch import_latch_;
  alignas(64) std::atomic<Csn> newest_ = Csn::kNone;
};

}  // namespace throngdb::inline transaction_layer
