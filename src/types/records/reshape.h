#pragma once

#include "types/core/context.h"

namespace throngdb::inline types_layer {

// The value with the fields that its composite types have now, at any depth. Records compare by the
// fields that they hold, so one from before a type changed would differ from an equal new one.
Value Reshape(Value value, const Type& type, Context& context);

}  // namespace throngdb::inline types_layer
