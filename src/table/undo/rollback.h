// Applies undo. Each step is logged and may be repeated, by anybody and after a crash too.
#pragma once

#include <cstdint>

#include "base/function_ref.h"
#include "table/shared_state.h"

namespace throngdb::inline table_layer {

// Undoes the trail's records from the last back to number `start`, and takes them off it. Stops
// early once `go_on` is false. If it throws, it may be called again.
void UndoTrailTo(SharedState& shared, UndoTrail& trail, uint32_t start, FunctionRef<bool()> go_on);

// The same for a running transaction, which can no longer commit if this throws.
void UndoOwnWrites(TransactionState& state, uint32_t start);
// For a write that has failed halfway.
void TakeBackWrite(Transaction& transaction, uint32_t start);

// Undoes one version that an aborted transaction has left in a row, ahead of the rest.
void UndoAbortedVersion(SharedState& shared, UndoPointer at);

}  // namespace throngdb::inline table_layer
