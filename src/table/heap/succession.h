// Fills a heap that takes another's place, so that older snapshots still find rows in it.
//
// The transaction has just made the new heap, and has locked everybody out of the table.
#pragma once

#include <optional>
#include <span>

#include "base/function_ref.h"
#include "base/ids.h"
#include "table/table.h"

namespace throngdb::inline table_layer {

// For a heap whose rows have nothing to do with the old one's. Older snapshots will see it as this
// transaction leaves it.
void StartAfresh(Transaction& transaction, FileId heap);

// Turns a row of the old heap into one of the new, which must stay valid until the next call. It
// may decline a version that only older snapshots see.
using RowConverter =
    FunctionRef<std::optional<std::span<const Value>>(std::span<const Value> row, bool is_current)>;

// Copies the rows, with their commits' CSNs and the versions that open snapshots see. Should a
// version be declined, or this transaction have replaced one, the history is lost: fixed snapshots
// from before the commit get 40001, and others see the heap as this transaction leaves it.
//
// True if any snapshot sees an old version, which an index that is built now would lack.
bool CopyHeap(Transaction& transaction, const TableRef& from, const TableRef& to,
              RowConverter convert);

// Whether the heap is such a copy, not yet committed, whose rows other snapshots will see as they
// were before this transaction changed them.
bool IsUncommittedCopy(Transaction& transaction, FileId heap);

// For Transaction::Commit.
void DateSuccessor(Transaction& transaction, FileId file, Csn commit);

}  // namespace throngdb::inline table_layer
