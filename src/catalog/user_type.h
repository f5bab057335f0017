// Types that DDL creates. The built-in ones belong to the types layer.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "catalog/object.h"
#include "catalog/table.h"
#include "types/core/type.h"

namespace throngdb::inline catalog_layer {

enum class UserTypeKind : char { kEnum = 'e', kDomain = 'd', kComposite = 'c', kArray = 'b' };

struct EnumMember {
  Oid oid = 0;
  std::string label;
  int64_t value = 0;  // What rows store, and what they sort by.
  float order = 0;    // pg_enum.enumsortorder.
};

struct UserType : Object {
  static constexpr ObjectKind kKind = ObjectKind::kType;
  UserType() : Object(kKind) {}
  std::vector<Dependency> Dependencies() const override;

  UserTypeKind type_kind = UserTypeKind::kEnum;
  Oid array_type = 0;        // Every type but an array has one.
  Oid element = 0;           // An array's.
  Oid relation = 0;          // A composite's columns are this relation's.
  bool is_row_type = false;  // That relation is a table or a view.

  std::vector<EnumMember> labels;  // In order.

  // A domain.
  Oid base = 0;
  int32_t base_typmod = -1;
  Oid collation = 0;
  bool not_null = false;
  StoredSql default_value;
  // If it wraps an `ExtensionType`.
  Oid extension = 0;

  // Not stored: each catalog version derives these.
  std::vector<std::shared_ptr<const Constraint>> constraints;
  Type type;
};

}  // namespace throngdb::inline catalog_layer
