#include "executor/expression/value_order.h"

#include "base/error.h"
#include "types/collation.h"

namespace throngdb {

const Ordering& OrderingOf(const Context& context, Oid type) {
  const Type& found = context.TypeOf(type);
  if (found.ordering == nullptr) {
    throw Error(sqlstate::kUndefinedFunction,
                "could not identify a comparison function for type {}", found.sql_name);
  }
  return *found.ordering;
}

ValueOrder::ValueOrder(const Context& context, Oid type, Oid collation)
    : ordering_(&OrderingOf(context, type)) {
  if (!IsIcuCollation(collation)) return;
  const Type& base = context.types->BaseTypeOf(type);
  if (base.category != TypeCategory::kString) {
    throw Unsupported("ordering " + base.sql_name + " by an ICU collation");
  }
  icu_collation_ = collation;
  padded_ = base.oid == oid::kBpchar;
}

int ValueOrder::Compare(Value left, Value right) const {
  return icu_collation_ == oid::kNone ? ordering_->compare(left, right)
                                      : CompareWithIcu(TextOf(left), TextOf(right), icu_collation_);
}

void ValueOrder::AppendIcuKey(Value value, std::string& key) const {
  AppendCollationKey(TextOf(value), icu_collation_, key);
}

std::string_view ValueOrder::TextOf(Value value) const {
  const std::string_view text = value.AsBytes();
  return padded_ ? text.substr(0, text.find_last_not_of(' ') + 1) : text;
}

}  // namespace throngdb
