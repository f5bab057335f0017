#pragma once

#include "indexes/index_method.h"

namespace throngdb {

extern const IndexMethod kGinMethod;

}  // namespace throngdb
