#include "types/strings/caseless.h"

#include <algorithm>

#include "types/collations/collation.h"
#include "types/core/support.h"

namespace throngdb::inline types_layer {
namespace {

constexpr const char* kFoldingCollations[] = {"C", "C.utf8", "und-x-icu", "tr-x-icu"};

template <size_t Folding>
std::string Folded(Value value) {
  static const Oid collation = StoredCollation(kFoldingCollations[Folding]);
  return ChangeCase(value.AsBytes(), LetterCase::kLower, collation);
}

template <size_t Folding>
constexpr Ordering kFoldedOrdering = {
    [](Value left, Value right) { return Folded<Folding>(left).compare(Folded<Folding>(right)); },
    [](Value value) { return builtin::HashBytes(Folded<Folding>(value)); },
    [](Value value, std::string& out) { out.append(Folded<Folding>(value)) += '\0'; }};

}  // namespace

const Ordering kCaselessOrderings[] = {kFoldedOrdering<0>, kFoldedOrdering<1>, kFoldedOrdering<2>,
                                       kFoldedOrdering<3>};

Oid CaselessRepresentationIn(Oid database_collation) {
  constexpr size_t kTurkic = 3;
  const Collation& rules = GetCollation(database_collation);
  // These two have the lower case of other rules.
  const LetterRules letters = rules.letters == LetterRules::kSimple ? LetterRules::kUnicode
                              : rules.letters == LetterRules::kFull ? LetterRules::kIcu
                                                                    : rules.letters;
  return kCaselessRepresentations[rules.turkic ? kTurkic : static_cast<size_t>(letters)];
}

bool IsCaseless(const Ordering* ordering) {
  return std::ranges::any_of(kCaselessOrderings,
                             [&](const Ordering& each) { return &each == ordering; });
}

}  // namespace throngdb::inline types_layer
