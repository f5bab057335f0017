// Hashes that are stored, or that decide where rows are stored. They must never change.
#pragma once

#include <cstdint>
#include <string_view>

#include "types/core/type.h"

namespace throngdb::inline types_layer {

// Bob Jenkins's lookup3, started and ended as PostgreSQL does.
uint64_t StableHash(std::string_view bytes, uint64_t seed = 0);

// Equal values have equal hashes. For numbers, strings, uuid, bool, intervals, and dates and times
// other than timetz, they are PostgreSQL's.
uint64_t StableHashOf(Value value, const Ordering& ordering, uint64_t seed);

// Adds one value of a partition key to `hash`, which starts at 0. A row goes to the same partition
// as in PostgreSQL, but for a key of inet, cidr, timetz or jsonb only if it is hashed `portably`,
// which those of format 1 are not.
uint64_t HashForPartition(uint64_t hash, Value value, const Ordering& ordering, bool portably);

}  // namespace throngdb::inline types_layer
