#include "executor/write/insert_batch.h"

namespace throngdb::inline executor_layer {

void InsertBatch::Add(RowWriter& writer) {
  writer_ = &writer;
  const std::span<const Value> row = writer_->new_row();
  const std::span<Value> copy = arena_.NewArray<Value>(row.size());
  for (size_t i = 0; i < row.size(); ++i) {
    copy[i] = arena_.Copy(row[i]);
    value_bytes_ += sizeof(Value) + (row[i].is_bytes() ? row[i].AsBytes().size() : 0);
  }
  rows_.push_back({.values = copy, .keys = writer_->NewKeys(arena_)});
}

void InsertBatch::Flush() {
  if (rows_.empty()) return;
  writer_->InsertAll(rows_, failed_row_, arena_);
  rows_.clear();
  arena_.Reset();
  value_bytes_ = 0;
  failed_row_ = SIZE_MAX;
}

}  // namespace throngdb::inline executor_layer
