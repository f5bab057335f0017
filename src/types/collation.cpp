#include "types/collation.h"

#include <unicode/coll.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <memory>
#include <mutex>
#include <vector>

#include "types/support.h"

namespace throngdb {
namespace {

constexpr Oid kUcsBasic = 12340;
constexpr size_t kByteOrderedCollations = 4;

std::vector<Collation> ListCollations() {
  std::vector<Collation> all = {{oid::kDefaultCollation, "default"},
                                {oid::kCCollation, "C"},
                                {oid::kPosixCollation, "POSIX"},
                                {kUcsBasic, "ucs_basic"}};
  const auto add = [&](const std::string& locale) {
    const Oid next = kFirstIcuCollation + (all.size() - kByteOrderedCollations);
    all.push_back({next, locale + "-x-icu", locale});
  };
  add("und");
  int32_t count = 0;
  const icu::Locale* locales = icu::Locale::getAvailableLocales(count);
  for (const icu::Locale& locale : std::span(locales, count)) {
    UErrorCode status = U_ZERO_ERROR;
    add(locale.toLanguageTag<std::string>(status));
  }
  return all;
}

// Loaded on first use and never changed after. Any thread may then use it.
struct IcuLocale {
  std::once_flag loaded;
  icu::Locale locale;
  std::unique_ptr<icu::Collator> collator;
};

const IcuLocale& LocaleOf(Oid collation) {
  const std::span<const Collation> all = BuiltinCollations().subspan(kByteOrderedCollations);
  static const auto locales = std::make_unique<IcuLocale[]>(all.size());
  const size_t index = collation - kFirstIcuCollation;
  if (index >= all.size()) {
    throw Error(sqlstate::kUndefinedObject, "collation with OID {} does not exist", collation);
  }
  IcuLocale& entry = locales[index];
  std::call_once(entry.loaded, [&] {
    UErrorCode status = U_ZERO_ERROR;
    entry.locale = icu::Locale::forLanguageTag(all[index].icu_locale, status);
    entry.collator.reset(icu::Collator::createInstance(entry.locale, status));
  });
  if (entry.collator == nullptr) {
    throw Error(sqlstate::kSystemError, "could not open collator for locale \"{}\"",
                all[index].icu_locale);
  }
  return entry;
}

}  // namespace

std::span<const Collation> BuiltinCollations() {
  static const std::vector<Collation> all = ListCollations();
  return all;
}

const Collation* FindCollation(std::string_view name) {
  for (const Collation& collation : BuiltinCollations()) {
    if (collation.name == name) return &collation;
  }
  return nullptr;
}

int CompareWithIcu(std::string_view left, std::string_view right, Oid collation) {
  UErrorCode status = U_ZERO_ERROR;
  const int order = LocaleOf(collation).collator->compareUTF8(left, right, status);
  return order != 0 ? order : left.compare(right);
}

// ICU's key ends with its only zero. The text follows, to break ties.
void AppendCollationKey(std::string_view text, Oid collation, std::string& out) {
  const icu::Collator& collator = *LocaleOf(collation).collator;
  const auto wide = icu::UnicodeString::fromUTF8(text);
  const size_t start = out.size();
  const int32_t size = collator.getSortKey(wide, nullptr, 0);
  out.resize(start + size);
  collator.getSortKey(wide, reinterpret_cast<uint8_t*>(out.data() + start), size);
  out.append(text) += '\0';
}

std::string ChangeCase(std::string_view text, LetterCase target, Oid collation) {
  std::string result;
  if (IsIcuCollation(collation)) {
    const icu::Locale& locale = LocaleOf(collation).locale;
    auto wide = icu::UnicodeString::fromUTF8(text);
    if (target == LetterCase::kLower) wide.toLower(locale);
    if (target == LetterCase::kUpper) wide.toUpper(locale);
    if (target == LetterCase::kTitle) wide.toTitle(nullptr, locale);
    return wide.toUTF8String(result);
  }
  if (target == LetterCase::kLower) return builtin::Lowercase(text);
  if (target == LetterCase::kUpper) return builtin::Uppercase(text);
  bool in_word = false;
  for (const char c : text) {
    result += in_word ? builtin::ToLower(c) : builtin::ToUpper(c);
    in_word = builtin::IsLetter(c) || builtin::IsDigit(c);
  }
  return result;
}

}  // namespace throngdb
