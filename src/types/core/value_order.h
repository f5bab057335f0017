#pragma once

#include <string>

#include "types/core/type.h"

namespace throngdb::inline types_layer {

class RecordView;
struct Context;

// How values of a type compare, whatever their collation. Throws 42883 if they cannot.
const Ordering& OrderingOf(const Context& context, Oid type);

// The order of values under a collation. Which of them are equal does not depend on it.
//
// The elements of an array follow the array's collation, the fields of a row each their own, and
// the strings in jsonb the database's.
class ValueOrder {
 public:
  ValueOrder() = default;
  // With all text in the order of its bytes. It is the cheapest way to tell which values are equal.
  explicit ValueOrder(const Ordering& ordering) : ordering_(&ordering) {}
  // Throws 42883 if the values cannot be compared. If `reads_types()`, `types` must outlive it.
  ValueOrder(const TypeResolver& types, Oid type, Oid collation);

  bool operator==(const ValueOrder&) const = default;

  const Ordering* ordering() const { return ordering_; }
  // Whether it is just that Ordering.
  bool is_plain() const { return collation_ == oid::kNone && types_ == nullptr; }
  bool reads_types() const { return types_ != nullptr; }

  // These are as in `Ordering`.
  int Compare(Value left, Value right) const {
    return is_plain() ? ordering_->compare(left, right) : CompareByCollation(left, right);
  }
  void AppendKey(Value value, std::string& key) const {
    if (is_plain()) {
      ordering_->append_key(value, key);
    } else {
      AppendKeyByCollation(value, key);
    }
  }
  // For a part of an array or a row, which may be null. Nulls sort last.
  void AppendNullableKey(Value value, std::string& key) const {
    key += value.is_null() ? '\2' : '\1';
    if (!value.is_null()) AppendKey(value, key);
  }

 private:
  int CompareByCollation(Value left, Value right) const;
  void AppendKeyByCollation(Value value, std::string& key) const;
  ValueOrder OfField(const RecordView& record, size_t index) const;

  const Ordering* ordering_ = nullptr;
  Oid collation_ = oid::kNone;           // An ICU one, or the indeterminate one.
  const TypeResolver* types_ = nullptr;  // For rows, whose fields have collations of their own.
};

}  // namespace throngdb::inline types_layer
