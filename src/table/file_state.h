// What this layer keeps in memory for each heap and index.
#pragma once

#include <atomic>

#include "storage/page_file.h"
#include "table/heap_space.h"

namespace throngdb {

struct HeapState final : FileAttachment {
  HeapState(uint32_t page_count, int worker_count) : space(page_count, worker_count) {}

  // A snapshot from here on needs nothing from the graveyard.
  std::atomic<Csn> newest_burial = Csn::kNone;
  HeapSpace space;
};

struct alignas(64) IndexState final : FileAttachment {
  std::atomic<Csn> newest_burial = Csn::kNone;
  // An entry may be removed before its deletion is durable, so its absence depends on this.
  std::atomic<Csn> newest_removal = Csn::kNone;
  std::atomic<bool> incomplete = false;
};

inline HeapState& HeapStateOf(const PageFile& file) {
  return static_cast<HeapState&>(*file.attachment);
}
inline IndexState& IndexStateOf(const PageFile& file) {
  return static_cast<IndexState&>(*file.attachment);
}

}  // namespace throngdb
