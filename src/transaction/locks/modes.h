// PostgreSQL's lock modes, each list from weakest to strongest.
#pragma once

#include <cstdint>

namespace throngdb::inline transaction_layer {

enum class RowLockMode : uint8_t { kKeyShare, kShare, kNoKeyUpdate, kUpdate };

// The modes of tables and all other objects. Advisory locks use kShare and kExclusive.
enum class TableLockMode : uint8_t {
  kAccessShare,
  kRowShare,
  kRowExclusive,
  kShareUpdateExclusive,
  kShare,
  kShareRowExclusive,
  kExclusive,
  kAccessExclusive,
};

}  // namespace throngdb::inline transaction_layer
