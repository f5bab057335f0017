#pragma once

#include "base/ids.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// Call it after a relation has gained or lost a column. It brings the stored values of the row
// type, and the index keys made of them, into the new shape.
void FollowRowShape(CommandContext& session, Oid relation);

}  // namespace throngdb::ddl
