// Row ids as SQL shows them. A table's first row is at (0,1), and none is at (n,0): tools that read
// a table in pieces take those for the bounds of their ranges.
#pragma once

#include <cstdint>

#include "base/ids.h"
#include "base/value.h"

namespace throngdb::inline executor_layer {

// A heap's first page holds no rows, and its slots count from 0.
inline constexpr uint64_t kCtidShift = Raw(MakeRowId(PageNo{1}, 0)) - 1;

inline Value CtidOf(RowId row) { return Value::Int(static_cast<int64_t>(Raw(row) - kCtidShift)); }
inline RowId RowAt(Value ctid) { return RowId{static_cast<uint64_t>(ctid.AsInt()) + kCtidShift}; }

}  // namespace throngdb::inline executor_layer
