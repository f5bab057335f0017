// What this layer keeps in memory for each heap and index.
#pragma once

#include <atomic>

#include "runtime/io/disk.h"
#include "storage/buffer/page_file.h"
#include "storage/format.h"
#include "table/heap/heap_space.h"
#include "transaction/snapshot.h"

namespace throngdb::inline table_layer {

// What a heap that has taken another's place shows to snapshots from before that. A CSN is kMax
// while that commit is still to come; until then, locks keep all other transactions out.
struct Succession {
  std::atomic<Csn> replaced_at = Csn::kNone;
  // The heap has no earlier versions, so an older snapshot sees it as it was then.
  std::atomic<Csn> history_from = Csn::kNone;
  // The rows are older than their history, which is not good enough for a fixed snapshot.
  std::atomic<Csn> history_lost_at = Csn::kNone;
  // Until the commit: its maker's snapshots from before this command see all that it has written.
  std::atomic<CommandId> first_command = 0;
};

struct HeapState final : FileAttachment {
  HeapState(uint32_t page_count, int worker_count) : space(page_count, worker_count) {}

  // The mean size of the rows in one page, or 0. It is set once, and only guides prefetches.
  std::atomic<uint16_t> usual_row_bytes = 0;
  // A snapshot from here on needs nothing from the graveyard.
  std::atomic<Csn> newest_burial = Csn::kNone;
  Succession succession;
  HeapSpace space;
};

struct alignas(64) IndexState final : FileAttachment {
  std::atomic<Csn> newest_burial = Csn::kNone;
  // An entry may be removed before its deletion is durable, so its absence depends on this.
  std::atomic<Csn> newest_removal = Csn::kNone;
  std::atomic<bool> incomplete = false;
  // A row may have several entries. Set before any such entry is given up.
  std::atomic<bool> has_terms = false;
};

template <typename State>
State& StateOf(const PageFile& file, FileKind kind) {
  if (file.kind() != kind) [[unlikely]] {
    throw DamagedFile(file.handle().path(), "it is another kind of file");
  }
  return static_cast<State&>(*file.attachment);
}
inline HeapState& HeapStateOf(const PageFile& file) {
  return StateOf<HeapState>(file, FileKind::kHeap);
}
inline IndexState& IndexStateOf(const PageFile& file) {
  return StateOf<IndexState>(file, FileKind::kIndex);
}

inline bool SeesCommit(const Snapshot& snapshot, const PageFile& heap, Csn commit) {
  return commit <= snapshot.csn() || commit <= HeapStateOf(heap).succession.history_from.load();
}

}  // namespace throngdb::inline table_layer
