#pragma once

#include <string>

#include "types/context.h"

namespace throngdb {

// How values of a type compare. Throws 42883 if they cannot.
const Ordering& OrderingOf(const Context& context, Oid type);

// The order of values under a collation. Which of them are equal does not depend on it.
class ValueOrder {
 public:
  ValueOrder() = default;
  ValueOrder(const Context& context, Oid type, Oid collation = oid::kNone);

  int Compare(Value left, Value right) const;
  void AppendKey(Value value, std::string& key) const {
    if (icu_collation_ == oid::kNone) {
      ordering_->append_key(value, key);
    } else {
      AppendIcuKey(value, key);
    }
  }

 private:
  void AppendIcuKey(Value value, std::string& key) const;
  std::string_view TextOf(Value value) const;

  const Ordering* ordering_ = nullptr;
  Oid icu_collation_ = oid::kNone;
  bool padded_ = false;
};

}  // namespace throngdb
