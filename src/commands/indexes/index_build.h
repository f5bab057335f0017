// Fills indexes from their tables.
#pragma once

#include "base/error.h"
#include "catalog/table.h"
#include "executor/forward.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// Gives an index a new file with an entry for each row, and makes it valid. The caller's lock keeps
// writers out, and readers too if it had a file before. `heap_is_new` says that this transaction
// made the table's file, so that no snapshot sees a row version that the index lacks.
void RebuildIndex(CommandContext& session, Oid index, bool heap_is_new = false);

// The error for a second row with the key that `keys` last computed.
Error DuplicateInBuild(CommandContext& session, const Table& table, const Index& index,
                       IndexKeyMaker& keys);

}  // namespace throngdb::ddl
