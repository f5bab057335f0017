#pragma once

#include "catalog/extension_definition.h"

namespace throngdb::inline extensions_layer {

extern const ExtensionDefinition kPgStatStatementsExtension;

}  // namespace throngdb::inline extensions_layer
