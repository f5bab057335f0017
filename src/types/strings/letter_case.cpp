// upper, lower, initcap and casefold, by the letter rules of a collation.
#include <unicode/locid.h>
#include <unicode/stringoptions.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"
#include "types/core/support.h"

namespace throngdb::inline types_layer {
namespace {

constexpr size_t kCaseBytesPerYield = size_t{1} << 16;
constexpr UChar32 kCapitalDottedI = 0x130;
constexpr UChar32 kSmallDotlessI = 0x131;

// Changes the ASCII letters. Returns whether there is nothing but ASCII.
bool ChangeAsciiCase(std::string& text, LetterCase target) {
  unsigned char seen = 0;
  bool in_word = false;
  for (size_t start = 0; start < text.size(); start += kCaseBytesPerYield) {
    if (start > 0) YieldPoint();
    const std::span part(text.data() + start, std::min(kCaseBytesPerYield, text.size() - start));
    for (const char c : part) seen |= c;
    if (target == LetterCase::kLower || target == LetterCase::kFolded) {
      for (char& c : part) c = builtin::ToLower(c);
    } else if (target == LetterCase::kUpper) {
      for (char& c : part) c = builtin::ToUpper(c);
    } else {
      for (char& c : part) {
        c = in_word ? builtin::ToLower(c) : builtin::ToUpper(c);
        in_word = builtin::IsLetter(c) || builtin::IsDigit(c);
      }
    }
  }
  return seen < 0x80;
}

UChar32 InCase(UChar32 letter, bool upper, bool turkic) {
  if (turkic && letter == (upper ? 'i' : 'I')) return upper ? kCapitalDottedI : kSmallDotlessI;
  return upper ? u_toupper(letter) : u_tolower(letter);
}

bool IsWordLetter(UChar32 letter, LetterRules rules) {
  return u_isUAlphabetic(letter) ||
         (u_isdigit(letter) && (rules != LetterRules::kSimple || letter <= '9'));
}

std::string ChangeEachLetter(std::string_view text, LetterCase target, const Collation& rules) {
  // The C library cannot fold, and gives the lower case instead.
  const bool folds = target == LetterCase::kFolded && rules.letters == LetterRules::kSimple;
  std::string result;
  result.reserve(text.size());
  bool in_word = false;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t at = 0, count = 1; at < text.size(); ++count) {
    if (count % kCaseBytesPerYield == 0) YieldPoint();
    UChar32 letter = 0;
    U8_NEXT_OR_FFFD(bytes, at, text.size(), letter);
    const bool upper = target == LetterCase::kTitle ? !in_word : target == LetterCase::kUpper;
    letter = folds ? u_foldCase(letter, U_FOLD_CASE_DEFAULT) : InCase(letter, upper, rules.turkic);
    if (target == LetterCase::kTitle) in_word = IsWordLetter(letter, rules.letters);
    char encoded[U8_MAX_LENGTH];
    size_t length = 0;
    U8_APPEND_UNSAFE(encoded, length, letter);
    result.append(encoded, length);
  }
  builtin::CheckValueSize(result.size());
  return result;
}

// A word is a run of letters and digits.
icu::UnicodeString WithTitledWords(const icu::UnicodeString& text) {
  icu::UnicodeString result;
  const auto in_word = [&](int32_t at) {
    return IsWordLetter(text.char32At(at), LetterRules::kFull);
  };
  for (int32_t start = 0, end = 0; start < text.length(); start = end) {
    while (end < text.length() && in_word(end) == in_word(start)) end = text.moveIndex32(end, 1);
    result += icu::UnicodeString(text, start, end - start)
                  .toTitle(nullptr, icu::Locale::getRoot(),
                           U_TITLECASE_WHOLE_STRING | U_TITLECASE_NO_BREAK_ADJUSTMENT);
  }
  return result;
}

std::string ChangeCaseWithIcu(std::string_view text, LetterCase target, const Collation& rules) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Locale locale = icu::Locale::forLanguageTag(rules.icu_locale, status);
  icu::UnicodeString wide;
  const auto change = [&] {
    wide = icu::UnicodeString::fromUTF8(text);
    if (target == LetterCase::kLower) wide.toLower(locale);
    if (target == LetterCase::kUpper) wide.toUpper(locale);
    if (target == LetterCase::kFolded)
      wide.foldCase(rules.turkic ? U_FOLD_CASE_EXCLUDE_SPECIAL_I : U_FOLD_CASE_DEFAULT);
    if (target != LetterCase::kTitle) return;
    wide =
        rules.letters == LetterRules::kFull ? WithTitledWords(wide) : wide.toTitle(nullptr, locale);
  };
  // A letter's case can depend on any amount of context, so a long text cannot be cut into pieces.
  if (text.size() > kCaseBytesPerYield) {
    RunBlocking(change);
    CheckInterrupts();
  } else {
    change();
  }
  if (wide.isBogus()) throw Error(sqlstate::kOutOfMemory, "could not change the case of a string");
  std::string result;
  builtin::CheckValueSize(wide.toUTF8String(result).size());
  return result;
}

}  // namespace

std::string ChangeCase(std::string_view text, LetterCase target, Oid collation) {
  RequireCollation(collation, target == LetterCase::kTitle   ? "initcap() function"
                              : target == LetterCase::kUpper ? "upper() function"
                                                             : "lower() function");
  const Collation& rules = GetCollation(collation);
  // For ASCII all rules agree, but for the Turkic i and ICU's idea of a word.
  if (!rules.turkic && (rules.letters != LetterRules::kIcu || target != LetterCase::kTitle)) {
    std::string result(text);
    if (ChangeAsciiCase(result, target) || rules.letters == LetterRules::kAscii) return result;
  }
  return rules.letters == LetterRules::kIcu || rules.letters == LetterRules::kFull
             ? ChangeCaseWithIcu(text, target, rules)
             : ChangeEachLetter(text, target, rules);
}

}  // namespace throngdb::inline types_layer
