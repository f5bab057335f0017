#pragma once

#include "catalog/extension_definition.h"

namespace throngdb::inline extensions_layer {

extern const ExtensionDefinition kUuidOsspExtension;

}  // namespace throngdb::inline extensions_layer
