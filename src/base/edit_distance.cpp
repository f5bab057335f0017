#include "base/edit_distance.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace throngdb::inline base_layer {

size_t EditDistance(std::string_view left, std::string_view right) {
  std::vector<size_t> row(right.size() + 1);
  for (size_t j = 0; j < row.size(); ++j) row[j] = j;
  for (size_t i = 0; i < left.size(); ++i) {
    size_t diagonal = std::exchange(row[0], i + 1);
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (left[i] == right[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace throngdb::inline base_layer
