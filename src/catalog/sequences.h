// Hands out the values of sequences. None of this is undone by a rollback.
//
// The caller holds a lock on the sequence. Values are reserved ahead in a small transaction of
// their own, and the caller's transaction comes to depend on that commit instead of waiting for it.
#pragma once

#include <cstdint>

#include "catalog/table.h"
#include "table/forward.h"

namespace throngdb::inline catalog_layer {

struct SequencePosition {
  int64_t last_value = 0;
  bool is_called = false;
};

// Throws 2200H at the end of a sequence that does not cycle.
int64_t NextSequenceValue(Transaction& transaction, const Table& sequence);

// Throws 22003 for a value out of bounds.
void SetSequencePosition(Transaction& transaction, const Table& sequence,
                         SequencePosition position);

SequencePosition GetSequencePosition(Transaction& transaction, const Table& sequence);

// Gives a definition a new counter, which starts at `position`. `counter_id` is an unused oid.
void StartCounter(Sequence& sequence, Oid counter_id, SequencePosition position);

}  // namespace throngdb::inline catalog_layer
