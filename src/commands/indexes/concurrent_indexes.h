// Builds and drops indexes while writers go on.
//
// These commit several times. The caller holds kShareUpdateExclusive on the table. After a failure
// an index may be left behind, invalid.
#pragma once

#include "catalog/table.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

Oid BuildIndexConcurrently(CommandContext& session, Index index);
void DropIndexConcurrently(CommandContext& session, const Index& index);

// Replaces each index of the table with a fresh one, or only `index` if that is not 0.
void ReindexConcurrently(CommandContext& session, Oid table, Oid index = 0);

}  // namespace throngdb::ddl
