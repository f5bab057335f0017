// The operations of jsonpath that turn scalars into a scalar. Each gives nothing if it fails.
#pragma once

#include <optional>

#include "types/jsonpath/item.h"
#include "types/jsonpath/path.h"

namespace throngdb::builtin {

// From .abs() to .string().
std::optional<PathItem> ApplyScalarMethod(PathStep method, const PathItem& item,
                                          const PathEnvironment& environment);

// From .datetime() on.
std::optional<PathItem> ApplyMomentMethod(PathStep method, const PathItem& item,
                                          const PathEnvironment& environment);

// A binary operator, on two numerics.
std::optional<PathItem> ApplyArithmetic(PathOp op, Value left, Value right,
                                        const PathEnvironment& environment);

// Nothing if only one of the two has a date.
std::optional<int> OrderOfMoments(const PathItem& left, const PathItem& right,
                                  const PathEnvironment& environment);

// A number without its fraction, if that fits int4.
std::optional<int32_t> TruncateToInt32(Value numeric, Arena& arena);

}  // namespace throngdb::builtin
