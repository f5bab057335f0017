// What overload resolution shares with coercion. Private to this layer.
#pragma once

#include <span>

#include "types/resolution/resolution.h"

namespace throngdb::builtin {

struct CommonType {
  Oid type = oid::kNone;
  Oid conflict = oid::kNone;  // If set, an input of another category than `type`.
};

CommonType FindCommonType(const Registry& registry, const TypeResolver& types,
                          std::span<const Oid> inputs);

}  // namespace throngdb::builtin
