#pragma once

#include <span>
#include <string>

#include "routines/variables.h"

namespace throngdb::inline routines_layer {

// Gives values and rows the type that one invocation returns.
class RoutineResults {
 public:
  // `columns` are those of the result, if that is a record and they are known.
  RoutineResults(const CompiledRoutine& compiled, std::span<const Field> columns, Context& context,
                 Conversions& conversions)
      : compiled_(compiled), columns_(columns), context_(context), conversions_(conversions) {}

  // Empty if the result is no row, or is a record of whatever it is given.
  std::span<const Field> ResultFields() const;
  // `shape` is null if the statement gives no rows.
  void CheckResultColumns(const RowShape* shape);
  Value ValueOfResult(const TypedValue& source);
  Value ResultOf(const TypedRow& row);
  Value ResultOfOutputs(std::span<const Value> variables, Arena& scratch);

 private:
  bool IsWholeResult(std::span<const Field> fields) const;
  // PL/pgSQL converts a scalar result, but not the columns of a row. Empty if they fit.
  std::string FindMismatch(std::span<const Field> given, std::span<const Field> wanted) const;

  const CompiledRoutine& compiled_;
  std::span<const Field> columns_;
  Context& context_;
  Conversions& conversions_;
};

}  // namespace throngdb::inline routines_layer
