#pragma once

#include <string_view>

#include "types/regex/options.h"
#include "types/regex/tree.h"

namespace throngdb::regex {

// Throws 2201B if the expression is malformed.
Tree Parse(std::string_view expression, Options options);

}  // namespace throngdb::regex
