#pragma once

#include "executor/spill/row_store.h"
#include "types/core/function.h"

namespace throngdb::inline routines_layer {

// The rows of a call that returns a set, from a store that has one value for each.
class StoredSet final : public RowSource {
 public:
  explicit StoredSet(std::shared_ptr<const RowStore> rows)
      : rows_(std::move(rows)), reader_(*rows_) {}

  bool Next(Context& context, std::span<Value> row) override;

 private:
  std::shared_ptr<const RowStore> rows_;
  RowStore::Reader reader_;
  uint64_t next_ = 0;
};

// The function that reads a transition table of the trigger that is running.
const Function& TransitionRows(bool of_new);

}  // namespace throngdb::inline routines_layer
