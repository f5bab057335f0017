#include "parser/literals.h"

#include <gmp.h>

#include <algorithm>
#include <string>

#include "base/error.h"
#include "types/core/pace.h"
#include "types/strings/encoding.h"

namespace throngdb::inline parser_layer {
namespace {

int BaseOfNumber(std::string_view number) {
  return number.size() > 2 && number[0] == '0' ? BaseOfPrefix(number[1]) : 10;
}

// What stands between the quotes, in all of the token's lines.
std::string_view Unquote(std::string_view quoted, Arena& arena) {
  const char quote = quoted[0];
  char* const text = arena.Allocate(quoted.size());
  char* end = text;
  for (quoted.remove_prefix(1);;) {
    const size_t close = quoted.find(quote);
    end = std::copy_n(quoted.begin(), close, end);
    quoted.remove_prefix(close + 1);
    if (quoted.empty()) return {text, end};
    if (quoted[0] == quote) *end++ = quote;
    quoted.remove_prefix(quoted[0] == quote ? 1 : FindStringContinuation(quoted) + 1);
  }
}

// Undoes the escapes of E'...' or of U&'...'.
class EscapeReader {
 public:
  EscapeReader(std::string_view text, size_t offset) : text_(text), offset_(offset) {}

  // The text runs from after the opening quote through the closing one.
  std::string ReadBackslashEscapes() && {
    while (position_ + 1 < text_.size()) {
      StartCharacter();
      const char c = text_[position_++];
      if (c == '\\' && FoldedChar(Next()) == 'u') {
        ReadBackslashCodePoint();
        continue;
      }
      if (high_surrogate_ != 0) throw Near("invalid Unicode surrogate pair");
      if (c == '\\') {
        out_ += ReadBackslashByte();
      } else if (c != '\'' || Accept('\'')) {
        out_ += c;
      } else {
        position_ += FindStringContinuation(text_.substr(position_)) + 1;
      }
    }
    start_ = position_++;
    if (high_surrogate_ != 0) throw Near("invalid Unicode surrogate pair");
    ValidateUtf8(out_);
    return std::move(out_);
  }

  // The text has its quotes undone.
  std::string ReadUnicodeEscapes(char escape) && {
    while (position_ < text_.size()) {
      StartCharacter();
      const char c = text_[position_++];
      if (c != escape || Accept(escape)) {
        if (high_surrogate_ != 0) throw Here("invalid Unicode surrogate pair");
        out_ += c;
        continue;
      }
      const int digits = Accept('+') ? 6 : 4;
      const auto [code_point, count] = ReadDigits(16, digits);
      if (count != digits) {
        throw Here("invalid Unicode escape").Hint(R"(Unicode escapes must be \XXXX or \+XXXXXX.)");
      }
      if (const char* problem = AddCodePoint(code_point)) throw Here(problem);
    }
    start_ = position_;
    if (high_surrogate_ != 0) throw Here("invalid Unicode surrogate pair");
    return std::move(out_);
  }

 private:
  void StartCharacter() {
    pace_.Step();
    start_ = position_;
  }
  char Next() const { return position_ < text_.size() ? text_[position_] : '\0'; }
  bool Accept(char c) {
    if (Next() != c) return false;
    ++position_;
    return true;
  }

  std::pair<char32_t, int> ReadDigits(int base, int most) {
    char32_t value = 0;
    int count = 0;
    for (; count < most && DigitValue(Next()) < base; ++count)
      value = value * base + DigitValue(text_[position_++]);
    return {value, count};
  }

  char ReadBackslashByte() {
    if (DigitValue(Next()) < 8) return static_cast<char>(ReadDigits(8, 3).first);
    const char letter = text_[position_++];
    if (letter == 'x' && DigitValue(Next()) < 16) return static_cast<char>(ReadDigits(16, 2).first);
    const size_t control = std::string_view("bfnrtv").find(letter);
    return control == std::string_view::npos ? letter : "\b\f\n\r\t\v"[control];
  }

  void ReadBackslashCodePoint() {
    const int digits = text_[position_++] == 'u' ? 4 : 8;
    const auto [code_point, count] = ReadDigits(16, digits);
    if (count != digits) {
      throw Error(sqlstate::kInvalidEscapeSequence, "invalid Unicode escape")
          .Hint(R"(Unicode escapes must be \uXXXX or \UXXXXXXXX.)")
          .At(static_cast<int>(offset_ + start_));
    }
    if (const char* problem = AddCodePoint(code_point)) throw Near(problem);
  }

  // Returns what is wrong, if anything.
  const char* AddCodePoint(char32_t code_point) {
    if (code_point == 0 || code_point > 0x10FFFF) return "invalid Unicode escape value";
    const bool is_low = code_point >= 0xDC00 && code_point < 0xE000;
    if (is_low != (high_surrogate_ != 0)) return "invalid Unicode surrogate pair";
    if (is_low) {
      const char32_t high = std::exchange(high_surrogate_, 0);
      AppendCodePoint(0x10000 + ((high & 0x3FF) << 10) + (code_point & 0x3FF), out_);
    } else if (code_point >= 0xD800 && code_point < 0xDC00) {
      high_surrogate_ = code_point;
    } else {
      AppendCodePoint(code_point, out_);
    }
    return nullptr;
  }

  Error Here(std::string_view problem) const {
    return Error(sqlstate::kSyntaxError, "{}", problem).At(static_cast<int>(offset_ + start_));
  }
  Error Near(std::string_view problem) const {
    const size_t bytes = std::max(position_ - start_, CharacterBytes(text_[start_]));
    return Here(fmt::format("{} at or near \"{}\"", problem, text_.substr(start_, bytes)));
  }

  std::string_view text_;
  size_t offset_;  // Of the text, in the statement.
  size_t position_ = 0;
  size_t start_ = 0;  // Of the character or escape that is being read.
  char32_t high_surrogate_ = 0;
  std::string out_;
  builtin::Pace pace_;
};

std::string_view UndoUnicodeEscapes(const Token& token, char escape, Arena& arena) {
  return arena.Copy(EscapeReader(Unquote(token.text.substr(2), arena), token.offset + 3)
                        .ReadUnicodeEscapes(escape));
}

}  // namespace

std::optional<int64_t> IntegerOfToken(std::string_view number, bool negative) {
  const int base = BaseOfNumber(number);
  uint64_t magnitude = 0;
  for (const char c : number.substr(base == 10 ? 0 : 2)) {
    const int digit = DigitValue(c);
    if (digit >= base) {
      if (c == '_') continue;
      return std::nullopt;
    }
    if (__builtin_mul_overflow(magnitude, static_cast<uint64_t>(base), &magnitude) ||
        __builtin_add_overflow(magnitude, static_cast<uint64_t>(digit), &magnitude))
      return std::nullopt;
  }
  if (magnitude > uint64_t{INT64_MAX} + (negative ? 1 : 0)) return std::nullopt;
  return static_cast<int64_t>(negative ? 0 - magnitude : magnitude);
}

std::string_view DecimalOfToken(std::string_view number, Arena& arena) {
  const int base = BaseOfNumber(number);
  char* const digits = arena.Allocate(number.size() + 1);
  char* const end = std::ranges::remove_copy(number.substr(base == 10 ? 0 : 2), digits, '_').out;
  if (base == 10) return {digits, end};

  constexpr ptrdiff_t kMoreBitsThanNumericHolds = 440'000;
  *end = '\0';
  const ptrdiff_t count = end - std::find_if(digits, end, [](char c) { return c != '0'; });
  if (count > kMoreBitsThanNumericHolds)
    throw Error(sqlstate::kNumericValueOutOfRange, "value overflows numeric format");
  char* const decimal = arena.Allocate(2 * count + 3);
  mpz_t value;
  mpz_init_set_str(value, digits, base);
  mpz_get_str(decimal, 10, value);
  mpz_clear(value);
  return decimal;
}

std::string_view StringOfToken(const Token& token, char escape, Arena& arena) {
  const std::string_view text = token.text;
  switch (const char prefix = FoldedChar(text[0])) {
    case '\'':
      return Unquote(text, arena);
    case '$': {
      const size_t tag_bytes = text.find('$', 1) + 1;
      return arena.Copy(text.substr(tag_bytes, text.size() - 2 * tag_bytes));
    }
    case 'e':
      return arena.Copy(EscapeReader(text.substr(2), token.offset + 2).ReadBackslashEscapes());
    case 'u':
      return UndoUnicodeEscapes(token, escape, arena);
    default:
      return arena.Copy(prefix + std::string(Unquote(text.substr(1), arena)));
  }
}

std::string_view NameOfToken(const Token& token, char escape, Arena& arena) {
  constexpr size_t kMostNameBytes = 63;
  std::string_view name;
  if (token.kind == Token::Kind::kWord) {
    char* const folded = arena.Allocate(token.text.size());
    name = {folded, std::ranges::transform(token.text, folded, FoldedChar).out};
  } else {
    name = token.text[0] == '"' ? Unquote(token.text, arena)
                                : UndoUnicodeEscapes(token, escape, arena);
  }
  return name.size() <= kMostNameBytes ? name : ClipToBytes(name, kMostNameBytes);
}

}  // namespace throngdb::inline parser_layer
