#pragma once

#include "catalog/extension_definition.h"

namespace throngdb {

extern const ExtensionDefinition kPgStatStatementsExtension;

}  // namespace throngdb
