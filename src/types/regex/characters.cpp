#include "types/regex/characters.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <iterator>

#include "runtime/fibers/fiber.h"
#include "types/core/support.h"

namespace throngdb::regex {
namespace {

// In the order of the enum.
constexpr std::string_view kClassNames[] = {"alnum", "alpha", "ascii", "blank", "cntrl",
                                            "digit", "graph", "lower", "print", "punct",
                                            "space", "upper", "word",  "xdigit"};

// The planes from here on hold ideographs, tags and private characters, which have no case.
constexpr char32_t kCasedLimit = 0x20000;

bool InAsciiClass(char c, CharacterClass named) {
  const bool visible = c > ' ' && c < '\x7F';
  switch (named) {
    case CharacterClass::kAlpha:
      return builtin::IsLetter(c);
    case CharacterClass::kDigit:
      return builtin::IsDigit(c);
    case CharacterClass::kGraph:
      return visible;
    case CharacterClass::kLower:
      return c >= 'a' && c <= 'z';
    case CharacterClass::kPrint:
      return visible || c == ' ';
    case CharacterClass::kPunct:
      return visible && !builtin::IsLetter(c) && !builtin::IsDigit(c);
    case CharacterClass::kSpace:
      return builtin::IsSpace(c);
    case CharacterClass::kUpper:
      return c >= 'A' && c <= 'Z';
    default:
      return false;
  }
}

// For characters beyond ASCII, as the C library's C.UTF-8 has them. There the digits of other
// scripts are letters, a space that does not break is none, and all else that shows is punctuation.
bool InUnicodeClass(UChar32 c, CharacterClass named) {
  const uint32_t category = U_GET_GC_MASK(c);
  switch (named) {
    case CharacterClass::kAlpha:
      return u_isUAlphabetic(c) != 0 || category == U_GC_ND_MASK;
    case CharacterClass::kGraph:
      return (category & (U_GC_CN_MASK | U_GC_CC_MASK)) == 0 && u_isWhitespace(c) == 0;
    case CharacterClass::kLower:
      return u_isULowercase(c) != 0 || u_toupper(c) != c;
    case CharacterClass::kPrint:
      return (category & (U_GC_CN_MASK | U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) == 0;
    case CharacterClass::kPunct:
      return InUnicodeClass(c, CharacterClass::kGraph) &&
             !InUnicodeClass(c, CharacterClass::kAlpha);
    case CharacterClass::kSpace:
      return u_isWhitespace(c) != 0;
    case CharacterClass::kUpper:
      return u_isUUppercase(c) != 0 || u_tolower(c) != c;
    default:
      return false;
  }
}

// By Unicode's properties, as its standard for regular expressions recommends.
bool InPropertyClass(UChar32 c, CharacterClass named, bool as_posix) {
  const uint32_t category = U_GET_GC_MASK(c);
  switch (named) {
    case CharacterClass::kAlpha:
      return u_isUAlphabetic(c) != 0;
    case CharacterClass::kDigit:
      return category == U_GC_ND_MASK && (!as_posix || c <= '9');
    case CharacterClass::kGraph:
      return u_hasBinaryProperty(c, UCHAR_POSIX_GRAPH) != 0;
    case CharacterClass::kLower:
      return u_isULowercase(c) != 0;
    case CharacterClass::kPrint:
      return u_hasBinaryProperty(c, UCHAR_POSIX_PRINT) != 0;
    case CharacterClass::kPunct:
      return (category & U_GC_P_MASK) != 0 ||
             (as_posix && (category & U_GC_S_MASK) != 0 && u_isUAlphabetic(c) == 0);
    case CharacterClass::kSpace:
      return u_isUWhiteSpace(c) != 0;
    case CharacterClass::kUpper:
      return u_isUUppercase(c) != 0;
    default:
      return false;
  }
}

bool InIcuClass(UChar32 c, CharacterClass named) {
  switch (named) {
    case CharacterClass::kAlpha:
      return u_isalpha(c) != 0;
    case CharacterClass::kDigit:
      return u_isdigit(c) != 0;
    case CharacterClass::kGraph:
      return u_isgraph(c) != 0;
    case CharacterClass::kLower:
      return u_islower(c) != 0;
    case CharacterClass::kPrint:
      return u_isprint(c) != 0;
    case CharacterClass::kPunct:
      return u_ispunct(c) != 0;
    case CharacterClass::kSpace:
      return u_isspace(c) != 0;
    case CharacterClass::kUpper:
      return u_isupper(c) != 0;
    default:
      return false;
  }
}

char32_t UpperOf(char32_t character, LetterRules rules) {
  if (character < kAsciiLimit) return builtin::ToUpper(static_cast<char>(character));
  return rules == LetterRules::kAscii ? character : u_toupper(static_cast<UChar32>(character));
}

}  // namespace

std::optional<CharacterClass> FindClass(std::string_view name) {
  const auto* found = std::ranges::find(kClassNames, name);
  if (found == std::end(kClassNames)) return std::nullopt;
  return static_cast<CharacterClass>(found - kClassNames);
}

bool InClass(char32_t character, CharacterClass named, LetterRules rules) {
  const bool ascii = character < kAsciiLimit;
  switch (named) {
    case CharacterClass::kAlnum:
      return InClass(character, CharacterClass::kAlpha, rules) ||
             InClass(character, CharacterClass::kDigit, rules);
    case CharacterClass::kWord:
      return character == '_' || InClass(character, CharacterClass::kAlnum, rules);
    // These four are the same under every collation.
    case CharacterClass::kAscii:
      return ascii;
    case CharacterClass::kBlank:
      return character == ' ' || character == '\t';
    case CharacterClass::kCntrl:
      return character < ' ' || (character >= 0x7F && character < 0xA0);
    case CharacterClass::kXdigit:
      return ascii && builtin::HexValue(static_cast<char>(character)) >= 0;
    default:
      break;
  }
  if (rules == LetterRules::kIcu) return InIcuClass(static_cast<UChar32>(character), named);
  if (rules == LetterRules::kSimple || rules == LetterRules::kFull)
    return InPropertyClass(static_cast<UChar32>(character), named, rules == LetterRules::kSimple);
  if (ascii) return InAsciiClass(static_cast<char>(character), named);
  return rules == LetterRules::kUnicode && InUnicodeClass(static_cast<UChar32>(character), named);
}

char32_t LowerOf(char32_t character, LetterRules rules) {
  if (character < kAsciiLimit) return builtin::ToLower(static_cast<char>(character));
  return rules == LetterRules::kAscii ? character : u_tolower(static_cast<UChar32>(character));
}

void CharacterSet::Add(char32_t first, char32_t last, bool ignore_case) {
  for (char32_t c = first; c <= last && c < kAsciiLimit; ++c) ascii_ |= AsciiSet{1} << c;
  if (last >= kAsciiLimit) ranges_.emplace_back(std::max(first, kAsciiLimit), last);
  if (!ignore_case) return;
  const char32_t limit = rules_ == LetterRules::kAscii ? kAsciiLimit : kCasedLimit;
  for (char32_t c = first; c <= last && c < limit; ++c) {
    YieldPoint();
    for (const char32_t other : {LowerOf(c, rules_), UpperOf(c, rules_)}) {
      if (other < first || other > last) Add(other, other);
    }
  }
}

void CharacterSet::AddClass(CharacterClass named, bool complement) {
  const std::pair entry(named, complement);
  if (std::ranges::find(classes_, entry) != classes_.end()) return;
  classes_.push_back(entry);
  for (char32_t c = 0; c < kAsciiLimit; ++c) {
    if (InClass(c, named, rules_) != complement) ascii_ |= AsciiSet{1} << c;
  }
}

void CharacterSet::Finish(bool negate) {
  negated_ = negate;
  if (negate) ascii_ = ~ascii_;
  std::ranges::sort(ranges_);
  size_t kept = 0;
  for (const Range& range : ranges_) {
    if (kept > 0 && range.first <= ranges_[kept - 1].second + 1) {
      ranges_[kept - 1].second = std::max(ranges_[kept - 1].second, range.second);
    } else {
      ranges_[kept++] = range;
    }
  }
  ranges_.resize(kept);
}

bool CharacterSet::Contains(char32_t character) const {
  if (character < kAsciiLimit) return (ascii_ >> character & 1) != 0;
  const auto range = std::ranges::lower_bound(ranges_, character, {}, &Range::second);
  if (range != ranges_.end() && range->first <= character) return !negated_;
  for (const auto& [named, complement] : classes_) {
    if (InClass(character, named, rules_) != complement) return !negated_;
  }
  return negated_;
}

bool CharacterSet::DividesWideCharacters() const {
  return !ranges_.empty() || std::ranges::any_of(classes_, [&](const auto& entry) {
    return rules_ != LetterRules::kAscii || entry.first == CharacterClass::kCntrl;
  });
}

std::optional<char32_t> CharacterSet::OnlyMember() const {
  if (negated_ || !classes_.empty()) return std::nullopt;
  if (ranges_.empty()) {
    for (char32_t c = 0; c < kAsciiLimit; ++c) {
      if (ascii_ == AsciiSet{1} << c) return c;
    }
  } else if (ascii_ == 0 && ranges_.front().first == ranges_.back().second) {
    return ranges_.front().first;
  }
  return std::nullopt;
}

}  // namespace throngdb::regex
