// Fills indexes from their tables.
#pragma once

#include "catalog/table.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

// Gives an index a new file with an entry for each row, and makes it ready and valid. The caller's
// lock keeps writers out. `heap_is_new` says that this transaction made the table's file, so that
// no snapshot sees a row version that the index lacks.
void RebuildIndex(ExecutionContext& session, Oid index, bool heap_is_new = false);

// Fills an index that is neither ready nor valid while writers go on. It commits several times; if
// it fails, the index stays invalid.
void BuildIndexConcurrently(ExecutionContext& session, Oid index);

// Takes an index out of use in steps, committing each, so that dropping it blocks nobody.
void RetireIndexConcurrently(ExecutionContext& session, Oid index);

}  // namespace throngdb::ddl
