#pragma once

#include "base/ids.h"

namespace throngdb {
class CommandContext;
}

namespace throngdb::ddl {

// Call it after a relation has gained or lost a column. It brings the stored values of the row type
// into the new shape, and throws 0A000 if some stored SQL relied on the old one.
void FollowRowShape(CommandContext& session, Oid relation);

}  // namespace throngdb::ddl
