// Text that compares without regard to case.
#include "types/builtin.h"
#include "types/collation.h"
#include "types/registry.h"
#include "types/support.h"

namespace throngdb::builtin {
namespace {

std::string Folded(Value value) {
  return ChangeCase(value.AsBytes(), LetterCase::kLower, oid::kDefaultCollation);
}

int CompareFolded(Value left, Value right) { return Folded(left).compare(Folded(right)); }
uint64_t HashFolded(Value value) { return HashBytes(Folded(value)); }
void AppendFoldedKey(Value value, std::string& out) { out.append(Folded(value)) += '\0'; }

constexpr CastEntry kCitextCasts[] = {
    {"citext_base -> text|varchar implicit"},
    {"text|varchar -> citext_base assignment"},
};

}  // namespace

const Ordering kCitextOrdering = {CompareFolded, HashFolded, AppendFoldedKey};

void AddCitextFunctions(Registry& registry) { registry.Add(kCitextCasts); }

}  // namespace throngdb::builtin
