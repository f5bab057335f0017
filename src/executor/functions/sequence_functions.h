// nextval and its kin.
#pragma once

#include <cstdint>
#include <map>

#include "base/ids.h"
#include "types/forward.h"

namespace throngdb::inline executor_layer {

// What one session remembers of the sequences that it has used.
struct SequenceMemory {
  std::map<Oid, int64_t> current_values;
  Oid last_advanced = 0;
};

void RegisterSequenceFunctions(Registry& registry);

}  // namespace throngdb::inline executor_layer
