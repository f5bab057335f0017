// The one lexer. It only cuts the text; literals.h gives the values of tokens.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace throngdb::inline parser_layer {

struct Token {
  enum class Kind : uint8_t { kEnd, kWord, kQuotedName, kString, kNumber, kParameter, kSymbol };
  enum class Flaw : uint8_t {
    kNone,
    kUnterminated,  // It runs to the end of the text. An open comment is a flawed kEnd.
    kTrailingJunk,  // 1a, 1e+ or $1a.
    kNoDigits,      // 0x.
  };

  // Whether it is this symbol, or this lower-case word in any case and without quotes.
  bool Is(std::string_view spelling) const;
  bool is_name() const { return kind == Kind::kWord || kind == Kind::kQuotedName; }
  // Folded, or with its quotes undone.
  std::string Name() const;
  size_t end() const { return offset + text.size(); }

  Kind kind = Kind::kEnd;
  Flaw flaw = Flaw::kNone;
  size_t offset = 0;
  std::string_view text;  // With any prefix and quotes, and a string's further lines.
};

// In this order, so that one comparison tells whether a character goes on with a word.
enum class CharClass : uint8_t {
  kLetter,  // Also _ and every byte outside ASCII.
  kDigit,
  kDollar,
  kSpace,
  kOperator,
  kPunctuation,  // ( ) [ ] , ;
  kOther,
};

inline constexpr std::array<CharClass, 256> kCharClasses = [] {
  std::array<CharClass, 256> classes{};
  const auto set = [&](std::string_view characters, CharClass value) {
    for (const char c : characters) classes[static_cast<uint8_t>(c)] = value;
  };
  for (int c = 0; c < 0x80; ++c) classes[c] = CharClass::kOther;
  set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", CharClass::kLetter);
  set("0123456789", CharClass::kDigit);
  set("$", CharClass::kDollar);
  set(" \t\n\r\f\v", CharClass::kSpace);
  set("+-*/<>=~!@#%^&|`?", CharClass::kOperator);
  set("()[],;", CharClass::kPunctuation);
  return classes;
}();

constexpr CharClass ClassOfChar(char c) { return kCharClasses[static_cast<uint8_t>(c)]; }
constexpr char FoldedChar(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
}

// Cuts SQL into tokens in linear time. It refuses nothing: a malformed token carries a flaw.
// A symbol is an operator, one of := :: .. or any other single character. Copy it to look ahead.
class Lexer {
 public:
  explicit Lexer(std::string_view sql)
      : begin_(sql.data()), end_(begin_ + sql.size()), at_(begin_), signs_end_(begin_) {}

  // Inline, since the lifting of literals reads every simple query through it.
  [[gnu::always_inline]] Token Next() {
    for (const char* at = at_; at != end_;) {
      const char* start = at;
      const CharClass type = ClassOfChar(*at++);
      if (type == CharClass::kSpace) continue;
      if (type == CharClass::kLetter) {
        while (at != end_ && ClassOfChar(*at) <= CharClass::kDollar) ++at;
        const bool may_be_prefix = at - start == 1 && at != end_ && (*at == '\'' || *at == '&');
        return may_be_prefix ? Rare(start) : Cut(Token::Kind::kWord, start, at);
      }
      if (type == CharClass::kDigit) {
        while (at != end_ && ClassOfChar(*at) == CharClass::kDigit) ++at;
        const bool goes_on = at != end_ && (*at == '.' || ClassOfChar(*at) == CharClass::kLetter);
        return goes_on ? Rare(start) : Cut(Token::Kind::kNumber, start, at);
      }
      const bool stands_alone = type == CharClass::kPunctuation ||
                                (type == CharClass::kOperator &&
                                 (at == end_ || ClassOfChar(*at) != CharClass::kOperator));
      return stands_alone ? Cut(Token::Kind::kSymbol, start, at) : Rare(start);
    }
    return Cut(Token::Kind::kEnd, end_, end_);
  }

  // Reads on from inside the latest token.
  void ResumeAt(size_t offset) { at_ = begin_ + offset; }

 private:
  struct Shape {
    Token::Kind kind;
    Token::Flaw flaw = Token::Flaw::kNone;
  };

  Token Cut(Token::Kind kind, const char* start, const char* end) {
    at_ = end;
    return {kind,
            Token::Flaw::kNone,
            static_cast<size_t>(start - begin_),
            {start, static_cast<size_t>(end - start)}};
  }
  // Any token, at or after `start`.
  Token Rare(const char* start) {
    at_ = start;
    const Shape shape = SkipToken(&start);
    Token token = Cut(shape.kind, start, at_);
    token.flaw = shape.flaw;
    return token;
  }

  char At(size_t distance = 0) const {
    return distance < static_cast<size_t>(end_ - at_) ? at_[distance] : '\0';
  }
  bool AtComment() const { return (At() == '-' && At(1) == '-') || (At() == '/' && At(1) == '*'); }
  Shape SkipToken(const char** start);
  bool SkipBlockComment();
  Shape SkipWordOrPrefixedQuote();
  void SkipWord();
  Shape SkipQuotedName();
  Shape SkipString(char prefix);
  bool SkipPast(char wanted);
  Shape SkipDollar();
  Shape SkipNumber();
  Shape SkipPrefixedInteger(int base);
  bool SkipDigits(int base);
  Shape SkipJunk(Token::Kind kind);
  void SkipOperator();

  const char* begin_;
  const char* end_;
  const char* at_;
  const char* signs_end_;  // Up to here each + and - is known to be a token by itself.
};

// Two strings are one if only space and line comments, with a newline, stand between them.
// Given the text after a closing quote, returns the distance to such an opening quote, or npos.
size_t FindStringContinuation(std::string_view rest);

// The value of a digit in any base up to 16, and 16 for any other character.
constexpr int DigitValue(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  return FoldedChar(c) >= 'a' && FoldedChar(c) <= 'f' ? FoldedChar(c) - 'a' + 10 : 16;
}

// 16, 8 or 2 for the letter of 0x, 0o or 0b, and otherwise 10.
constexpr int BaseOfPrefix(char letter) {
  const char folded = FoldedChar(letter);
  return folded == 'x' ? 16 : folded == 'o' ? 8 : folded == 'b' ? 2 : 10;
}

}  // namespace throngdb::inline parser_layer
