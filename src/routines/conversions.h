#pragma once

#include <span>
#include <vector>

#include "base/arena.h"
#include "types/core/context.h"

namespace throngdb::inline routines_layer {

struct TypedValue {
  Value value;
  Oid type = oid::kNone;
  int32_t typmod = kNoTypmod;
};

struct TypedRow {
  std::span<const Field> fields;
  std::span<const Value> values;
};

// Converts values and rows as an assignment in a routine does.
class Conversions {
 public:
  Conversions(Context& context, Arena& scratch) : context_(context), scratch_(scratch) {}

  Value Convert(const TypedValue& source, Oid type, int32_t typmod = kNoTypmod);
  // The fields of the result last until the next call.
  TypedRow Expand(Value record);
  // A value for each of `to`. Extra ones are left out, and missing ones are null.
  std::span<Value> Fit(const TypedRow& row, std::span<const Field> to);
  Value MakeRow(const TypedRow& row, const Type& type);

  const Type& BaseTypeOf(Oid type) const { return context_.types->BaseTypeOf(type); }

 private:
  Context& context_;
  Arena& scratch_;
  std::vector<Field> expanded_;
};

}  // namespace throngdb::inline routines_layer
