// Builds and drops indexes while writers go on.
//
// These commit several times. The caller holds kShareUpdateExclusive on the table. After a failure
// an index may be left behind, invalid.
#pragma once

#include "catalog/table.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

Oid BuildIndexConcurrently(ExecutionContext& session, Index index);
void DropIndexConcurrently(ExecutionContext& session, const Index& index);

// Replaces each index of the table with a fresh one, or only `index` if that is not 0.
void ReindexConcurrently(ExecutionContext& session, Oid table, Oid index = 0);

}  // namespace throngdb::ddl
