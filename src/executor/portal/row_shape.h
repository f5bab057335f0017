// What a statement gives: rows of some shape, and then a tag.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "types/core/type.h"

namespace throngdb::inline executor_layer {

struct ResultField {
  std::string name;
  const Type* type = nullptr;  // Never a domain: clients see what is under it.
  int32_t typmod = kNoTypmod;
  Oid table = 0;
  int16_t column_number = 0;
  Oid collation = 0;
};

// The columns of a result. It is used on one worker only.
struct RowShape {
  std::vector<ResultField> fields;
  mutable std::string encoded;           // For the client to keep its description in.
  mutable std::vector<Field> as_fields;  // Likewise for a routine.
};

struct CommandResult {
  std::string_view tag;
  std::optional<uint64_t> rows;
};

}  // namespace throngdb::inline executor_layer
