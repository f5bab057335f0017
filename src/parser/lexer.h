#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace throngdb {

struct Token {
  enum class Kind : uint8_t { kEnd, kWord, kQuotedName, kString, kNumber, kParameter, kSymbol };

  // Whether it is this symbol, or this lower-case word in any case and without quotes.
  bool Is(std::string_view spelling) const;
  bool is_name() const { return kind == Kind::kWord || kind == Kind::kQuotedName; }
  // Folded, or with its quotes undone.
  std::string Name() const;
  size_t end() const { return offset + text.size(); }

  Kind kind = Kind::kEnd;
  size_t offset = 0;
  std::string_view text;
};

// Cuts SQL into tokens, for those who need its outline and not its tree. It refuses nothing: what
// is left open runs to the end. A symbol is one character, or one of := :: .. << >> =>
class Lexer {
 public:
  explicit Lexer(std::string_view sql) : sql_(sql) {}

  Token Next();

 private:
  char At(size_t distance = 0) const {
    return position_ + distance < sql_.size() ? sql_[position_ + distance] : '\0';
  }
  void SkipSpace();
  void SkipQuoted(bool has_escapes);
  bool SkipDollarQuoted();
  void SkipNumber();
  Token::Kind SkipToken();

  std::string_view sql_;
  size_t position_ = 0;
};

}  // namespace throngdb
