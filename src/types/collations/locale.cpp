#include "types/collations/locale.h"

#include <unicode/locid.h>
#include <unicode/uloc.h>

#include <algorithm>

#include "types/collations/collation.h"
#include "types/core/support.h"

namespace throngdb::inline types_layer {
namespace {

struct LocaleMeaning {
  std::string tag;  // In BCP 47. Empty for C.
  bool has_unicode = true;

  bool is_turkic() const {
    const std::string_view language = std::string_view(tag).substr(0, tag.find('-'));
    return language == "tr" || language == "az";
  }
};

Error InvalidLocale(std::string_view name) {
  return Error(sqlstate::kWrongObjectType, "invalid locale name: \"{}\"", name)
      .Hint("Use C, C.UTF-8, or a language and a country, as in en_US.UTF-8.");
}

bool IsIsoCode(const char* const* codes, std::string_view code) {
  while (*codes != nullptr && *codes != code) ++codes;
  return *codes != nullptr;
}

// Takes ICU's own form of a name, or a language tag. Empty if it is neither.
std::string LanguageTagOf(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  icu::Locale locale = icu::Locale::forLanguageTag(name, status);
  if (U_FAILURE(status)) {
    const auto is_plain = [](char c) {
      return builtin::IsLetter(c) || builtin::IsDigit(c) ||
             std::string_view("_-@=;.").find(c) != std::string_view::npos;
    };
    if (!std::ranges::all_of(name, is_plain)) return {};
    status = U_ZERO_ERROR;
    locale = icu::Locale::createCanonical(name.c_str());
  }
  const auto tag = locale.toLanguageTag<std::string>(status);
  return U_FAILURE(status) || locale.isBogus() ? std::string() : tag;
}

// language[_COUNTRY][.encoding][@modifier]
LocaleMeaning ReadLocaleName(std::string_view name) {
  const size_t at = std::min(name.find('@'), name.size());
  const size_t dot = std::min(name.find('.'), at);
  const std::string base(name.substr(0, dot));
  const std::string encoding = builtin::Lowercase(name.substr(dot, at - dot));
  const std::string_view modifier = name.substr(at);

  LocaleMeaning meaning;
  if (base == "C" || base == "POSIX") {
    if (!modifier.empty()) throw InvalidLocale(name);
    meaning.has_unicode = !encoding.empty();
  } else {
    icu::Locale locale(base.c_str());
    const std::string_view country = locale.getCountry();
    if (!IsIsoCode(uloc_getISOLanguages(), locale.getLanguage()) || *locale.getVariant() != '\0' ||
        (!country.empty() && !IsIsoCode(uloc_getISOCountries(), country))) {
      throw InvalidLocale(name);
    }
    if (modifier == "@latin" || modifier == "@cyrillic") {
      locale = fmt::format("{}_{}_{}", locale.getLanguage(), modifier == "@latin" ? "Latn" : "Cyrl",
                           country)
                   .c_str();
    } else if (!modifier.empty() && modifier != "@euro") {
      throw InvalidLocale(name);
    }
    meaning.tag = LanguageTagOf(locale.getName());
    if (meaning.tag.empty()) throw InvalidLocale(name);
  }
  if (!encoding.empty() && encoding != ".utf-8" && encoding != ".utf8") {
    throw Error(sqlstate::kInvalidParameterValue, R"(encoding "UTF8" does not match locale "{}")",
                name);
  }
  return meaning;
}

}  // namespace

void CheckLocaleName(std::string_view name) { ReadLocaleName(name); }

Oid CollationOfLocale(const Locale& locale) {
  const LocaleMeaning order = ReadLocaleName(locale.collate);
  if (locale.icu.empty() && order.tag.empty() &&
      (locale.ctype == kSimpleLettersLocale || locale.ctype == kFullLettersLocale)) {
    return DatabaseCollation({.letters = FindCollation(locale.ctype)->letters});
  }
  const LocaleMeaning letters = ReadLocaleName(locale.ctype);
  if (locale.icu.empty()) {
    return DatabaseCollation(
        {.icu_locale = order.tag,
         .letters = letters.has_unicode ? LetterRules::kUnicode : LetterRules::kAscii,
         .turkic = letters.is_turkic()});
  }
  const LocaleMeaning both{LanguageTagOf(locale.icu)};
  if (both.tag.empty())
    throw Error(sqlstate::kInvalidParameterValue, "invalid ICU locale \"{}\"", locale.icu);
  return DatabaseCollation(
      {.icu_locale = both.tag, .letters = LetterRules::kIcu, .turkic = both.is_turkic()});
}

}  // namespace throngdb::inline types_layer
