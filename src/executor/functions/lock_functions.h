#pragma once

namespace throngdb {

class Registry;

// Advisory locks, and the functions that tell who waits for whom.
void RegisterLockFunctions(Registry& registry);

}  // namespace throngdb
