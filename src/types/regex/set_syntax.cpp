#include "types/regex/set_syntax.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "runtime/fibers/fiber.h"
#include "types/core/support.h"
#include "types/strings/encoding.h"

namespace throngdb::regex {
namespace {

using builtin::Consume;

// An escape may name a character up to here, though no text holds one beyond Unicode.
constexpr uint32_t kMaxEscapedCode = 0x7FFFFFFE;

// POSIX's names, for [.name.]. The first table is indexed by the character.
constexpr std::string_view kControlNames[] = {
    "NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "BEL", "BS",  "HT",  "LF",
    "VT",  "FF",  "CR",  "SO",  "SI",  "DLE", "DC1", "DC2", "DC3", "DC4", "NAK",
    "SYN", "ETB", "CAN", "EM",  "SUB", "ESC", "FS",  "GS",  "RS",  "US"};

// clang-format off
constexpr std::pair<std::string_view, char> kCharacterNames[] = {
    {"alert", '\a'}, {"backspace", '\b'}, {"tab", '\t'}, {"newline", '\n'}, {"vertical-tab", '\v'},
    {"form-feed", '\f'}, {"carriage-return", '\r'}, {"IS4", '\x1C'}, {"IS3", '\x1D'},
    {"IS2", '\x1E'}, {"IS1", '\x1F'}, {"space", ' '}, {"exclamation-mark", '!'},
    {"quotation-mark", '"'}, {"number-sign", '#'}, {"dollar-sign", '$'}, {"percent-sign", '%'},
    {"ampersand", '&'}, {"apostrophe", '\''}, {"left-parenthesis", '('},
    {"right-parenthesis", ')'}, {"asterisk", '*'}, {"plus-sign", '+'}, {"comma", ','},
    {"hyphen", '-'}, {"hyphen-minus", '-'}, {"period", '.'}, {"full-stop", '.'}, {"slash", '/'},
    {"solidus", '/'}, {"zero", '0'}, {"one", '1'}, {"two", '2'}, {"three", '3'}, {"four", '4'},
    {"five", '5'}, {"six", '6'}, {"seven", '7'}, {"eight", '8'}, {"nine", '9'}, {"colon", ':'},
    {"semicolon", ';'}, {"less-than-sign", '<'}, {"equals-sign", '='}, {"greater-than-sign", '>'},
    {"question-mark", '?'}, {"commercial-at", '@'}, {"left-square-bracket", '['},
    {"backslash", '\\'}, {"reverse-solidus", '\\'}, {"right-square-bracket", ']'},
    {"circumflex", '^'}, {"circumflex-accent", '^'}, {"underscore", '_'}, {"low-line", '_'},
    {"grave-accent", '`'}, {"left-brace", '{'}, {"left-curly-bracket", '{'},
    {"vertical-line", '|'}, {"right-brace", '}'}, {"right-curly-bracket", '}'}, {"tilde", '~'},
    {"DEL", '\x7F'}};
// clang-format on

char32_t NamedCharacter(std::string_view name) {
  if (CountCharacters(name) == 1) return TakeCharacter(name);
  const auto* control = std::ranges::find(kControlNames, name);
  if (control != std::end(kControlNames)) return control - kControlNames;
  for (const auto& [known, character] : kCharacterNames) {
    if (known == name) return character;
  }
  throw Invalid("invalid collating element");
}

class BracketReader {
 public:
  BracketReader(std::string_view& rest, const Options& options, uint32_t groups)
      : rest_(rest), options_(options), groups_(groups), set_(options.letters) {}

  CharacterSet Run() {
    const bool negated = Consume(rest_, "^");
    if (negated && options_.stop_at_newline) set_.Add('\n', '\n');
    do {
      YieldPoint();
      if (!ReadClass()) ReadRange();
      if (AtRangeDash()) throw BadRange();
    } while (!Consume(rest_, "]"));
    set_.Finish(negated);
    return std::move(set_);
  }

 private:
  static Error Unbalanced() { return Invalid("brackets [] not balanced"); }
  static Error BadRange() { return Invalid("invalid character range"); }

  bool AtRangeDash() const { return rest_.starts_with('-') && !rest_.starts_with("-]"); }
  bool AtEscape() const { return options_.flavor == Flavor::kAdvanced && rest_.starts_with('\\'); }

  // What stands between "[x" and "x]".
  std::optional<std::string_view> ReadName(char delimiter) {
    if (rest_.size() < 2 || rest_[0] != '[' || rest_[1] != delimiter) return std::nullopt;
    const size_t end = rest_.find(std::string{delimiter, ']'}, 2);
    if (end == std::string_view::npos || end + 2 == rest_.size()) throw Unbalanced();
    const std::string_view name = rest_.substr(2, end - 2);
    rest_.remove_prefix(end + 2);
    return name;
  }

  // Reads a member that cannot be the end of a range.
  bool ReadClass() {
    if (const std::optional<std::string_view> name = ReadName(':')) {
      const std::optional<CharacterClass> named = FindClass(*name);
      if (!named) throw Invalid("invalid character class");
      const bool cased = named == CharacterClass::kLower || named == CharacterClass::kUpper;
      set_.AddClass(cased && options_.ignore_case ? CharacterClass::kAlpha : *named);
      return true;
    }
    if (const std::optional<std::string_view> name = ReadName('=')) {
      const char32_t character = NamedCharacter(*name);
      set_.Add(character, character, options_.ignore_case);
      return true;
    }
    if (!AtEscape()) return false;
    std::string_view escape = rest_.substr(1);
    if (!ReadClassEscape(escape, set_)) return false;
    rest_ = escape;
    return true;
  }

  void ReadRange() {
    const char32_t first = ReadCharacter();
    char32_t last = first;
    if (AtRangeDash()) {
      rest_.remove_prefix(1);
      if (ReadClass()) throw BadRange();
      last = ReadCharacter();
    }
    if (last < first) throw BadRange();
    set_.Add(first, last, options_.ignore_case);
  }

  char32_t ReadCharacter() {
    if (rest_.empty()) throw Unbalanced();
    if (const std::optional<std::string_view> name = ReadName('.')) return NamedCharacter(*name);
    if (!AtEscape()) return TakeCharacter(rest_);
    rest_.remove_prefix(1);
    if (ReadGroupNumber(rest_, groups_)) throw BadEscape();
    return ReadCharacterEscape(rest_);
  }

  std::string_view& rest_;
  const Options& options_;
  uint32_t groups_;
  CharacterSet set_;
};

}  // namespace

char32_t TakeCharacter(std::string_view& rest) {
  const size_t bytes = CharacterBytes(rest[0]);
  if (bytes > rest.size()) ValidateUtf8(rest);
  const char32_t character = FirstCodePoint(rest);
  rest.remove_prefix(bytes);
  return character;
}

std::optional<uint32_t> ReadNumber(std::string_view& rest, int base, size_t max_digits) {
  std::optional<uint32_t> number;
  for (; max_digits > 0 && !rest.empty(); --max_digits, rest.remove_prefix(1)) {
    YieldPoint();
    const int digit = builtin::HexValue(rest[0]);
    if (digit < 0 || digit >= base) break;
    number = std::min<uint64_t>(uint64_t{number.value_or(0)} * base + digit, UINT32_MAX);
  }
  return number;
}

Error BadEscape() { return Invalid("invalid escape \\ sequence"); }

bool ReadClassEscape(std::string_view& rest, CharacterSet& set) {
  const char letter = rest.empty() ? '\0' : builtin::ToLower(rest[0]);
  if (letter != 'd' && letter != 's' && letter != 'w') return false;
  set.AddClass(letter == 'd'   ? CharacterClass::kDigit
               : letter == 's' ? CharacterClass::kSpace
                               : CharacterClass::kWord,
               /*complement=*/rest[0] != letter);
  rest.remove_prefix(1);
  return true;
}

char32_t ReadCharacterEscape(std::string_view& rest) {
  constexpr std::string_view kLetters = "abBefnrtv";
  constexpr std::string_view kMeanings = "\a\b\\\x1B\f\n\r\t\v";
  if (rest.empty()) throw BadEscape();
  const char letter = rest[0];
  const bool octal = builtin::IsDigit(letter);
  if (!builtin::IsLetter(letter) && !octal) return TakeCharacter(rest);
  if (!octal) rest.remove_prefix(1);
  if (const size_t at = kLetters.find(letter); at != std::string_view::npos) return kMeanings[at];
  if (letter == 'c' && !rest.empty()) return TakeCharacter(rest) & 0x1F;

  std::optional<uint32_t> code;
  if (octal) code = ReadNumber(rest, 8, letter < '4' ? 3 : 2);
  if (letter == 'x') code = ReadNumber(rest, 16);
  if (letter == 'u' || letter == 'U') {
    const size_t digits = letter == 'u' ? 4 : 8;
    const size_t before = rest.size();
    code = ReadNumber(rest, 16, digits);
    if (before - rest.size() != digits) throw BadEscape();
  }
  if (!code || *code > kMaxEscapedCode) throw BadEscape();
  return *code;
}

CharacterSet ReadBrackets(std::string_view& rest, const Options& options, uint32_t groups) {
  return BracketReader(rest, options, groups).Run();
}

// Several digits are an octal character unless there are that many groups.
std::optional<uint32_t> ReadGroupNumber(std::string_view& rest, uint32_t groups) {
  if (rest.empty() || rest[0] < '1' || rest[0] > '9') return std::nullopt;
  std::string_view after = rest;
  const uint32_t number = *ReadNumber(after, 10);
  if (number > 9 && number > groups) return std::nullopt;
  rest = after;
  return number;
}

}  // namespace throngdb::regex
