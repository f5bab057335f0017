#include "parser/lexer.h"

#include <algorithm>

namespace throngdb {
namespace {

bool IsAsciiDigit(char c) { return c >= '0' && c <= '9'; }
char Folded(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
bool StartsName(char c) {
  return (Folded(c) >= 'a' && Folded(c) <= 'z') || c == '_' || (c & 0x80) != 0;
}

}  // namespace

bool Token::Is(std::string_view spelling) const {
  return (kind == Kind::kWord || kind == Kind::kSymbol) &&
         std::ranges::equal(text, spelling, {}, Folded);
}

std::string Token::Name() const {
  std::string name;
  if (kind != Kind::kQuotedName) {
    std::ranges::transform(text, std::back_inserter(name), Folded);
    return name;
  }
  for (size_t i = 1; i + 1 < text.size(); i += text[i] == '"' ? 2 : 1) name += text[i];
  return name;
}

void Lexer::SkipSpace() {
  for (int depth = 0; position_ < sql_.size();) {
    if (At() == '/' && At(1) == '*') {
      ++depth;
      position_ += 2;
    } else if (depth > 0 && At() == '*' && At(1) == '/') {
      --depth;
      position_ += 2;
    } else if (depth == 0 && At() == '-' && At(1) == '-') {
      position_ = std::min(sql_.find_first_of("\r\n", position_), sql_.size());
    } else if (depth > 0 || At() == ' ' || (At() >= '\t' && At() <= '\r')) {
      ++position_;
    } else {
      return;
    }
  }
}

void Lexer::SkipQuoted(bool has_escapes) {
  const char quote = sql_[position_++];
  while (position_ < sql_.size()) {
    if (!has_escapes) position_ = std::min(sql_.find(quote, position_), sql_.size());
    const bool is_pair = (At() == quote && At(1) == quote) || At() == '\\';
    const bool closes = At() == quote && !is_pair;
    position_ = std::min(position_ + (is_pair ? 2 : 1), sql_.size());
    if (closes) return;
  }
}

bool Lexer::SkipDollarQuoted() {
  size_t length = 1;
  while (StartsName(At(length)) || (length > 1 && IsAsciiDigit(At(length)))) ++length;
  if (At(length) != '$') return false;
  const std::string_view tag = sql_.substr(position_, length + 1);
  const size_t close = sql_.find(tag, position_ + tag.size());
  position_ = close == std::string_view::npos ? sql_.size() : close + tag.size();
  return true;
}

void Lexer::SkipNumber() {
  const auto skip_digits = [&] {
    while (IsAsciiDigit(At())) ++position_;
  };
  skip_digits();
  if (At() == '.' && At(1) != '.') ++position_;
  skip_digits();
  const size_t sign = At(1) == '+' || At(1) == '-' ? 1 : 0;
  if (Folded(At()) == 'e' && IsAsciiDigit(At(1 + sign))) position_ += 1 + sign;
  skip_digits();
}

Token::Kind Lexer::SkipToken() {
  using enum Token::Kind;
  const char first = Folded(At());
  if (At(1) == '\'' && (first == 'e' || first == 'b' || first == 'x' || first == 'n')) ++position_;
  if (At() == '\'' || At() == '"') {
    SkipQuoted(first == 'e');
    return first == '"' ? kQuotedName : kString;
  }
  if (StartsName(first)) {
    while (StartsName(At()) || IsAsciiDigit(At()) || At() == '$') ++position_;
    return kWord;
  }
  if (IsAsciiDigit(first) || (first == '.' && IsAsciiDigit(At(1)))) {
    SkipNumber();
    return kNumber;
  }
  if (first == '$' && IsAsciiDigit(At(1))) {
    for (++position_; IsAsciiDigit(At());) ++position_;
    return kParameter;
  }
  if (first == '$' && SkipDollarQuoted()) return kString;
  constexpr std::string_view kPairs[] = {":=", "::", "..", "<<", ">>", "=>"};
  position_ += std::ranges::count(kPairs, sql_.substr(position_, 2)) > 0 ? 2 : 1;
  return kSymbol;
}

Token Lexer::Next() {
  SkipSpace();
  const size_t start = position_;
  const Token::Kind kind = start == sql_.size() ? Token::Kind::kEnd : SkipToken();
  return {kind, start, sql_.substr(start, position_ - start)};
}

}  // namespace throngdb
