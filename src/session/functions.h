#pragma once

#include "types/forward.h"

namespace throngdb::inline session_layer {

// Adds the SQL functions that are about the session or the server. They need a Session attached to
// the Context.
void RegisterSessionFunctions(Registry& registry);

}  // namespace throngdb::inline session_layer
