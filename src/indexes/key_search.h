// Where in an index the rows that pass a condition are.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace throngdb::inline indexes_layer {

struct KeyRange {
  std::string low;
  // The range ends with the keys that start so. Without it, the range is the one key `low`.
  std::optional<std::string> high;
};

// A row that passes has a key in any, or in all, of `ranges` and `parts`. Other rows may too: each
// that is found is tested. So one of "all" is enough to read, and the executor takes the rarest.
struct KeySearch {
  static KeySearch NoRow() { return {}; }
  // The index cannot help, and the table is read.
  static KeySearch EveryRow() { return {.needs_all = true}; }

  bool needs_all = false;
  std::vector<KeyRange> ranges;
  std::vector<KeySearch> parts;
};

}  // namespace throngdb::inline indexes_layer
