#pragma once

#include <algorithm>
#include <string_view>

#include "base/arena_string.h"
#include "table/shared_state.h"
#include "table/undo/version_chain.h"

namespace throngdb::inline table_layer {

// Finds and decodes the version of a row that a snapshot sees: in the heap, in undo, or in the
// graveyard. A row's bytes stay valid until the next call.
class RowReader {
 public:
  RowReader(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
            RowTarget target, Arena& arena);

  bool Sees(const RowHeader& header, Outcome writer) const {
    if (writer.committed()) return SeesCommit(snapshot_, heap_, writer.csn());
    return header.writer.xid() == transaction_.xid() &&
           (header.command < snapshot_.command() ||
            snapshot_.command() < HeapStateOf(heap_).succession.first_command.load());
  }
  // The snapshot's, or the start of the heap's history if that is later.
  Csn csn() const {
    return std::max(snapshot_.csn(), HeapStateOf(heap_).succession.history_from.load());
  }

  bool Read(RowId row);
  // For a version that the snapshot is known to see.
  void Decode(RowId row, std::string_view payload, uint16_t flags) {
    if (!TryDecode(payload, flags)) [[unlikely]] {
      RequireBuried(row);
    }
  }
  // After Read: whether an index entry that led here may belong to another version.
  bool keys_changed() const { return keys_changed_; }
  // After Read: what became of the version's writer.
  Outcome writer() const { return writer_; }

  // Whether its reads count for SERIALIZABLE.
  bool tracked() const { return snapshot_.is_fixed() && transaction_.state().Tracks(heap_); }
  Transaction& transaction() const { return transaction_; }
  const Snapshot& snapshot() const { return snapshot_; }
  SharedState& shared() const { return shared_; }
  PageFile& heap() const { return heap_; }

 private:
  void RequireHistory() const;
  bool TryDecode(std::string_view payload, uint16_t flags);
  Value ReadLarge(const LargeRef& ref);
  bool ReadBuried(RowId row);
  void RequireBuried(RowId row);

  Transaction& transaction_;
  const Snapshot& snapshot_;
  const TableRef& table_;
  RowTarget target_;
  Arena& arena_;
  SharedState& shared_;
  PageFile& heap_;
  ArenaString payload_;
  Arena* large_values_ = nullptr;  // Emptied for each row.
  Outcome writer_;
  bool keys_changed_ = false;
};

}  // namespace throngdb::inline table_layer
