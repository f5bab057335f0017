#include "table/heap/heap_page.h"

#include <array>
#include <span>
#include <vector>

namespace throngdb::inline table_layer {
namespace {

constexpr size_t kNoSlot = SIZE_MAX;

// Zero if the slot can go. Spare bytes stay with a row for as long as its writer may roll back.
size_t NeededCapacity(HeapPage page, size_t index, const CompactionRules& rules) {
  if (!page.IsTaken(index)) return 0;
  const RowHeader row = page.row(index);
  if (row.Has(RowHeader::kTombstone) && row.writer.csn() <= rules.started_at) return 0;
  const size_t tight = HeapPage::CapacityFor(row.payload_bytes);
  const size_t capacity = page.slot(index).capacity;
  return tight < capacity && row.writer.OutcomeIn(rules.commit_log).committed() ? tight : capacity;
}

// The slot `rewritten` keeps its number but loses its bytes.
void CompactAround(PageEdit& edit, LatchedPage latched, size_t rewritten,
                   const CompactionRules& rules) {
  const HeapPage page(latched.data);
  std::array<HeapPage::Slot, HeapPage::kMaxSlots> slots;
  std::array<uint16_t, HeapPage::kMaxSlots> kept;
  size_t kept_count = 0;
  size_t slot_count = 0;
  for (size_t index = 0; index < page.slot_count(); ++index) {
    const auto capacity =
        static_cast<uint16_t>(index == rewritten ? 0 : NeededCapacity(page, index, rules));
    slots[index] = {capacity == 0 ? uint16_t{0} : page.slot(index).offset, capacity};
    if (capacity != 0) kept[kept_count++] = static_cast<uint16_t>(index);
    if (capacity != 0 || index == rewritten) slot_count = index + 1;
  }
  const std::span order(kept.data(), kept_count);
  std::ranges::sort(order, [&](size_t a, size_t b) { return slots[a].offset > slots[b].offset; });

  // Rows that touch each other move together.
  size_t top = kPageBytes;
  size_t run_start = kPageBytes;
  size_t run_bytes = 0;
  const auto move_run = [&] {
    if (run_start != top) edit.Move(latched, top, run_start, run_bytes);
    run_bytes = 0;
  };
  for (const uint16_t index : order) {
    HeapPage::Slot& slot = slots[index];
    if (slot.offset + slot.capacity != run_start) move_run();
    run_start = slot.offset;
    run_bytes += slot.capacity;
    top -= slot.capacity;
    slot.offset = static_cast<uint16_t>(top);
  }
  move_run();

  const size_t taken = kept_count + (rewritten == kNoSlot ? 0 : 1);
  edit.Put(latched, kPageHeaderBytes,
           HeapPage::Header{.slot_count = static_cast<uint16_t>(slot_count),
                            .free_slots = static_cast<uint16_t>(slot_count - taken),
                            .row_bytes = static_cast<uint16_t>(kPageBytes - top),
                            .reuses_slots = 1});
  edit.Write(latched, HeapPage::kSlotsOffset,
             {reinterpret_cast<const char*>(slots.data()), slot_count * sizeof(HeapPage::Slot)});
}

void GrowSlot(PageEdit& edit, LatchedPage latched, size_t index, size_t capacity,
              const CompactionRules& rules) {
  const HeapPage page(latched.data);
  if (page.gap_bytes() < capacity) CompactAround(edit, latched, index, rules);
  HeapPage::Header header = page.header();
  header.dead_bytes += page.slot(index).capacity;
  header.row_bytes += capacity;
  edit.Put(latched, kPageHeaderBytes, header);
  edit.Put(latched, HeapPage::SlotOffset(index),
           HeapPage::Slot{static_cast<uint16_t>(kPageBytes - header.row_bytes),
                          static_cast<uint16_t>(capacity)});
}

}  // namespace

size_t ReclaimableBytes(HeapPage page, const CompactionRules& rules) {
  size_t row_bytes = 0;
  size_t slot_count = 0;
  for (size_t index = 0; index < page.slot_count(); ++index) {
    const size_t capacity = NeededCapacity(page, index, rules);
    row_bytes += capacity;
    if (capacity != 0) slot_count = index + 1;
  }
  return kPageBytes - row_bytes - HeapPage::SlotOffset(slot_count);
}

void CompactPage(PageEdit& edit, LatchedPage page, const CompactionRules& rules) {
  CompactAround(edit, page, kNoSlot, rules);
}

bool CanRewriteRow(HeapPage page, size_t slot, size_t payload_bytes, const CompactionRules& rules) {
  const size_t capacity = HeapPage::CapacityFor(payload_bytes);
  if (capacity <= page.slot(slot).capacity || capacity <= page.gap_bytes()) return true;
  // In this order, so that a commit in between makes the sum too small and never too large.
  const size_t reclaimable = ReclaimableBytes(page, rules);
  return capacity <= reclaimable + NeededCapacity(page, slot, rules);
}

void RewriteRow(PageEdit& edit, LatchedPage latched, size_t slot, const RowHeader& header,
                std::string_view payload, size_t same_prefix, size_t same_suffix,
                const CompactionRules& rules) {
  const HeapPage page(latched.data);
  if (payload.size() != page.payload(slot).size()) same_suffix = 0;
  if (const size_t capacity = HeapPage::CapacityFor(payload.size());
      capacity > page.slot(slot).capacity) {
    GrowSlot(edit, latched, slot, capacity, rules);
    same_prefix = 0;
  }
  const size_t offset = page.slot(slot).offset;
  edit.Put(latched, offset, header);
  edit.Write(latched, offset + sizeof(RowHeader) + same_prefix,
             payload.substr(same_prefix, payload.size() - same_prefix - same_suffix));
}

void FreeSlot(PageEdit& edit, LatchedPage latched, size_t slot) {
  const HeapPage page(latched.data);
  HeapPage::Header header = page.header();
  header.dead_bytes += page.slot(slot).capacity;
  if (++header.free_slots == header.slot_count) header = {};
  edit.Put(latched, kPageHeaderBytes, header);
  edit.Put(latched, HeapPage::SlotOffset(slot), HeapPage::Slot{});
}

std::string_view FindBoundsFault(HeapPage page) {
  const HeapPage::Header header = page.header();
  if (HeapPage::SlotOffset(header.slot_count) + header.row_bytes > kPageBytes)
    return "has more than fits in it";
  size_t free_slots = header.slot_count;
  size_t row_bytes = 0;
  for (size_t index = 0; index < header.slot_count; ++index) {
    const HeapPage::Slot slot = page.slot(index);
    if (slot.offset == 0) continue;
    if (slot.offset < kPageBytes - header.row_bytes || slot.capacity < HeapPage::CapacityFor(0) ||
        slot.offset + slot.capacity > kPageBytes ||
        page.row(index).payload_bytes >
            std::min(slot.capacity - sizeof(RowHeader), kMaxPayloadBytes))
      return "has a row that overruns its place";
    --free_slots;
    row_bytes += slot.capacity;
  }
  if (row_bytes > header.row_bytes) return "has rows that overlap";
  return free_slots == header.free_slots ? "" : "miscounts its free slots";
}

bool HasOverlappingRows(HeapPage page) {
  std::vector<HeapPage::Slot> taken;
  for (size_t index = 0; index < page.slot_count(); ++index) {
    if (page.IsTaken(index)) taken.push_back(page.slot(index));
  }
  std::ranges::sort(taken, {}, &HeapPage::Slot::offset);
  return std::ranges::adjacent_find(taken, [](HeapPage::Slot low, HeapPage::Slot high) {
           return low.offset + low.capacity > high.offset;
         }) != taken.end();
}

}  // namespace throngdb::inline table_layer
