#pragma once

#include "catalog/extension_definition.h"

namespace throngdb::inline extensions_layer {

extern const ExtensionDefinition kCitextExtension;

}  // namespace throngdb::inline extensions_layer
