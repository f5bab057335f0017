#pragma once

#include <string>
#include <vector>

#include "session/forward.h"

namespace throngdb::inline check_layer {

// Verifies every file, then that each table and its indexes agree, and describes each fault found.
// Call it on a fiber, while no session is open.
std::vector<std::string> FindDamage(Instance& instance);

}  // namespace throngdb::inline check_layer
