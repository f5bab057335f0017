// Format 1 numbered the built-in functions and operators by their order in that build.
#pragma once

#include "catalog/table.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// Whether the table stores a regproc, regprocedure, regoper or regoperator, at any depth.
bool StoresFunctionOids(const TypeResolver& types, const Table& table);

// Rewrites a table of format 1, so that those values name what they did there.
void RenumberFunctionOids(CommandContext& session, const Table& table);

}  // namespace throngdb::ddl
