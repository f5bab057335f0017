#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "executor/write/row_writer.h"

namespace throngdb::inline executor_layer {

// Gathers new rows, which cost far less to insert together.
class InsertBatch {
 public:
  InsertBatch() { rows_.reserve(kMostRows); }

  // Copies the writer's new row, which is complete.
  void Add(RowWriter& writer);
  // If not, it must be flushed first.
  bool HasRoomFor(const RowWriter& writer) const {
    return rows_.empty() ||
           (&writer == writer_ && rows_.size() < kMostRows && value_bytes_ < kMostValueBytes);
  }
  void Flush();

  // After Flush has thrown: the place of the row at fault, or SIZE_MAX if none is.
  size_t failed_row() const { return failed_row_; }

 private:
  static constexpr size_t kMostRows = 256;
  static constexpr size_t kMostValueBytes = size_t{256} << 10;
  static constexpr size_t kArenaBytes = size_t{128} << 10;

  RowWriter* writer_ = nullptr;
  std::unique_ptr<char[]> first_bytes_ = std::make_unique_for_overwrite<char[]>(kArenaBytes);
  Arena arena_{std::span(first_bytes_.get(), kArenaBytes)};
  std::vector<NewRow> rows_;
  size_t value_bytes_ = 0;
  size_t failed_row_ = SIZE_MAX;
};

}  // namespace throngdb::inline executor_layer
