#include <vector>

#include "table/heap/heap_appender.h"
#include "table/heap/large_values.h"
#include "table/index/index_write.h"
#include "table/table.h"
#include "table/undo/rollback.h"

namespace throngdb::inline table_layer {
namespace {

RowId StoreWideRow(TransactionState& state, PageFile& heap, CommandId command,
                   const TableRef& table, std::span<const Value> values) {
  std::vector<StoredField> fields(values.size());
  for (size_t column = 0; column < values.size(); ++column) {
    fields[column] = {values[column], table.widths[column]};
  }
  const PackedRow row = PackRow(state, heap, std::move(fields));
  return AppendPayload(state, heap, command, row.payload, row.flags);
}

// Stores as many of the first rows as go into one page, which may be none, and returns how many.
size_t StoreSomeRows(TransactionState& state, PageFile& heap, CommandId command,
                     const TableRef& table, std::span<NewRow> rows) {
  size_t bytes = EncodedRowBytes(table, rows[0].values);
  if (bytes > kInlineRowBytes) {
    rows[0].id = StoreWideRow(state, heap, command, table, rows[0].values);
    return 1;
  }
  PageEdit edit = state.shared.storage.Edit(LogPriority::kNewWork);
  HeapAppender appender(state, heap, command, table.spare_bytes);
  if (!appender.Open(edit, bytes)) return 0;
  size_t stored = 0;
  do {
    EncodeRow(table, rows[stored].values, appender.Add(bytes, 0));
    rows[stored].id = appender.last_row();
    if (++stored == rows.size()) break;
    bytes = EncodedRowBytes(table, rows[stored].values);
  } while (bytes <= std::min(appender.room(), kInlineRowBytes));
  appender.Finish(edit);
  return stored;
}

WriteResult IndexNewRow(Transaction& transaction, PageFile& heap, const NewRow& row) {
  TransactionState& state = transaction.state();
  UndoSpace& undo = state.shared.undo;
  for (const IndexKey& key : row.keys) {
    const RowId holder = AddKey(transaction, heap, row.id, key, [&](PageEdit& edit) {
      const LatchedPage page = undo.Prepare(edit, sizeof(UndoPointer) + key.key.size());
      if (!page) return BTree::Verdict::kRetry;
      undo.Append(edit, page, state.trail,
                  {.kind = UndoKind::kKeyAdded,
                   .state = UndoState::kApplied,
                   .file = key.index,
                   .detail = Raw(heap.id()),
                   .row = row.id},
                  BytesOf(UndoPointer::kNone), key.key);
      return BTree::Verdict::kProceed;
    });
    if (holder != RowId::kNone) return {WriteStatus::kDuplicateKey, holder, key.index};
  }
  return {.row = row.id};
}

}  // namespace

WriteResult InsertRows(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                       std::span<NewRow> rows, size_t& failed) {
  if (rows.empty()) return {};
  TransactionState& state = transaction.state();
  PageFile& heap = state.shared.File(table.file);
  transaction.AssignXid();
  for (size_t stored = 0; stored < rows.size();) {
    YieldPoint();
    stored += StoreSomeRows(state, heap, snapshot.command(), table, rows.subspan(stored));
  }
  WriteResult result;
  for (failed = 0; failed < rows.size(); ++failed) {
    result = IndexNewRow(transaction, heap, rows[failed]);
    if (result.status != WriteStatus::kDone) return result;
  }
  if (state.Tracks(heap)) state.serializable.WriteRow(heap.id(), RowId::kNone);
  return result;
}

WriteResult InsertRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                      std::span<const Value> values, std::span<const IndexKey> keys) {
  const uint32_t start = transaction.state().trail.next_sequence;
  NewRow row{values, keys};
  size_t failed = 0;
  const WriteResult result = InsertRows(transaction, snapshot, table, {&row, 1}, failed);
  if (result.status != WriteStatus::kDone) TakeBackWrite(transaction, start);
  return result;
}

}  // namespace throngdb::inline table_layer
