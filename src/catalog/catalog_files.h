// The two heaps that hold the catalog. Neither has an index: both are read only at start.
// The last column of each row is a checksum of the others, which callers neither give nor get.
#pragma once

#include <cstdint>
#include <span>

#include "base/function_ref.h"
#include "base/ids.h"
#include "base/value.h"
#include "table/table.h"

namespace throngdb::inline catalog_layer {

// A row for each object: an oid above all that were in use when it was written, and the object.
inline constexpr uint8_t kObjectWidths[] = {8, 0, 4};
inline constexpr TableRef kObjectFile{FileId{1}, kObjectWidths, {}};

// A row for each sequence counter that has moved: its id, last_value and is_called.
inline constexpr uint8_t kCounterWidths[] = {8, 8, 1, 4};
inline constexpr TableRef kCounterFile{FileId{2}, kCounterWidths, {}};

// Replaces a row, or inserts one if `row` is kNone. The caller's locks keep other writers away.
RowId WriteCatalogRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& file,
                      RowId row, std::span<const Value> values);
void DeleteCatalogRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& file,
                      RowId row);
void ScanCatalogRows(Transaction& transaction, const Snapshot& snapshot, const TableRef& file,
                     FunctionRef<void(RowId, std::span<const Value>)> visit);

}  // namespace throngdb::inline catalog_layer
