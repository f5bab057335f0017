#pragma once

namespace throngdb {

class Registry;

// Adds the SQL functions that are about the session or the server. Their host is a Session.
void RegisterSessionFunctions(Registry& registry);

}  // namespace throngdb
