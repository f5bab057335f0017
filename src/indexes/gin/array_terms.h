// An array is listed under its elements that are not null, or under one term for having none.
#pragma once

#include <string>
#include <vector>

#include "base/value.h"
#include "indexes/key_search.h"

namespace throngdb::gin {

std::vector<std::string> TermsOfElements(Value array);

KeySearch SeekAllElements(Value array);
KeySearch SeekAnyElement(Value array);
KeySearch SeekAnyElementOrNone(Value array);

}  // namespace throngdb::gin
