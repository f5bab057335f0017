#pragma once

#include <string>

#include "base/value.h"
#include "indexes/operator_class.h"
#include "types/core/value_order.h"

namespace throngdb::inline indexes_layer {

// How one column of an index, or of a partition key, turns values into bytes.
struct KeyPart {
  // Starts the part of every value but null. As a bound's last byte, it leaves the nulls out.
  static constexpr char kNotNullMarker = 1;

  // Appends bytes that sort in the index's order. `value` may be null, and may be of any type that
  // has the same Ordering.
  void AppendTo(std::string& key, Value value) const;

  Oid class_oid() const { return key_class != nullptr ? key_class->oid : oid::kNone; }
  bool orders_bytes() const { return key_class != nullptr && key_class->orders_bytes; }

  bool descending = false;
  bool nulls_first = false;
  // The catalog derives these, and does not store them.
  ValueOrder order;
  // Null if the method has none for the type, which a method that only needs `order` allows.
  const OperatorClass* key_class = nullptr;
};

}  // namespace throngdb::inline indexes_layer
