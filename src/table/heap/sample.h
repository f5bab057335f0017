#pragma once

#include <cstddef>

#include "base/function_ref.h"
#include "table/table.h"

namespace throngdb::inline table_layer {

class TableStore;

// Visits one column of about `rows` rows from all over a heap, or of all if there are no more. It
// takes the newest versions, committed or not, so it is good only for estimates. In place of bytes
// that are stored apart it gives a word. The caller holds a lock on the table.
void SampleColumn(TableStore& store, const TableRef& table, size_t column, size_t rows,
                  FunctionRef<void(Value)> visit);

}  // namespace throngdb::inline table_layer
