// Sets of characters, with the classes and the letter case of a collation.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "types/collations/collation.h"

namespace throngdb::regex {

inline constexpr char32_t kAsciiLimit = 0x80;
inline constexpr char32_t kMaxCodePoint = 0x10FFFF;

// One bit for each ASCII character.
__extension__ using AsciiSet = unsigned __int128;

enum class CharacterClass : uint8_t {
  kAlnum,
  kAlpha,
  kAscii,
  kBlank,
  kCntrl,
  kDigit,
  kGraph,
  kLower,
  kPrint,
  kPunct,
  kSpace,
  kUpper,
  kWord,
  kXdigit,
};

std::optional<CharacterClass> FindClass(std::string_view name);
bool InClass(char32_t character, CharacterClass named, LetterRules rules);
char32_t LowerOf(char32_t character, LetterRules rules);

class CharacterSet {
 public:
  explicit CharacterSet(LetterRules rules) : rules_(rules) {}

  // With `ignore_case`, the upper and lower case of each character are added too.
  void Add(char32_t first, char32_t last, bool ignore_case = false);
  void AddClass(CharacterClass named, bool complement = false);

  // Comes after all additions, and before any question.
  void Finish(bool negate = false);

  bool Contains(char32_t character) const;
  AsciiSet ascii() const { return ascii_; }
  // Whether it may hold some of the characters beyond ASCII and not others.
  bool DividesWideCharacters() const;
  // Nothing unless it has exactly one member.
  std::optional<char32_t> OnlyMember() const;

  auto operator<=>(const CharacterSet&) const = default;

 private:
  using Range = std::pair<char32_t, char32_t>;

  AsciiSet ascii_ = 0;
  // These three describe the members beyond ASCII.
  std::vector<Range> ranges_;
  std::vector<std::pair<CharacterClass, bool>> classes_;  // With true for the complement.
  bool negated_ = false;
  LetterRules rules_;
};

}  // namespace throngdb::regex
