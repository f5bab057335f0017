// Hashes that are stored, or that decide where rows are stored. They must never change.
#pragma once

#include <cstdint>
#include <string_view>

#include "types/type.h"

namespace throngdb {

// Bob Jenkins's lookup3, started and ended as PostgreSQL does.
uint64_t StableHash(std::string_view bytes, uint64_t seed = 0);

// Adds one value of a partition key to `hash`, which starts at 0. For integers, text, bytea, uuid,
// bool, date, time and timestamps, a row goes to the same partition as in PostgreSQL.
uint64_t HashForPartition(uint64_t hash, Value value, const Ordering& ordering);

}  // namespace throngdb
