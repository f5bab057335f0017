#pragma once

#include "indexes/index_method.h"

namespace throngdb::inline indexes_layer {

// Lists a row under each term of each column. A key is the column's position, in one byte, and the
// term. A null has no terms.
extern const KeyScheme kTermScheme;

}  // namespace throngdb::inline indexes_layer
