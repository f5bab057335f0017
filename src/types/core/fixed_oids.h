// The oids of built-in functions, operators and casts, which no release changes.
#pragma once

#include <string_view>

#include "base/ids.h"

namespace throngdb::inline types_layer {

// What is not in the table yet is numbered from here, in the order of registration. A test fails
// until `./dev oids` has added it.
inline constexpr Oid kFirstProvisionalOid = 12000;

// For "abs(int4)", "+(int4,int8)" or "cast int4 as int8". 0 if the table has no such line.
Oid FixedOidOf(std::string_view signature);

}  // namespace throngdb::inline types_layer
