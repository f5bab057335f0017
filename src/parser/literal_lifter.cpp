#include "parser/literal_lifter.h"

#include <algorithm>
#include <cstring>

#include "parser/lexer.h"
#include "parser/literals.h"

namespace throngdb::inline parser_layer {

// The key is the text itself, with each lifted literal replaced by a control character that gives
// its kind. Such characters are declined between tokens, so equal keys are cut into equal tokens.
class LiteralLifter::Scan {
 public:
  Scan(LiteralLifter& lifter, std::string_view sql)
      : lifter_(lifter),
        sql_(sql),
        key_end_(lifter.key_.data()),
        unquoted_end_(lifter.unquoted_.data()) {}

  bool Run() {
    Lexer lexer(sql_);
    bool expects_operand = false;
    size_t sign_end = 0;  // Of the latest minus that is surely a prefix.
    for (;;) {
      const Token token = lexer.Next();
      if (token.flaw != Token::Flaw::kNone) return false;
      const bool follows_operator = std::exchange(expects_operand, false);
      switch (token.kind) {
        case Token::Kind::kWord:
        case Token::Kind::kQuotedName:
          break;
        case Token::Kind::kSymbol: {
          const char first = token.text[0];
          if (first < ' ') return false;
          if (first == '-' && follows_operator && token.text.size() == 1) sign_end = token.end();
          expects_operand = ClassOfChar(first) == CharClass::kOperator || first == '(' ||
                            first == ',' || first == '[';
          break;
        }
        case Token::Kind::kNumber:
          if (!LiftNumber(token, sign_end != 0 && sign_end == token.offset && !IsCastNext(lexer)))
            return false;
          break;
        case Token::Kind::kString:
          if (!LiftString(token)) return false;
          break;
        case Token::Kind::kParameter:
          return false;
        case Token::Kind::kEnd:
          CopyUpTo(sql_.size());
          lifter_.key_bytes_ = key_end_ - lifter_.key_.data();
          return true;
      }
    }
  }

 private:
  // In -1::text the sign is an operator, which the key must not hide.
  static bool IsCastNext(Lexer lexer) { return lexer.Next().text == "::"; }

  bool LiftNumber(const Token& token, bool negative) {
    const size_t start = token.offset - (negative ? 1 : 0);
    std::string_view text(sql_.data() + start, token.end() - start);
    if (const std::optional<int64_t> integer = IntegerOfToken(token.text, negative)) {
      const bool narrow = *integer == static_cast<int32_t>(*integer);
      return Add(narrow ? Literal::Kind::kInteger : Literal::Kind::kBigInteger, start, token.end(),
                 *integer, text);
    }
    if (token.text.size() > 1 && BaseOfPrefix(token.text[1]) != 10) return false;
    if (text.find('_') != std::string_view::npos) {
      char* const digits = unquoted_end_;
      unquoted_end_ = std::ranges::remove_copy(text, digits, '_').out;
      text = {digits, unquoted_end_};
    }
    return Add(Literal::Kind::kNumeric, start, token.end(), 0, text);
  }

  // Only a plain string on one line.
  bool LiftString(const Token& token) {
    if (token.text[0] != '\'') return false;
    std::string_view text(token.text.data() + 1, token.text.size() - 2);
    if (text.find('\'') != std::string_view::npos) {
      char* const unquoted = unquoted_end_;
      for (size_t i = 0; i < text.size(); ++i) {
        *unquoted_end_++ = text[i];
        if (text[i] == '\'' && text[++i] != '\'') return false;
      }
      text = {unquoted, unquoted_end_};
    }
    return Add(Literal::Kind::kString, token.offset, token.end(), 0, text);
  }

  bool Add(Literal::Kind kind, size_t start, size_t end, int64_t integer, std::string_view text) {
    if (lifter_.literal_count_ == kMaxLiterals) return false;
    lifter_.literals_[lifter_.literal_count_++] = {kind, static_cast<int>(start), integer, text};
    CopyUpTo(start);
    *key_end_++ = static_cast<char>(1 + static_cast<int>(kind));
    copied_ = end;
    return true;
  }

  void CopyUpTo(size_t limit) {
    std::memcpy(key_end_, sql_.data() + copied_, limit - copied_);
    key_end_ += limit - copied_;
  }

  LiteralLifter& lifter_;
  std::string_view sql_;
  size_t copied_ = 0;  // The text before this is in the key.
  char* key_end_;
  char* unquoted_end_;
};

bool LiteralLifter::Lift(std::string_view sql) {
  literal_count_ = 0;
  return !sql.empty() && sql.size() <= kMaxTextBytes && Scan(*this, sql).Run();
}

}  // namespace throngdb::inline parser_layer
