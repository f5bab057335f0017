#include "table/heap/heap_appender.h"

namespace throngdb::inline table_layer {

bool HeapAppender::Open(PageEdit& edit, size_t payload_bytes) {
  SharedState& shared = state_.shared;
  HeapSpace& space = HeapStateOf(heap_).space;
  const CompactionRules rules = shared.compaction_rules();
  // An empty page takes any row.
  const size_t needed =
      std::min(HeapPage::CapacityFor(payload_bytes) + sizeof(HeapPage::Slot) + spare_bytes_,
               kPageBytes - HeapPage::kSlotsOffset);
  number_ = space.target();
  bool fits = false;
  bool fits_if_compacted = false;
  if (number_ != PageNo{0}) {
    bool busy = false;
    page_ = edit.TryLatch(heap_, number_, busy);
    if (busy) {
      space.NoteCollision();
      page_ = edit.Latch(heap_, number_);
    }
    if (!page_) return false;
    const HeapPage page(page_.data);
    fits = page.gap_bytes() >= needed;
    const size_t room = fits ? 0 : ReclaimableBytes(page, rules);
    fits_if_compacted = room >= needed;
    // Smaller rows may follow. What a heap that only grows leaves over is not offered, which keeps
    // its rows in order.
    const bool was_used = room > page.gap_bytes() || page.header().reuses_slots != 0;
    if (!fits_if_compacted && was_used) space.Offer(number_, room);
  }
  if (!fits && !fits_if_compacted) {
    edit.Commit();
    space.Advance(shared.storage.pool(), heap_, number_, needed, rules);
    return false;
  }
  undo_page_ = shared.undo.Prepare(edit, 0);
  if (!undo_page_) return false;
  undo_ = shared.undo.next_pointer();
  if (fits_if_compacted) CompactPage(edit, page_, rules);
  ChooseSlots();
  return true;
}

void HeapAppender::ChooseSlots() {
  const HeapPage page(page_.data);
  const HeapPage::Header header = page.header();
  floor_ = HeapPage::SlotOffset(header.slot_count) + spare_bytes_;
  top_ = kPageBytes - header.row_bytes;
  reusing_ = header.reuses_slots != 0 && header.free_slots > 0;
  first_slot_ = reusing_ ? 0 : header.slot_count;
  usable_slots_ = reusing_ ? 0 : kMostRows;
  if (!reusing_) return;
  while (page.IsTaken(first_slot_)) ++first_slot_;
  while (first_slot_ + usable_slots_ < header.slot_count &&
         !page.IsTaken(first_slot_ + usable_slots_)) {
    ++usable_slots_;
  }
}

size_t HeapAppender::room() const {
  const size_t floor = floor_ + (reusing_ ? 0 : sizeof(HeapPage::Slot));
  if (count_ == usable_slots_ || floor + HeapPage::CapacityFor(0) > top_) return 0;
  return std::min(top_ - floor - sizeof(RowHeader), kMaxPayloadBytes);
}

char* HeapAppender::Add(size_t payload_bytes, uint16_t flags) {
  return Add(payload_bytes,
             RowHeader{.writer = VersionWriter::Of(state_.trail.xid),
                       .undo = undo_,
                       .command = command_,
                       .flags = static_cast<uint16_t>(flags | RowHeader::kInserted)});
}

char* HeapAppender::Add(size_t payload_bytes, RowHeader header) {
  const size_t capacity = HeapPage::CapacityFor(payload_bytes);
  top_ -= capacity;
  if (!reusing_) floor_ += sizeof(HeapPage::Slot);
  slots_[count_++] = {static_cast<uint16_t>(top_), static_cast<uint16_t>(capacity)};
  char* row = &image_[top_];
  header.payload_bytes = static_cast<uint16_t>(payload_bytes);
  Put(row, header);
  Put(row + sizeof(RowHeader), LargeRef{});  // Clears what a short payload leaves over.
  return row + sizeof(RowHeader);
}

void HeapAppender::Finish(PageEdit& edit) {
  HeapPage::Header header = HeapPage(page_.data).header();
  edit.Write(page_, top_, {&image_[top_], kPageBytes - header.row_bytes - top_});
  edit.Write(page_, HeapPage::SlotOffset(first_slot_),
             {reinterpret_cast<const char*>(slots_.data()), count_ * sizeof(HeapPage::Slot)});
  header.row_bytes = static_cast<uint16_t>(kPageBytes - top_);
  if (reusing_) {
    header.free_slots -= count_;
  } else {
    header.slot_count += count_;
  }
  edit.Put(page_, kPageHeaderBytes, header);
  state_.shared.undo.Append(edit, undo_page_, state_.trail,
                            {.kind = UndoKind::kInsert,
                             .file = heap_.id(),
                             .detail = static_cast<uint32_t>(count_),
                             .row = MakeRowId(number_, first_slot_)});
}

RowId AppendPayload(TransactionState& state, PageFile& heap, CommandId command,
                    std::string_view payload, uint16_t flags) {
  for (;;) {
    PageEdit edit = state.shared.storage.Edit(LogPriority::kNewWork);
    HeapAppender appender(state, heap, command);
    if (!appender.Open(edit, payload.size())) continue;
    std::ranges::copy(payload, appender.Add(payload.size(), flags));
    appender.Finish(edit);
    return appender.last_row();
  }
}

}  // namespace throngdb::inline table_layer
