// Collations: how text is ordered, and what counts as a letter.
//
// "C", "POSIX", "ucs_basic", "C.utf8", "pg_c_utf8" and "pg_unicode_fast" order by bytes, as each
// type's `Ordering` does. There is also an ICU collation for each locale, named as in "de-x-icu",
// and "unicode" for none. All are deterministic: strings are equal only if their bytes are, so
// equality and hashing never depend on the collation.
//
// The catalog and bound expressions say oid::kDefaultCollation for "the database's". What runs gets
// the database's own collation in its place (`TypeResolver::ActualCollation`), so there an oid
// tells all. An oid holds only within one process: whatever is stored has the name.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/ids.h"

namespace throngdb::inline types_layer {

enum class LetterRules : uint8_t {
  kAscii,    // Only ASCII letters have a case or a class.
  kUnicode,  // Unicode's classes, and its mappings of one character to one, as in the C library.
  kIcu,      // Unicode's full mappings, by the locale: the upper case of "ß" is "SS".
  // Those of pg_c_utf8 and pg_unicode_fast, whose classes are Unicode's properties.
  kSimple,  // One character to one. Digits and punctuation are as in POSIX.
  kFull,    // The full mappings, of no locale.
};

struct Collation {
  Oid oid = 0;
  std::string name;
  std::string icu_locale;  // That it orders by. Empty if it orders by bytes.
  LetterRules letters = LetterRules::kAscii;
  bool turkic = false;  // The letters i and I are not a pair.
};

// Of an expression whose inputs have different implicit collations. It is an error to need it.
inline constexpr Oid kIndeterminateCollation = 99;
inline constexpr Oid kFirstIcuCollation = 14000;

// Whether it orders through ICU.
constexpr bool IsIcuCollation(Oid collation) { return collation >= kFirstIcuCollation; }

// Those that SQL can name, in the order of their oids.
std::span<const Collation> BuiltinCollations();

// Null if SQL can name no such collation.
const Collation* FindCollation(std::string_view name);

// Throws 42704 if there is none.
const Collation& GetCollation(Oid collation);

// Empty for oid::kNone or an oid that is no collation's. A database's own is called "default".
std::string_view CollationName(Oid collation);

// The reverse, for a name that was stored. It holds also if this ICU no longer lists the locale.
Oid StoredCollation(std::string_view name);

// The collation of a database with these rules. Its `oid` and `name` are ignored.
Oid DatabaseCollation(const Collation& rules);

// The reverse of `TypeResolver::ActualCollation`.
Oid DeclaredCollation(Oid actual);

[[noreturn]] void ThrowIndeterminateCollation(std::string_view purpose);

// `purpose` ends "could not determine which collation to use for ...".
inline void RequireCollation(Oid collation, std::string_view purpose = "string comparison") {
  if (collation == kIndeterminateCollation) ThrowIndeterminateCollation(purpose);
}

// For a regular expression, which is what it says if the collation is indeterminate.
LetterRules LetterRulesOf(Oid collation);

int CompareWithIcu(std::string_view left, std::string_view right, Oid collation);

inline int CompareCollated(std::string_view left, std::string_view right, Oid collation) {
  if (IsIcuCollation(collation)) return CompareWithIcu(left, right, collation);
  RequireCollation(collation);
  return left.compare(right);
}

// Appends bytes that sort as the text does under an ICU collation. No key is a prefix of another.
void AppendCollationKey(std::string_view text, Oid collation, std::string& out);

// As pg_collation.collversion: "153.120". Empty for a collation that orders by bytes.
std::string CollationVersion(Oid collation);

// Changes whenever the order of some ICU collation, or the case or class of some letter, may have.
std::string TextRulesVersion();

enum class LetterCase { kLower, kUpper, kTitle, kFolded };

std::string ChangeCase(std::string_view text, LetterCase target, Oid collation);

}  // namespace throngdb::inline types_layer
