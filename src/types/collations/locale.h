// The locale of a database, which gives its default collation.
#pragma once

#include <string>
#include <string_view>

#include "base/ids.h"

namespace throngdb::inline types_layer {

// What a new data folder has unless it is told otherwise.
inline constexpr char kDefaultLocale[] = "C.UTF-8";

// As a `ctype`, these give the letters of the collations that have these names.
inline constexpr char kSimpleLettersLocale[] = "pg_c_utf8";
inline constexpr char kFullLettersLocale[] = "pg_unicode_fast";

// The names are kept as they were written.
struct Locale {
  bool operator==(const Locale&) const = default;

  std::string collate = "C";  // As the C library names it: "C.UTF-8", "en_US.UTF-8".
  std::string ctype = "C";
  std::string icu;  // If it is not empty, it decides both the order and the letters.
};

// Throws 42809 if there is no such locale, and 22023 if its encoding is not UTF-8.
void CheckLocaleName(std::string_view name);

// Throws if a name is invalid. Locales that only spell their names differently give the same oid.
Oid CollationOfLocale(const Locale& locale);

}  // namespace throngdb::inline types_layer
