// The index methods that there are.
#pragma once

#include <span>
#include <string_view>

#include "indexes/index_method.h"

namespace throngdb::inline indexes_layer {

std::span<const IndexMethod* const> IndexMethods();

// Null if there is none. The name is stored.
const IndexMethod* FindIndexMethod(std::string_view name);

// Call these with a name that was not found. They throw 0A000 if PostgreSQL knows it.
void RefuseUnsupportedIndexMethod(std::string_view name);
void RefuseUnsupportedOperatorClass(std::string_view name);

}  // namespace throngdb::inline indexes_layer
