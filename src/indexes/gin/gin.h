#pragma once

#include "indexes/index_method.h"

namespace throngdb::inline indexes_layer {

extern const IndexMethod kGinMethod;

}  // namespace throngdb::inline indexes_layer
