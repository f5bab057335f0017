#pragma once

#include <cstdint>

#include "base/ids.h"

namespace throngdb::inline transaction_layer {

enum class LockKind : uint8_t {
  kRelation,
  kObject,        // Any other catalog object.
  kDefinition,    // The right to change an object's catalog row.
  kName,          // The right to take a name. The id is a hash.
  kAdvisory,      // The id is the application's 64-bit key.
  kAdvisoryPair,  // The id is its two 32-bit keys, the first in the high half.
  kRow,           // Only in listings. The id is a RowId, and `database` holds the FileId.
};

// Names something that can be locked.
struct LockTag {
  LockKind kind = LockKind::kRelation;
  Oid database = 0;
  uint64_t id = 0;

  bool operator==(const LockTag&) const = default;
};

}  // namespace throngdb::inline transaction_layer
