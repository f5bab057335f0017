// What this layer keeps in memory for each heap and index.
#pragma once

#include <atomic>

#include "runtime/disk.h"
#include "storage/format.h"
#include "storage/page_file.h"
#include "table/heap_space.h"

namespace throngdb {

struct HeapState final : FileAttachment {
  HeapState(uint32_t page_count, int worker_count) : space(page_count, worker_count) {}

  // The mean size of the rows in one page, or 0. It is set once, and only guides prefetches.
  std::atomic<uint16_t> usual_row_bytes = 0;
  // A snapshot from here on needs nothing from the graveyard.
  std::atomic<Csn> newest_burial = Csn::kNone;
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

}  // namespace throngdb
