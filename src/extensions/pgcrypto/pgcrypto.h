#pragma once

#include "catalog/extension_definition.h"

namespace throngdb {

extern const ExtensionDefinition kPgcryptoExtension;

}  // namespace throngdb
