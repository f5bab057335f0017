#pragma once

#include <span>

#include "catalog/extension_definition.h"

namespace throngdb::inline extensions_layer {

// All that this program has, in order of name.
std::span<const ExtensionDefinition* const> AvailableExtensions();

}  // namespace throngdb::inline extensions_layer
