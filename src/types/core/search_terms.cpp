#include "types/core/search_terms.h"

#include <algorithm>

#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/core/builtin.h"
#include "types/core/stable_hash.h"
#include "types/core/support.h"
#include "types/json/jsonb.h"

namespace throngdb {
namespace {

using Terms = std::vector<SearchTerm>;

// The seeds keep the kinds of term apart.
constexpr uint64_t kKeySeed = 1;
constexpr uint64_t kRootPath = 2;
constexpr SearchTerm kEmptyArray = 0;

void AddElements(const ArrayView& array, Terms& terms) {
  const Ordering& ordering = builtin::OrderingOf(array.representation());
  std::string key;
  for (size_t i = 0; i < array.size(); ++i) {
    YieldPoint();
    if (array[i].is_null()) continue;
    key.clear();
    ordering.append_key(array[i], key);
    terms.push_back(StableHash(key));
  }
}

// Arrays add nothing to a path, since containment does not care where in one a value is.
void AddScalars(builtin::Jsonb value, uint64_t path, Terms& terms) {
  CheckStack();
  YieldPoint();
  if (value.is_scalar()) {
    std::string key(1, static_cast<char>(value.kind()));
    if (value.kind() == builtin::JsonKind::kNumber) {
      builtin::kNumericOrdering.append_key(Value::Bytes(value.scalar()), key);
    } else {
      key += value.scalar();
    }
    terms.push_back(StableHash(key, path));
  }
  for (size_t i = 0; i < value.size(); ++i) {
    AddScalars(value[i], value.is_object() ? StableHash(value.key(i), path) : path, terms);
  }
}

void AddKeys(builtin::Jsonb value, Terms& terms) {
  const auto add_string = [&](builtin::Jsonb part) {
    if (part.kind() == builtin::JsonKind::kString)
      terms.push_back(StableHash(part.scalar(), kKeySeed));
  };
  add_string(value);
  for (size_t i = 0; i < value.size(); ++i) {
    if (value.is_object()) {
      terms.push_back(StableHash(value.key(i), kKeySeed));
    } else {
      add_string(value[i]);
    }
  }
}

void SortDistinct(Terms& terms) {
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
}

}  // namespace

std::optional<TermTest> TermTestOf(TermSource source, std::string_view symbol,
                                   bool indexed_on_left) {
  if (symbol == (indexed_on_left ? "@>" : "<@")) return TermTest::kContains;
  if (source == TermSource::kArray) {
    if (symbol == "=") return TermTest::kContains;
    if (symbol == "&&") return TermTest::kOverlaps;
    if (symbol == "@>" || symbol == "<@") return TermTest::kContainedIn;
  } else if (source == TermSource::kJsonb && indexed_on_left) {
    if (symbol == "?") return TermTest::kHasKey;
    if (symbol == "?|") return TermTest::kHasAnyKey;
    if (symbol == "?&") return TermTest::kHasAllKeys;
  }
  return std::nullopt;
}

std::vector<SearchTerm> TermsOfValue(TermSource source, Value value) {
  Terms terms;
  if (value.is_null()) return terms;
  if (source == TermSource::kArray) {
    AddElements(ArrayView(value), terms);
    if (terms.empty()) terms.push_back(kEmptyArray);
  } else {
    AddScalars(builtin::Jsonb(value), kRootPath, terms);
    if (source == TermSource::kJsonb) AddKeys(builtin::Jsonb(value), terms);
  }
  SortDistinct(terms);
  return terms;
}

SoughtTerms TermsSought(TermTest test, TermSource source, Value operand) {
  if (operand.is_null()) return {};
  SoughtTerms sought{.needs_all = test == TermTest::kContains || test == TermTest::kHasAllKeys};
  if (source == TermSource::kArray) {
    AddElements(ArrayView(operand), sought.terms);
    if (test == TermTest::kContainedIn) sought.terms.push_back(kEmptyArray);
  } else if (test == TermTest::kContains) {
    AddScalars(builtin::Jsonb(operand), kRootPath, sought.terms);
  } else if (test == TermTest::kHasKey) {
    sought.terms.push_back(StableHash(operand.AsBytes(), kKeySeed));
  } else {
    const ArrayView keys(operand);
    for (size_t i = 0; i < keys.size(); ++i) {
      if (!keys[i].is_null()) sought.terms.push_back(StableHash(keys[i].AsBytes(), kKeySeed));
    }
  }
  SortDistinct(sought.terms);
  return sought;
}

}  // namespace throngdb
