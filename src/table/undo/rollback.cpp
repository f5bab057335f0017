#include "table/undo/rollback.h"

#include <array>

#include "table/index/index_entry.h"

namespace throngdb::inline table_layer {
namespace {

class Undoer {
 public:
  Undoer(SharedState& shared, bool recovered)
      : shared_(shared), files_(shared.storage.files()), recovered_(recovered) {}

  void Undo(const UndoRecord& record) {
    switch (record.header.kind) {
      case UndoKind::kInsert:
        UndoInsert(record);
        break;
      case UndoKind::kUpdate:
      case UndoKind::kDelete:
        UndoKeysOf(record);
        UndoVersion(record);
        break;
      case UndoKind::kKeyAdded:
        UndoKeyAdded(record);
        break;
      case UndoKind::kKeyRemoved:
      case UndoKind::kGarbage:
      case UndoKind::kDropFile:
      case UndoKind::kCreateFile:
        if (record.header.state == UndoState::kPending) shared_.undo.Settle(record.at);
        break;
    }
  }

 private:
  static bool PointsAt(HeapPage page, size_t slot, const UndoRecord& record) {
    const std::optional<RowHeader> row = page.Find(slot);
    return row && row->writer == VersionWriter::Of(record.header.xid) && row->undo == record.at;
  }

  void UndoInsert(const UndoRecord& record) {
    PageFile* heap = files_.Find(record.header.file, recovered_);
    if (heap == nullptr) return;
    const RowId first = record.header.row;
    for (;;) {
      PageEdit edit = shared_.storage.Edit(LogPriority::kFinishing);
      const LatchedPage latched = edit.Latch(*heap, PageOf(first));
      if (!latched) continue;
      const HeapPage page(latched.data);
      for (size_t slot = SlotOf(first); slot < SlotOf(first) + record.header.detail; ++slot) {
        if (PointsAt(page, slot, record)) FreeSlot(edit, latched, slot);
      }
      HeapStateOf(*heap).space.NoteFreed(PageOf(first), page);
      return;
    }
  }

  // Entries go before their version: once that is undone, nothing tells that they are stale.
  void UndoKeysOf(const UndoRecord& version) {
    UndoBuffer buffer;
    UndoRecord key;
    for (UndoPointer at = version.version().keys;
         at != UndoPointer::kNone && shared_.undo.Read(at, buffer, key); at = key.previous_key()) {
      if (key.header.kind == UndoKind::kKeyAdded) UndoKeyAdded(key);
    }
  }

  void UndoKeyAdded(const UndoRecord& record) {
    PageFile* index = files_.Find(record.header.file, recovered_);
    if (index == nullptr || record.header.state != UndoState::kApplied) return;
    BTree(shared_.storage, *index)
        .Remove(IndexEntry(record.key(), record.header.row).view(), [&](PageEdit& edit) {
          return shared_.undo.ChangeState(edit, record.at, UndoState::kApplied,
                                          UndoState::kSettled);
        });
  }

  void UndoVersion(const UndoRecord& record) {
    PageFile* heap = files_.Find(record.header.file, recovered_);
    if (heap == nullptr) return;
    const size_t slot = SlotOf(record.header.row);
    for (;;) {
      PageEdit edit = shared_.storage.Edit(LogPriority::kFinishing);
      const LatchedPage latched = edit.Latch(*heap, PageOf(record.header.row));
      if (!latched) continue;
      const HeapPage page(latched.data);
      if (!PointsAt(page, slot, record)) return;
      const Delta delta = record.delta();
      if (HeapPage::CapacityFor(delta.restored_bytes()) > page.slot(slot).capacity) {
        throw heap->DamagedPage(PageOf(record.header.row), "has no room to roll a row back");
      }
      const bool shrinks =
          delta.restored_bytes() + HeapPage::kNotableShrinkBytes <= page.payload(slot).size();
      const CompactionRules rules = shared_.compaction_rules();
      std::array<char, kMaxPayloadBytes> payload;
      delta.Restore(payload.data(), page.payload(slot).copy(payload.data(), payload.size()));
      RowHeader header = record.version().previous;
      header.flags |= page.row(slot).flags & RowHeader::kKeysChanged;
      RewriteRow(edit, latched, slot, header, {payload.data(), delta.restored_bytes()},
                 delta.same_prefix, delta.same_suffix, rules);
      if (shrinks)
        HeapStateOf(*heap).space.Offer(PageOf(record.header.row), ReclaimableBytes(page, rules));
      return;
    }
  }

  SharedState& shared_;
  FileCache files_;
  const bool recovered_;
};

// First of all, because that makes whatever was written to them moot.
void DropCreatedFiles(SharedState& shared, UndoTrail& trail, uint32_t start) {
  for (auto& created = trail.created_files; !created.empty() && created.back().sequence >= start;
       created.pop_back()) {
    shared.storage.files().Drop(created.back().id);
    shared.storage.checkpointer().Notify();
  }
}

}  // namespace

void UndoTrailTo(SharedState& shared, UndoTrail& trail, uint32_t start, FunctionRef<bool()> go_on) {
  DropCreatedFiles(shared, trail, start);
  Undoer undoer(shared, trail.recovered);
  UndoBuffer buffer;
  std::vector<UndoRecord> records;
  while (!trail.runs.empty() && go_on()) {
    UndoRun& run = trail.runs.back();
    shared.undo.ReadRun(run, buffer, records);
    for (; !records.empty(); records.pop_back()) {
      const UndoRecord& record = records.back();
      if (record.header.sequence < start) return;
      undoer.Undo(record);
      run.end -= record.header.bytes;
      trail.bytes -= record.header.bytes;
      MaybeYield();
    }
    shared.undo.Release(run);
    trail.runs.pop_back();
  }
}

void UndoOwnWrites(TransactionState& state, uint32_t start) {
  if (start == state.trail.next_sequence) return;
  const DeferInterrupts uninterrupted;
  try {
    UndoTrailTo(state.shared, state.trail, start, [] { return true; });
  } catch (const Error&) {
    state.half_rolled_back = true;
    throw;
  }
}

void TakeBackWrite(Transaction& transaction, uint32_t start) {
  UndoOwnWrites(transaction.state(), start);
  transaction.locker().WakeRowWaiters();
}

void UndoAbortedVersion(SharedState& shared, UndoPointer at) {
  UndoBuffer buffer;
  UndoRecord record;
  if (shared.undo.Read(at, buffer, record)) Undoer(shared, /*recovered=*/false).Undo(record);
  YieldPoint();
}

}  // namespace throngdb::inline table_layer
