#pragma once

namespace throngdb {

class Registry;

// Adds the SQL functions that are about the session or the server. They need a Session attached to
// the Context.
void RegisterSessionFunctions(Registry& registry);

}  // namespace throngdb
