// Types that DDL creates. The built-in ones belong to the types layer.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "catalog/object.h"
#include "catalog/table.h"

namespace throngdb {

enum class UserTypeKind : char { kEnum = 'e', kDomain = 'd', kComposite = 'c', kArray = 'b' };

struct EnumLabel {
  Oid oid = 0;
  std::string label;
  float order = 0;  // Never changes, since index keys are made from it.
};

struct UserType : Object {
  static constexpr ObjectKind kKind = ObjectKind::kType;
  UserType() : Object(kKind) {}
  std::vector<Dependency> Dependencies() const override;

  UserTypeKind type_kind = UserTypeKind::kEnum;
  Oid array_type = 0;  // Every type but an array has one.
  Oid element = 0;     // An array's.
  Oid relation = 0;    // A composite's columns are this relation's.

  std::vector<EnumLabel> labels;  // Sorted by order.

  // A domain.
  Oid base = 0;
  int32_t base_typmod = -1;
  Oid collation = 0;
  bool not_null = false;
  StoredSql default_value;
  std::vector<std::shared_ptr<const Constraint>> constraints;  // Derived, like a table's.
};

}  // namespace throngdb
