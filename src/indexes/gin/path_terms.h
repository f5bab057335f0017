// The terms that a document must have for a jsonpath to find something in it.
//
// They come from tests of the form `keys == constant`. A term ignores the arrays on the way to its
// scalar, so it holds whichever of them lax mode unwraps.
#pragma once

#include "base/value.h"
#include "indexes/key_search.h"

namespace throngdb::gin {

// For @?, and for @@.
KeySearch SeekPathExists(Value path);
KeySearch SeekPathMatches(Value path);

}  // namespace throngdb::gin
