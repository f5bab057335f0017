#pragma once

#include "storage/btree/btree.h"
#include "table/shared_state.h"
#include "table/table.h"

namespace throngdb::inline table_layer {

// Enters a row under a key, subject to the key's uniqueness, and returns the row that already has
// the key if that kept it from doing so. `companion` is as for BTree::Add. May wait for writers.
RowId AddKey(Transaction& transaction, PageFile& heap, RowId row, const IndexKey& key,
             BTree::Companion companion);

// Makes sure that an index that is still being built has an entry which is about to be removed.
void CompleteEntry(SharedState& shared, RowId row, const IndexKey& key);

}  // namespace throngdb::inline table_layer
