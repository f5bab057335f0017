#include "indexes/term_scheme.h"

#include <utility>

#include "runtime/fibers/fiber.h"

namespace throngdb::inline indexes_layer {
namespace {

void TermToKey(size_t column, std::string& term) { term.insert(0, 1, static_cast<char>(column)); }

void TermsToKeys(size_t column, KeySearch& search) {
  CheckStack();
  for (KeyRange& range : search.ranges) {
    YieldPoint();
    TermToKey(column, range.low);
    if (range.high) TermToKey(column, *range.high);
  }
  for (KeySearch& part : search.parts) TermsToKeys(column, part);
}

std::vector<std::string> KeysOfTerms(std::span<const KeyPart> parts,
                                     std::span<const Value> values) {
  std::vector<std::string> keys;
  for (size_t column = 0; column < values.size(); ++column) {
    if (values[column].is_null()) continue;
    for (std::string& term : parts[column].key_class->terms_of(values[column]))
      TermToKey(column, keys.emplace_back(std::move(term)));
  }
  return keys;
}

KeySearch SearchForTerms(std::span<const KeyPart> parts, std::span<const KeyCondition> conditions) {
  KeySearch all{.needs_all = true};
  for (const auto& [column, test, operand] : conditions) {
    const ServedTest& served = *parts[column].key_class->Find(test);
    TermsToKeys(column, all.parts.emplace_back(served.search(operand)));
  }
  return all;
}

}  // namespace

constinit const KeyScheme kTermScheme = {KeysOfTerms, SearchForTerms};

}  // namespace throngdb::inline indexes_layer
