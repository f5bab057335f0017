#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "system/relation.h"
#include "types/core/function.h"

namespace throngdb::system {

// The result of a set-returning function, computed at once. The cells' bytes must outlive it.
class RowList final : public RowSource {
 public:
  void Add(std::initializer_list<Cell> row) {
    for (const Cell& cell : row) values_.push_back(cell.value);
  }

  bool Next(Context& /*context*/, std::span<Value> row) override {
    if (next_ == values_.size()) return false;
    for (Value& value : row) value = values_[next_++];
    return true;
  }

 private:
  std::vector<Value> values_;
  size_t next_ = 0;
};

}  // namespace throngdb::system
