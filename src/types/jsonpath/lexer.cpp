#include "types/jsonpath/lexer.h"

#include <vector>

#include "types/core/support.h"

namespace throngdb::builtin {
namespace {

bool IsPathBlank(char c) { return IsSpace(c) && c != '\v'; }

bool IsPathWordCharacter(char c) {
  return !IsPathBlank(c) &&
         std::string_view("?%$.[]{}()|&!=<>@#,*:-+/\\\"").find(c) == std::string_view::npos;
}

// Where a run of digits ends. One underscore may stand between two of them.
size_t EndOfPathDigits(std::string_view text, size_t at, int radix = 10) {
  const auto is_digit = [&](size_t i) {
    return i < text.size() && HexValue(text[i]) >= 0 && HexValue(text[i]) < radix;
  };
  while (is_digit(at)) {
    ++at;
    if (is_digit(at + 1) && text[at] == '_') ++at;
  }
  return at;
}

// Removes up to `most` hexadecimal digits, and counts them.
size_t ConsumePathHex(std::string_view& text, size_t most, char32_t& value) {
  size_t count = 0;
  for (; count < most && !text.empty() && HexValue(text[0]) >= 0; ++count) {
    value = value * 16 + HexValue(text[0]);
    text.remove_prefix(1);
  }
  return count;
}

void AppendEscapedInPath(char32_t code_point, std::string& out) {
  if (code_point == 0) {
    throw Error(sqlstate::kUntranslatableCharacter, "unsupported Unicode escape sequence")
        .Detail("\\u0000 cannot be converted to text.");
  }
  if (code_point > 0x10FFFF) throw Error(sqlstate::kSyntaxError, "invalid Unicode code point");
  AppendCodePoint(code_point, out);
}

Error LoneSurrogateInPath(bool two_high) {
  return Error(sqlstate::kInvalidTextRepresentation, "invalid input syntax for type jsonpath")
      .Detail(two_high ? "Unicode high surrogate must not follow a high surrogate."
                       : "Unicode low surrogate must follow a high surrogate.");
}

}  // namespace

Error PathSyntaxError(std::string_view problem, std::string_view near) {
  if (near.empty()) return Error(sqlstate::kSyntaxError, "{} at end of jsonpath input", problem);
  return Error(sqlstate::kSyntaxError, "{} at or near \"{}\" of jsonpath input", problem, near);
}

std::string_view PathLexer::Take(size_t bytes) {
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(taken.size());
  pace_.Step(taken.size());
  return taken;
}

void PathLexer::SkipBlanks() {
  for (ConsumeWhile(rest_, IsPathBlank); Consume(rest_, "/*"); ConsumeWhile(rest_, IsPathBlank)) {
    const size_t end = rest_.find("*/");
    if (end == std::string_view::npos) throw PathSyntaxError("unexpected end of comment", "");
    Take(end + 2);
  }
}

PathToken PathLexer::Next() {
  SkipBlanks();
  pace_.Step(sizeof(PathToken));
  PathToken token;
  if (rest_.empty() || ReadNumber(token)) return token;
  if (rest_.starts_with('"') || rest_.starts_with("$\"")) {
    token.kind = Consume(rest_, "$") ? PathToken::Kind::kVariable : PathToken::Kind::kString;
    ReadQuoted(token);
  } else if (rest_[0] == '\\' || IsPathWordCharacter(rest_[0])) {
    ReadWord(token);
  } else if (std::string_view after = rest_.substr(1);
             rest_[0] == '$' && !ConsumeWhile(after, IsPathWordCharacter).empty()) {
    token.kind = PathToken::Kind::kVariable;
    token.near = Take(rest_.size() - after.size());
    token.text = token.near.substr(1);
  } else {
    size_t bytes = 1;
    for (const std::string_view pair : {"&&", "||", "**", "<=", ">=", "==", "<>", "!="}) {
      if (rest_.starts_with(pair)) bytes = 2;
    }
    token.kind = PathToken::Kind::kSymbol;
    token.near = Take(bytes);
    token.text = token.near == "<>" ? "!=" : token.near;
  }
  return token;
}

// A word may start with a digit too, and the longer reading wins.
bool PathLexer::ReadNumber(PathToken& token) {
  const auto at = [&](size_t i) { return i < rest_.size() ? ToLower(rest_[i]) : ' '; };
  if (!IsDigit(at(at(0) == '.' ? 1 : 0))) return false;
  std::string_view after_word = rest_;
  const size_t word_bytes = ConsumeWhile(after_word, IsPathWordCharacter).size();

  const int radix = at(0) != '0'   ? 10
                    : at(1) == 'x' ? 16
                    : at(1) == 'o' ? 8
                    : at(1) == 'b' ? 2
                                   : 10;
  size_t end = radix == 10 ? 0 : EndOfPathDigits(rest_, 2, radix);
  bool is_integer = true;
  if (end <= 2) {
    const size_t whole = end = at(0) == '0' ? 1 : EndOfPathDigits(rest_, 0);
    if (at(end) == '.') end = EndOfPathDigits(rest_, end + 1);
    if (at(end) == 'e') {
      const bool has_sign = at(end + 1) == '+' || at(end + 1) == '-';
      const size_t digits = end + (has_sign ? 2 : 1);
      if (IsDigit(at(digits))) {
        end = EndOfPathDigits(rest_, digits);
      } else if (has_sign) {
        throw PathSyntaxError("invalid numeric literal", rest_.substr(0, digits));
      }
    }
    is_integer = end == whole;
    if (IsPathWordCharacter(at(end)) && word_bytes <= end + 1) {
      throw PathSyntaxError("trailing junk after numeric literal",
                            rest_.substr(0, end + CharacterBytes(rest_[end])));
    }
  }
  if (word_bytes > end) return false;
  token.kind = is_integer ? PathToken::Kind::kInteger : PathToken::Kind::kDecimal;
  token.text = token.near = Take(end);
  std::erase(token.text, '_');
  return true;
}

void PathLexer::ReadWord(PathToken& token) {
  token.kind = PathToken::Kind::kWord;
  for (token.text += ConsumeWhile(rest_, IsPathWordCharacter); rest_.starts_with('\\');) {
    ReadEscape(token.text);
    token.text += ConsumeWhile(rest_, IsPathWordCharacter);
  }
  // As in PostgreSQL, an error at a word shows what ended it.
  token.near = ConsumeWhile(rest_, IsPathBlank);
}

void PathLexer::ReadQuoted(PathToken& token) {
  for (Take(1);; ReadEscape(token.text)) {
    token.text += Take(rest_.find_first_of("\"\\"));
    if (rest_.empty()) throw PathSyntaxError("unterminated quoted string", "");
    if (rest_[0] == '"') break;
  }
  token.near = Take(1);
}

void PathLexer::ReadEscape(std::string& out) {
  if (rest_.size() == 1 || rest_[1] == '\n') {
    throw PathSyntaxError("unexpected end after backslash", "\\");
  }
  if (rest_[1] == 'u') return ReadUnicodeEscapes(out);
  const char* start = rest_.data();
  const char letter = Take(2)[1];
  if (letter != 'x') {
    const size_t known = std::string_view("bfnrtv").find(letter);
    out += known == std::string_view::npos ? letter : "\b\f\n\r\t\v"[known];
    return;
  }
  char32_t code_point = 0;
  if (ConsumePathHex(rest_, 2, code_point) < 2) {
    throw PathSyntaxError("invalid hexadecimal character sequence", {start, rest_.data()});
  }
  AppendEscapedInPath(code_point, out);
}

// Takes a run of them, since two may be the halves of one character.
void PathLexer::ReadUnicodeEscapes(std::string& out) {
  const char* start = rest_.data();
  std::vector<char32_t> units;
  while (Consume(rest_, "\\u")) {
    pace_.Step(sizeof(char32_t));
    char32_t& unit = units.emplace_back();
    if (Consume(rest_, "{") ? ConsumePathHex(rest_, 6, unit) == 0 || !Consume(rest_, "}")
                            : ConsumePathHex(rest_, 4, unit) < 4) {
      throw PathSyntaxError("invalid Unicode escape sequence", {start, rest_.data()});
    }
  }
  char32_t high = 0;
  for (const char32_t unit : units) {
    const bool is_high = unit >= 0xD800 && unit < 0xDC00;
    const bool is_low = unit >= 0xDC00 && unit < 0xE000;
    if (is_low != (high != 0)) throw LoneSurrogateInPath(is_high);
    if (!is_high) AppendEscapedInPath(is_low ? JoinSurrogates(high, unit) : unit, out);
    high = is_high ? unit : 0;
  }
  if (high != 0) throw LoneSurrogateInPath(false);
}

}  // namespace throngdb::builtin
