#include "indexes/gin/hashed_terms.h"

#include <algorithm>
#include <utility>

#include "base/bytes.h"

namespace throngdb::gin {

std::string AsTerm(uint64_t hash) {
  std::string term;
  AppendBigEndian(term, hash);
  return term;
}

std::vector<std::string> AsTerms(Hashes hashes) {
  std::ranges::sort(hashes);
  hashes.erase(std::ranges::unique(hashes).begin(), hashes.end());
  std::vector<std::string> terms(hashes.size());
  std::ranges::transform(hashes, terms.begin(), AsTerm);
  return terms;
}

KeySearch SeekAny(Hashes hashes) {
  KeySearch search;
  for (std::string& term : AsTerms(std::move(hashes))) search.ranges.push_back({std::move(term)});
  return search;
}

KeySearch SeekAll(Hashes hashes) {
  KeySearch search = SeekAny(std::move(hashes));
  search.needs_all = true;
  return search;
}

}  // namespace throngdb::gin
