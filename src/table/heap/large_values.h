// Bytes that do not fit in their row are a chain of immutable fragments in slots of the same heap.
// A fragment's payload is the row id of the next one, and then its share of the bytes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "table/heap/row_codec.h"
#include "table/shared_state.h"

namespace throngdb::inline table_layer {

// A payload that fits in a slot, and the header flags that say how to read it.
struct PackedRow {
  std::string payload;
  uint16_t flags = 0;
};

// Stores the largest values apart until the rest is small, and then the rest too if it is not.
PackedRow PackRow(TransactionState& state, PageFile& heap, std::vector<StoredField> fields);
// Stores a payload apart, leaving only a reference.
void MovePayload(TransactionState& state, PageFile& heap, PackedRow& row);

// Null if the fragments have been freed, which retirement does only after it has copied them to the
// graveyard for whoever still needs them. May yield.
Value ReadLargeValue(BufferPool& pool, PageFile& heap, const LargeRef& ref, Arena& arena);
// For a version that cannot have been retired.
std::string_view ReadLiveLargeValue(BufferPool& pool, PageFile& heap, std::string_view ref,
                                    Arena& arena);

// Has the fragments freed when the transaction retires.
void DiscardLargeValue(TransactionState& state, const PageFile& heap, std::string_view ref);
// Does so, for the record that DiscardLargeValue wrote.
void FreeLargeValue(SharedState& shared, PageFile& heap, const UndoRecord& garbage);

}  // namespace throngdb::inline table_layer
