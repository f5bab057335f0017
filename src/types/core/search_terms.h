// The terms under which a GIN index lists a value. They are hashes, so a value that has the terms
// may still fail the test. They are stored.
#pragma once

#include <optional>
#include <vector>

#include "base/value.h"

namespace throngdb {

using SearchTerm = uint64_t;

enum class TermSource : uint8_t {
  kArray,       // Its elements.
  kJsonb,       // Its scalars, each with the keys that lead to it, and its keys at the top.
  kJsonbPaths,  // Only the scalars.
};

// What an operator asks of the indexed value.
enum class TermTest : uint8_t {
  kContains,
  kContainedIn,
  kOverlaps,
  kHasKey,
  kHasAnyKey,
  kHasAllKeys
};

// Nothing if an index cannot help with the operator.
std::optional<TermTest> TermTestOf(TermSource source, std::string_view symbol,
                                   bool indexed_on_left);

// Sorted and distinct. A null has none.
std::vector<SearchTerm> TermsOfValue(TermSource source, Value value);

// A value that passes the test has all of the terms, or else at least one.
struct SoughtTerms {
  std::vector<SearchTerm> terms;
  bool needs_all = false;
};
SoughtTerms TermsSought(TermTest test, TermSource source, Value operand);

}  // namespace throngdb
