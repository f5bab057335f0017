#pragma once

#include "table/table_store.h"

namespace throngdb::simulation {

// With no transaction open, retirement must leave nothing that the rows do not need: no index
// entry, slot, fragment of a large value, file or commit log entry. Throws Mismatch otherwise.
void CheckNothingLeftOver(TableStore& store);

}  // namespace throngdb::simulation
