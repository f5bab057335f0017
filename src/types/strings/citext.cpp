// Text that compares without regard to case.
//
// Which strings are equal depends on the database's letter rules. So there is an Ordering for each
// kind of rules, under a representation of its own, which arrays and rows record.
#include "types/collations/collation.h"
#include "types/core/builtin.h"
#include "types/core/registry.h"
#include "types/core/support.h"

namespace throngdb::builtin {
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
    [](Value value) { return HashBytes(Folded<Folding>(value)); },
    [](Value value, std::string& out) { out.append(Folded<Folding>(value)) += '\0'; }};

// The pattern operators compare bytes, whatever the collation.
int CompareFoldedBytes(const Call& call) {
  return OrderingOf(call.TypeOf(0)).compare(call[0], call[1]);
}

constexpr FunctionEntry kCitextOperators[] = {
    {"~<~(citext_base, citext_base) bool",
     [](const Call& call) { return Value::Bool(CompareFoldedBytes(call) < 0); }},
    {"~<=~(citext_base, citext_base) bool",
     [](const Call& call) { return Value::Bool(CompareFoldedBytes(call) <= 0); }},
    {"~>~(citext_base, citext_base) bool",
     [](const Call& call) { return Value::Bool(CompareFoldedBytes(call) > 0); }},
    {"~>=~(citext_base, citext_base) bool",
     [](const Call& call) { return Value::Bool(CompareFoldedBytes(call) >= 0); }},
};

constexpr CastEntry kCitextCasts[] = {
    {"citext_base -> text|varchar implicit"},
    {"text|varchar -> citext_base assignment"},
};

}  // namespace

const Ordering kCitextOrderings[kCitextFoldings] = {kFoldedOrdering<0>, kFoldedOrdering<1>,
                                                    kFoldedOrdering<2>, kFoldedOrdering<3>};

const Type& CitextIn(Oid database_collation) {
  const Collation& rules = GetCollation(database_collation);
  // These two have the lower case of other rules.
  const LetterRules letters = rules.letters == LetterRules::kSimple ? LetterRules::kUnicode
                              : rules.letters == LetterRules::kFull ? LetterRules::kIcu
                                                                    : rules.letters;
  const Oid folding = rules.turkic ? kCitextFoldings - 1 : static_cast<Oid>(letters);
  return BuiltinType(oid::kCitext - folding);
}

void AddCitextFunctions(Registry& registry) {
  registry.Add(kCitextOperators);
  registry.Add(kCitextCasts);
}

}  // namespace throngdb::builtin
