#include "parser/lexer.h"

#include <algorithm>
#include <cstring>
#include <iterator>

namespace throngdb::inline parser_layer {

bool Token::Is(std::string_view spelling) const {
  return (kind == Kind::kWord || kind == Kind::kSymbol) &&
         std::ranges::equal(text, spelling, {}, FoldedChar);
}

std::string Token::Name() const {
  std::string name;
  if (kind != Kind::kQuotedName) {
    std::ranges::transform(text, std::back_inserter(name), FoldedChar);
    return name;
  }
  for (size_t i = text.find('"') + 1; i + 1 < text.size(); i += text[i] == '"' ? 2 : 1)
    name += text[i];
  return name;
}

size_t FindStringContinuation(std::string_view rest) {
  bool has_newline = false;
  for (size_t i = 0; i < rest.size();) {
    if (ClassOfChar(rest[i]) == CharClass::kSpace) {
      has_newline = has_newline || rest[i] == '\n' || rest[i] == '\r';
      ++i;
    } else if (rest[i] == '-' && rest.substr(i).starts_with("--")) {
      i = rest.find_first_of("\r\n", i);
    } else {
      return has_newline && rest[i] == '\'' ? i : std::string_view::npos;
    }
  }
  return std::string_view::npos;
}

Lexer::Shape Lexer::SkipToken(const char** start) {
  using enum Token::Kind;
  for (;;) {
    while (ClassOfChar(At()) == CharClass::kSpace) ++at_;
    *start = at_;
    if (!AtComment()) break;
    if (At() == '-') {
      while (at_ != end_ && *at_ != '\n' && *at_ != '\r') ++at_;
    } else if (!SkipBlockComment()) {
      return {kEnd, Token::Flaw::kUnterminated};
    }
  }
  if (at_ == end_) return {kEnd};
  const char first = *at_;
  if (first == '\'') return SkipString(0);
  if (first == '"') return SkipQuotedName();
  switch (ClassOfChar(first)) {
    case CharClass::kLetter:
      return SkipWordOrPrefixedQuote();
    case CharClass::kDigit:
      return SkipNumber();
    case CharClass::kDollar:
      return SkipDollar();
    case CharClass::kOperator:
      SkipOperator();
      return {kSymbol};
    default:
      if (first == '.' && DigitValue(At(1)) < 10) return SkipNumber();
      const bool is_pair =
          first == ':' ? At(1) == ':' || At(1) == '=' : first == '.' && At(1) == '.';
      at_ += is_pair ? 2 : 1;
      return {kSymbol};
  }
}

bool Lexer::SkipBlockComment() {
  for (int64_t depth = 0; at_ != end_;) {
    const bool opens = *at_ == '/' && At(1) == '*';
    const bool closes = *at_ == '*' && At(1) == '/';
    depth += static_cast<int>(opens) - static_cast<int>(closes);
    at_ += opens || closes ? 2 : 1;
    if (depth == 0) return true;
  }
  return false;
}

Lexer::Shape Lexer::SkipWordOrPrefixedQuote() {
  const char prefix = FoldedChar(*at_);
  if (At(1) == '\'' && (prefix == 'e' || prefix == 'b' || prefix == 'x' || prefix == 'n')) {
    ++at_;
    return SkipString(prefix);
  }
  if (prefix == 'u' && At(1) == '&' && (At(2) == '\'' || At(2) == '"')) {
    at_ += 2;
    return *at_ == '"' ? SkipQuotedName() : SkipString(prefix);
  }
  SkipWord();
  return {Token::Kind::kWord};
}

void Lexer::SkipWord() {
  while (ClassOfChar(At()) <= CharClass::kDollar) ++at_;
}

bool Lexer::SkipPast(char wanted) {
  const void* found = at_ == end_ ? nullptr : std::memchr(at_, wanted, end_ - at_);
  at_ = found == nullptr ? end_ : static_cast<const char*>(found) + 1;
  return found != nullptr;
}

Lexer::Shape Lexer::SkipQuotedName() {
  while (At() == '"') {
    ++at_;
    if (!SkipPast('"')) return {Token::Kind::kQuotedName, Token::Flaw::kUnterminated};
  }
  return {Token::Kind::kQuotedName};
}

Lexer::Shape Lexer::SkipString(char prefix) {
  for (;;) {
    ++at_;
    while (prefix == 'e' && at_ != end_ && *at_ != '\'')
      at_ += *at_ == '\\' && at_ + 1 != end_ ? 2 : 1;
    if (!SkipPast('\'')) return {Token::Kind::kString, Token::Flaw::kUnterminated};
    if (At() == '\'' && prefix != 'b' && prefix != 'x') continue;
    if (ClassOfChar(At()) == CharClass::kPunctuation) return {Token::Kind::kString};
    const size_t gap = FindStringContinuation({at_, end_});
    if (gap == std::string_view::npos) return {Token::Kind::kString};
    at_ += gap;
  }
}

Lexer::Shape Lexer::SkipDollar() {
  if (DigitValue(At(1)) < 10) {
    for (++at_; DigitValue(At()) < 10;) ++at_;
    return SkipJunk(Token::Kind::kParameter);
  }
  size_t length = 1;
  while (ClassOfChar(At(length)) <= CharClass::kDigit) ++length;
  if (At(length) != '$') {
    ++at_;
    return {Token::Kind::kSymbol};
  }
  const std::string_view rest(at_, end_);
  const std::string_view tag = rest.substr(0, length + 1);
  const size_t close = rest.find(tag, tag.size());
  if (close == std::string_view::npos) {
    at_ = end_;
    return {Token::Kind::kString, Token::Flaw::kUnterminated};
  }
  at_ += close + tag.size();
  return {Token::Kind::kString};
}

// An underscore may stand before any digit.
bool Lexer::SkipDigits(int base) {
  const char* start = at_;
  while (DigitValue(At(At() == '_' ? 1 : 0)) < base) at_ += *at_ == '_' ? 2 : 1;
  return at_ != start;
}

Lexer::Shape Lexer::SkipJunk(Token::Kind kind) {
  if (ClassOfChar(At()) != CharClass::kLetter) return {kind};
  SkipWord();
  return {kind, Token::Flaw::kTrailingJunk};
}

Lexer::Shape Lexer::SkipPrefixedInteger(int base) {
  at_ += 2;
  const bool has_digits = SkipDigits(base);
  if (!has_digits && At() == '_') ++at_;
  if (ClassOfChar(At()) > CharClass::kDollar)
    return {Token::Kind::kNumber, has_digits ? Token::Flaw::kNone : Token::Flaw::kNoDigits};
  SkipWord();
  return {Token::Kind::kNumber, Token::Flaw::kTrailingJunk};
}

Lexer::Shape Lexer::SkipNumber() {
  if (*at_ == '0' && BaseOfPrefix(At(1)) != 10) return SkipPrefixedInteger(BaseOfPrefix(At(1)));
  SkipDigits(10);
  if (At() == '.' && At(1) != '.') {
    ++at_;
    if (At() != '_') SkipDigits(10);
  }
  if (FoldedChar(At()) == 'e') {
    const size_t sign = At(1) == '+' || At(1) == '-' ? 1 : 0;
    if (DigitValue(At(1 + sign)) < 10) {
      at_ += 1 + sign;
      SkipDigits(10);
    } else if (sign != 0) {
      at_ += 2;
      return {Token::Kind::kNumber, Token::Flaw::kTrailingJunk};
    }
  }
  return SkipJunk(Token::Kind::kNumber);
}

// So that `a<-1` compares, only an operator with a character foreign to SQL may end in a sign.
void Lexer::SkipOperator() {
  const char* start = at_++;
  if (start < signs_end_) return;
  while (ClassOfChar(At()) == CharClass::kOperator && !AtComment()) ++at_;
  const std::string_view run(start, at_);
  if (run.back() != '+' && run.back() != '-') return;
  if (run.find_first_of("~!@#%^&|`?") != std::string_view::npos) return;
  signs_end_ = at_;
  while (at_ - start > 1 && (at_[-1] == '+' || at_[-1] == '-')) --at_;
}

}  // namespace throngdb::inline parser_layer
