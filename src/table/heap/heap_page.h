#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "base/prefetch.h"
#include "storage/buffer/page_edit.h"
#include "table/heap/row_codec.h"
#include "table/heap/row_header.h"

namespace throngdb::inline table_layer {

// A heap page: a header, slots, and rows that grow down from the end. A page of zeros is empty.
//
// Reading a torn page gives nonsense, but stays within PageView's allowance.
class HeapPage {
 public:
  struct Header {
    uint16_t slot_count;
    uint16_t free_slots;
    uint16_t row_bytes;   // From the lowest row to the end of the page.
    uint16_t dead_bytes;  // Of those, given up since the page was last compacted.
    // Until the first compaction new rows take new slots, so that they are scanned in order.
    uint16_t reuses_slots;
    uint16_t unused;
  };
  struct Slot {
    uint16_t offset;  // Zero if the slot is free.
    // Enough for every version that a rollback could bring back.
    uint16_t capacity;
  };

  static constexpr size_t kSlotsOffset = kPageHeaderBytes + sizeof(Header);
  static constexpr size_t kMaxSlots = (kPageBytes - kSlotsOffset) / sizeof(Slot);
  // Any row can be replaced by a reference to a moved payload.
  static constexpr size_t CapacityFor(size_t payload_bytes) {
    return sizeof(RowHeader) + std::max(payload_bytes, sizeof(LargeRef));
  }
  // A row that shrinks by less is not worth another visit to its page.
  static constexpr size_t kNotableShrinkBytes = 16;
  static constexpr size_t SlotOffset(size_t index) { return kSlotsOffset + index * sizeof(Slot); }

  explicit HeapPage(const char* page) : page_(page) {}

  Header header() const { return Load<Header>(page_ + kPageHeaderBytes); }
  size_t slot_count() const { return std::min<size_t>(header().slot_count, kMaxSlots); }
  Slot slot(size_t index) const { return Load<Slot>(page_ + SlotOffset(index)); }
  bool IsTaken(size_t index) const { return index < slot_count() && slot(index).offset != 0; }
  size_t gap_bytes() const { return kPageBytes - header().row_bytes - SlotOffset(slot_count()); }

  // For a slot that is taken.
  RowHeader row(size_t index) const { return Load<RowHeader>(RowAt(index)); }
  std::string_view payload(size_t index) const {
    return {RowAt(index) + sizeof(RowHeader),
            std::min<size_t>(row(index).payload_bytes, kMaxPayloadBytes)};
  }
  void PrefetchRow(size_t index) const { PrefetchFrom(RowAt(index), slot(index).capacity); }
  // Reads nothing, and takes all rows to be of this size.
  void PrefetchRowAmong(size_t index, size_t row_bytes) const {
    __builtin_prefetch(page_ + SlotOffset(index % kMaxSlots));
    const size_t depth = (index + 1) * row_bytes + kCacheLineBytes;
    if (depth < kPageBytes) PrefetchFrom(page_ + kPageBytes - depth, row_bytes + kCacheLineBytes);
  }
  std::optional<RowHeader> Find(size_t index) const {
    return IsTaken(index) ? std::optional(row(index)) : std::nullopt;
  }

 private:
  static void PrefetchFrom(const char* row, size_t bytes) {
    constexpr size_t kMostBytes = 10 * kCacheLineBytes;
    PrefetchBytes(row, std::min(bytes + kCacheLineBytes - 1, kMostBytes));
  }
  const char* RowAt(size_t index) const { return page_ + slot(index).offset % kPageBytes; }

  const char* page_;
};

// Decides which bytes of a page nobody needs any more.
struct CompactionRules {
  const CommitLog& commit_log;
  Csn started_at;  // The graveyard that earlier tombstones stood for is gone.
};

// What gap_bytes() would be after compaction, at least.
size_t ReclaimableBytes(HeapPage page, const CompactionRules& rules);
void CompactPage(PageEdit& edit, LatchedPage page, const CompactionRules& rules);

bool CanRewriteRow(HeapPage page, size_t slot, size_t payload_bytes, const CompactionRules& rules);
// The slot's first `same_prefix` bytes of payload are right already, and so are the last
// `same_suffix` if the size stays the same.
void RewriteRow(PageEdit& edit, LatchedPage page, size_t slot, const RowHeader& header,
                std::string_view payload, size_t same_prefix, size_t same_suffix,
                const CompactionRules& rules);
void FreeSlot(PageEdit& edit, LatchedPage page, size_t slot);

// Describes what would lead a reader or a writer outside the page. Empty if nothing would.
std::string_view FindBoundsFault(HeapPage page);
bool HasOverlappingRows(HeapPage page);

}  // namespace throngdb::inline table_layer
