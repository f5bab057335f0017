#pragma once

#include <string_view>

#include "base/function_ref.h"
#include "types/jsonpath/path.h"

namespace throngdb::builtin {

// Whether the path's result may depend on the session's time zone, where its use is allowed.
// `type_of` gives the type of a variable, or oid::kNone.
bool DependsOnTimeZone(JsonPath path, FunctionRef<Oid(std::string_view name)> type_of);

}  // namespace throngdb::builtin
