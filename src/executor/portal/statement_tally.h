#pragma once

#include <cstdint>
#include <string>

#include "base/ids.h"

namespace throngdb::inline executor_layer {

// The runs of one statement, literals aside, by one role in one database.
struct StatementTally {
  Oid role = 0;
  Oid database = 0;
  uint64_t id = 0;
  std::string text;
  uint64_t calls = 0;
  uint64_t rows = 0;
  uint64_t total_micros = 0;
  uint64_t least_micros = UINT64_MAX;
  uint64_t most_micros = 0;
  double squared_micros = 0;
  bool forgotten = false;  // The statistics have dropped it, so count in a new one.
};

}  // namespace throngdb::inline executor_layer
