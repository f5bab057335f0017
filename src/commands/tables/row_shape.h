#pragma once

#include "base/ids.h"

namespace throngdb {
class CommandContext;
}

namespace throngdb::ddl {

// Call it after a relation has gained or lost a column. It brings the stored values of the row
// type, and the index keys made of them, into the new shape.
void FollowRowShape(CommandContext& session, Oid relation);

}  // namespace throngdb::ddl
