#include "table/undo/version_chain.h"

#include "table/file_state.h"

namespace throngdb::inline table_layer {

namespace {

// Rows lie in the order of their slots until some grow, so a row can load along with its slot.
void PrefetchByGuess(HeapPage page, RowId row, HeapState& heap) {
  constexpr uint32_t kPagesOfSmallHeap = 128;
  if (Raw(PageOf(row)) < kPagesOfSmallHeap) return;
  // Relaxed: it is only a hint.
  const size_t row_bytes = heap.usual_row_bytes.load(std::memory_order_relaxed);
  if (row_bytes != 0) return page.PrefetchRowAmong(SlotOf(row), row_bytes);
  const size_t mean = page.header().row_bytes / std::max<size_t>(page.slot_count(), 1);
  heap.usual_row_bytes.store(static_cast<uint16_t>(mean), std::memory_order_relaxed);
}

}  // namespace

bool VersionChain::Start(RowId row) {
  row_ = row;
  for (;;) {
    const PageView view = shared_.storage.pool().View(heap_, PageOf(row));
    const OptimisticReadScope optimistic;
    const HeapPage page(view.data);
    if (payload_ != nullptr) PrefetchByGuess(page, row, HeapStateOf(heap_));
    const bool taken = page.IsTaken(SlotOf(row));
    if (taken) {
      if (payload_ != nullptr) page.PrefetchRow(SlotOf(row));
      header_ = page.row(SlotOf(row));
      if (payload_ != nullptr) payload_->Assign(page.payload(SlotOf(row)));
      SimulationPoint();
      writer_ = header_.writer.OutcomeIn(shared_.commit_log);
    }
    // After the look-up: an id whose rollback has just ended would pass as retired.
    if (!view.Valid()) continue;
    head_ = header_.undo;
    return taken && !header_.Has(RowHeader::kFragment);
  }
}

VersionChain::Step VersionChain::Older() {
  if (header_.Has(RowHeader::kInserted)) return Step::kNoOlder;
  if (header_.undo == UndoPointer::kNone ||
      (writer_.committed() && writer_.csn() <= shared_.retirement.retired_through())) {
    return Step::kRetired;
  }
  UndoBuffer buffer;
  UndoRecord record;
  if (!shared_.undo.Read(header_.undo, buffer, record)) {
    if (writer_.committed()) return Step::kRetired;
    if (std::exchange(restarted_head_, head_) == head_) throw shared_.undo.Damaged(header_.undo);
    return Step::kRestart;
  }
  const bool is_version =
      record.header.kind == UndoKind::kUpdate || record.header.kind == UndoKind::kDelete;
  if (!is_version || record.header.file != heap_.id() || record.header.row != row_) {
    throw shared_.undo.Damaged(header_.undo);
  }
  if (payload_ != nullptr) {
    const Delta delta = record.delta();
    const size_t bytes = payload_->size();
    payload_->Resize(std::max(bytes, delta.restored_bytes()));
    delta.Restore(payload_->data(), bytes);
    payload_->Resize(delta.restored_bytes());
  }
  header_ = record.version().previous;
  newer_keys_ = record.version().keys;
  if (header_.writer.stamped()) writer_ = Outcome::Committed(header_.writer.csn());
  return Step::kTaken;
}

}  // namespace throngdb::inline table_layer
