// Terms that are hashes, so that a part of any length takes eight bytes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "indexes/key_search.h"

namespace throngdb::gin {

using Hashes = std::vector<uint64_t>;

std::string AsTerm(uint64_t hash);
// Sorted and distinct.
std::vector<std::string> AsTerms(Hashes hashes);

KeySearch SeekAll(Hashes hashes);
KeySearch SeekAny(Hashes hashes);

}  // namespace throngdb::gin
