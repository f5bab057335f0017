#include "indexes/gin/array_terms.h"

#include <utility>

#include "indexes/gin/hashed_terms.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/core/stable_hash.h"
#include "types/core/support.h"

namespace throngdb::gin {
namespace {

constexpr uint64_t kNoElements = 0;

Hashes HashElements(Value value) {
  const ArrayView array(value);
  const Ordering& ordering = builtin::OrderingOf(array.representation());
  Hashes hashes;
  std::string key;
  for (size_t i = 0; i < array.size(); ++i) {
    YieldPoint();
    if (array[i].is_null()) continue;
    key.clear();
    ordering.append_key(array[i], key);
    hashes.push_back(StableHash(key));
  }
  return hashes;
}

}  // namespace

std::vector<std::string> TermsOfElements(Value array) {
  Hashes hashes = HashElements(array);
  if (hashes.empty()) hashes.push_back(kNoElements);
  return AsTerms(std::move(hashes));
}

KeySearch SeekAllElements(Value array) { return SeekAll(HashElements(array)); }

KeySearch SeekAnyElement(Value array) { return SeekAny(HashElements(array)); }

KeySearch SeekAnyElementOrNone(Value array) {
  Hashes hashes = HashElements(array);
  hashes.push_back(kNoElements);
  return SeekAny(std::move(hashes));
}

}  // namespace throngdb::gin
