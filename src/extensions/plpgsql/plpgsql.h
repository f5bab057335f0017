#pragma once

#include "catalog/extension_definition.h"

namespace throngdb {

extern const ExtensionDefinition kPlpgsqlExtension;

}  // namespace throngdb
