#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/value.h"

namespace throngdb::inline types_layer {

// An argument that is computed only if the function asks for it. Its type is `internal`.
struct Deferred {
  static Deferred From(Value value) { return Load<Deferred>(value.AsBytes().data()); }
  Value ToValue(Arena& arena) const { return Value::Bytes(arena.Copy(BytesOf(*this))); }

  Value Compute() const { return compute(frame, expr); }

  Value (*compute)(void* frame, const void* expr);
  void* frame;
  const void* expr;
};

}  // namespace throngdb::inline types_layer
