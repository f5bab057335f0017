#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace throngdb::inline executor_layer {

struct SortEntry {
  uint64_t prefix;     // Eight bytes of the key, so that most steps need not visit the record.
  const char* record;  // As in record.h.
};

// The key's first eight bytes as a number that orders as they do.
uint64_t KeyPrefix(std::string_view key);

// A stable sort by the records' keys, none of which may be a proper prefix of another. The entries
// come with the KeyPrefix of their keys, which it may overwrite. It is a yield point.
void RadixSort(std::span<SortEntry> entries);

}  // namespace throngdb::inline executor_layer
