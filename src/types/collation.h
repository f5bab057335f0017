// The built-in collations. "default", "C", "POSIX" and "ucs_basic" order by bytes, as each type's
// `Ordering` does. There is also an ICU collation for each locale, named as in "de-x-icu".
//
// All of them are deterministic: strings are equal only if their bytes are. So equality, hashing
// and unique keys never depend on the collation.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/ids.h"

namespace throngdb {

struct Collation {
  Oid oid = 0;
  std::string name;
  std::string icu_locale;  // Empty for one that orders by bytes.
};

std::span<const Collation> BuiltinCollations();

// Null if there is none.
const Collation* FindCollation(std::string_view name);

inline constexpr Oid kFirstIcuCollation = 14000;

constexpr bool IsIcuCollation(Oid collation) { return collation >= kFirstIcuCollation; }

int CompareWithIcu(std::string_view left, std::string_view right, Oid collation);

inline int CompareCollated(std::string_view left, std::string_view right, Oid collation) {
  return IsIcuCollation(collation) ? CompareWithIcu(left, right, collation) : left.compare(right);
}

// Appends bytes that sort as the text does under an ICU collation. No key is a prefix of another.
void AppendCollationKey(std::string_view text, Oid collation, std::string& out);

enum class LetterCase { kLower, kUpper, kTitle };

// A collation that orders by bytes changes only ASCII letters.
std::string ChangeCase(std::string_view text, LetterCase target, Oid collation);

}  // namespace throngdb
