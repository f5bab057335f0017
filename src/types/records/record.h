// Values of composite types and of `record`. They describe themselves, as arrays do.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "types/core/context.h"
#include "types/core/value_order.h"

namespace throngdb::inline types_layer {

// Reads a record in place. Access is O(1).
class RecordView {
 public:
  explicit RecordView(Value record);

  // A composite type, or `record`.
  Oid type() const;
  size_t size() const { return size_; }

  // Null past the end, since a field may have been added to the type after the value was stored.
  Value operator[](size_t index) const;
  Oid field_type(size_t index) const;
  const Type& representation(size_t index) const;

  // Empty in a value of a composite type, whose `Type` has the names and the collations.
  std::string_view field_name(size_t index) const;
  Oid field_collation(size_t index) const;

 private:
  std::string_view bytes_;
  size_t size_;
};

// `type` is a composite type or `record`, and there is one value for each of `fields`.
Value MakeRecord(Oid type, std::span<const Field> fields, std::span<const Value> values,
                 Context& context);

// As in `Ordering`, with each field in the order that `order_of` gives for its index on the left.
int CompareRecords(const RecordView& left, const RecordView& right,
                   FunctionRef<ValueOrder(size_t)> order_of);
void AppendRecordKey(const RecordView& record, FunctionRef<ValueOrder(size_t)> order_of,
                     std::string& out);

struct RecordField {
  std::string_view name;
  const Type* type = nullptr;
  Value value;
  Oid collation = oid::kNone;  // As in `Field`.
};

// The fields as the record's type has them now, without dropped ones.
std::span<RecordField> ExpandRecord(Value record, Context& context);

}  // namespace throngdb::inline types_layer
