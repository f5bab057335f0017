// A document is listed under its scalars, each with the keys that lead to it, and perhaps under the
// keys at its top.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"
#include "indexes/key_search.h"
#include "types/json/jsonb.h"

namespace throngdb::gin {

// The keys that lead to a part of a document. Arrays add nothing to it, since containment does not
// care where in one a value is.
class KeyPath {
 public:
  KeyPath Into(std::string_view key) const;
  // Of the term for a scalar that lies there.
  uint64_t HashWith(builtin::Jsonb scalar) const;

 private:
  uint64_t hash_ = 2;  // The seed keeps these terms apart from those of keys.
};

std::vector<std::string> TermsOfScalars(Value document);
std::vector<std::string> TermsOfScalarsAndKeys(Value document);

KeySearch SeekScalars(Value document);
KeySearch SeekKey(Value key);
KeySearch SeekAnyKey(Value keys);
KeySearch SeekAllKeys(Value keys);

}  // namespace throngdb::gin
