#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/arena.h"
#include "base/function_ref.h"
#include "base/value.h"
#include "catalog/forward.h"

namespace throngdb::inline executor_layer {

class StatementContext;

// Loads rows into a table in batches, as one command. It fires triggers, supplies defaults and
// generated columns, maintains the ready indexes, and enforces every constraint that `table` lists.
class RowInserter {
 public:
  // `given` are the positions of the columns that each row has values for. The caller has locked
  // the table, which need not be in the catalog unless it has foreign keys.
  RowInserter(StatementContext& session, const Table& table, std::span<const int> given);
  ~RowInserter();

  // The values have the columns' types and typmods. Their bytes need only last for the call.
  // `label` is the caller's name for the row, such as a line number.
  void Insert(std::span<const Value> values, uint64_t label = 0);

  // Leaves the row out unless `accepts` does. It sees the whole row, with its defaults.
  using Filter = FunctionRef<bool(std::span<const Value>)>;
  void InsertIf(Filter accepts, std::span<const Value> values, uint64_t label);

  // Writes the last batch, checks foreign keys, and returns the number of rows.
  uint64_t Finish();

  // After an exception: the label of the row at fault, which may be an earlier one than the last
  // given, or 0 if it is not known.
  uint64_t failed_label() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace throngdb::inline executor_layer
