#pragma once

#include <span>

#include "catalog/extension_definition.h"

namespace throngdb {

// All that this program has, in order of name.
std::span<const ExtensionDefinition* const> AvailableExtensions();

}  // namespace throngdb
