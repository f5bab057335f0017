#pragma once

#include <array>
#include <cstdint>

#include "table/shared_state.h"

namespace throngdb::inline table_layer {

// Puts new rows into consecutive slots of one page, under one undo record.
//
//   PageEdit edit = ...;
//   HeapAppender appender(...);
//   if (appender.Open(edit, bytes)) { do Add(...) while (room()...); appender.Finish(edit); }
class HeapAppender {
 public:
  // The transaction must have an id.
  HeapAppender(TransactionState& state, PageFile& heap, CommandId command, size_t spare_bytes = 0)
      : state_(state),
        heap_(heap),
        command_(command),
        spare_bytes_(std::max(spare_bytes, kLeastSpareBytes)) {}

  // Latches a page with room for a payload. On failure, start again with a new edit.
  bool Open(PageEdit& edit, size_t payload_bytes);
  // The largest payload that still fits.
  size_t room() const;
  // Returns where the caller must put the payload.
  char* Add(size_t payload_bytes, uint16_t flags);
  // The same for a copy, whose header is given but for its size. No rollback frees its slot.
  char* Add(size_t payload_bytes, RowHeader header);
  RowId last_row() const { return MakeRowId(number_, first_slot_ + count_ - 1); }
  void Finish(PageEdit& edit);

 private:
  static constexpr size_t kMostRows = kPageBytes / HeapPage::CapacityFor(0);

  // So that a row can always grow a little without moving.
  static constexpr size_t kLeastSpareBytes = 96;
  static_assert(HeapPage::SlotOffset(1) + kLeastSpareBytes +
                    HeapPage::CapacityFor(kMaxPayloadBytes) <=
                kPageBytes);

  void ChooseSlots();

  TransactionState& state_;
  PageFile& heap_;
  const CommandId command_;
  const size_t spare_bytes_;
  PageNo number_{};
  LatchedPage page_;
  LatchedPage undo_page_;
  UndoPointer undo_ = UndoPointer::kNone;
  size_t first_slot_ = 0;
  size_t usable_slots_ = 0;
  size_t count_ = 0;
  bool reusing_ = false;
  size_t floor_ = 0;  // The end of the slots, and what is left free above them.
  size_t top_ = 0;    // The lowest row.
  std::array<HeapPage::Slot, kMostRows> slots_;
  std::array<char, kPageBytes> image_;
};

// Stores one payload of at most kMaxPayloadBytes.
RowId AppendPayload(TransactionState& state, PageFile& heap, CommandId command,
                    std::string_view payload, uint16_t flags);

}  // namespace throngdb::inline table_layer
