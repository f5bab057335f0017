// Finds what is stored with a type, for the statements that change one.
#pragma once

#include <vector>

#include "catalog/table.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// Waits for whoever is making something of the relation's row type, and keeps others from it.
void LockRowType(CommandContext& session, const Table& relation);

// The columns of stored tables whose values have this type, or hold it at any depth. No others can
// be made until the transaction ends.
std::vector<ObjectRef> StoredUsesOf(CommandContext& session, Oid type);

// Likewise the indexes with an expression whose values are or hold rows of the relation.
std::vector<Oid> IndexesWithKeysOf(CommandContext& session, const Table& relation);

// Throws 42P16 if a column of this type would make the relation's row type contain itself.
// The caller has locked the row type.
void RequireNotInItself(CommandContext& session, const Table& relation, Oid type);

}  // namespace throngdb::ddl
