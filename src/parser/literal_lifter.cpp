#include "parser/literal_lifter.h"

#include <charconv>
#include <cstring>

namespace throngdb {
namespace {

enum CharClass : uint8_t {
  kDeclined,  // Control characters, and $ where it starts a token.
  kSpace,
  kWord,
  kDigit,
  kDot,
  kQuote,
  kDoubleQuote,
  kOperator,
  kOpening,  // After one of these a minus sign is a prefix.
  kOther,
};

constexpr std::array<CharClass, 256> kClasses = [] {
  std::array<CharClass, 256> classes{};
  const auto set = [&](std::string_view characters, CharClass value) {
    for (const char c : characters) classes[static_cast<uint8_t>(c)] = value;
  };
  for (int c = 0x80; c < 0x100; ++c) classes[c] = kWord;
  set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", kWord);
  set("0123456789", kDigit);
  set(" \t\n\r\f", kSpace);
  set(".", kDot);
  set("'", kQuote);
  set("\"", kDoubleQuote);
  set("+-*/<>=~!@#%^&|`?", kOperator);
  set("([,", kOpening);
  set(")];:", kOther);
  return classes;
}();

CharClass ClassOf(char c) { return kClasses[static_cast<uint8_t>(c)]; }

}  // namespace

// The key is the text itself, with each lifted literal replaced by a control character that gives
// its kind. Such characters are declined between tokens, so equal keys are cut into equal tokens.
class LiteralLifter::Scan {
 public:
  Scan(LiteralLifter& lifter, std::string_view sql)
      : lifter_(lifter),
        begin_(sql.data()),
        end_(begin_ + sql.size()),
        at_(begin_),
        copied_(begin_),
        key_end_(lifter.key_.data()),
        unquoted_end_(lifter.unquoted_.data()) {}

  bool Run() {
    while (at_ != end_) {
      if (!Token()) return false;
    }
    CopyUpTo(end_);
    lifter_.key_bytes_ = key_end_ - lifter_.key_.data();
    return true;
  }

 private:
  char Peek(size_t ahead = 0) const {
    return ahead < static_cast<size_t>(end_ - at_) ? at_[ahead] : '\0';
  }

  bool Token() {
    const CharClass type = ClassOf(*at_);
    if (type == kSpace) {
      ++at_;
      return true;
    }
    if (type == kOperator) return OperatorOrComment();
    expects_operand_ = type == kOpening;
    switch (type) {
      case kWord:
        return Word();
      case kDigit:
        return Number(at_);
      case kDot:
        if (ClassOf(Peek(1)) == kDigit) return Number(at_);
        ++at_;
        return Peek() != '.';
      case kQuote:
        return String();
      case kDoubleQuote:
        ++at_;
        return SkipPast('"');
      case kOpening:
      case kOther:
        ++at_;
        return true;
      default:
        return false;
    }
  }

  bool SkipPast(char wanted) {
    const void* found = std::memchr(at_, wanted, end_ - at_);
    if (found == nullptr) return false;
    at_ = static_cast<const char*>(found) + 1;
    return true;
  }

  // A quote right after a word may be E'', B'', X'' or N''; U&'' is declined at its ampersand.
  bool Word() {
    const char* at = at_ + 1;
    while (at != end_ && (ClassOf(*at) == kWord || ClassOf(*at) == kDigit || *at == '$')) ++at;
    at_ = at;
    return Peek() != '\'' && Peek() != '&';
  }

  bool OperatorOrComment() {
    if (*at_ == '-' && Peek(1) == '-') {
      while (at_ != end_ && *at_ != '\n' && *at_ != '\r') ++at_;
      return true;
    }
    if (*at_ == '/' && Peek(1) == '*') return BlockComment();

    const char* start = at_;
    while (ClassOf(Peek()) == kOperator && !StartsComment(at_)) ++at_;
    const std::string_view run(start, at_ - start);
    const bool had_operand = !expects_operand_;
    expects_operand_ = true;
    if (run.back() != '-' || ClassOf(Peek()) != kDigit) return true;

    // The lexer takes a trailing minus off an operator that is made only of SQL's own characters.
    const bool is_prefix =
        run.size() == 1 ? !had_operand : run.find_first_of("~!@#%^&|`?") == std::string_view::npos;
    if (!is_prefix) return true;
    expects_operand_ = false;
    return Number(at_ - 1);
  }

  bool StartsComment(const char* at) const {
    return at + 1 != end_ && ((*at == '-' && at[1] == '-') || (*at == '/' && at[1] == '*'));
  }

  bool BlockComment() {
    int depth = 0;
    do {
      if (end_ - at_ < 2) return false;
      const bool opens = at_[0] == '/' && at_[1] == '*';
      const bool closes = at_[0] == '*' && at_[1] == '/';
      depth += static_cast<int>(opens) - static_cast<int>(closes);
      at_ += opens || closes ? 2 : 1;
    } while (depth > 0);
    return true;
  }

  void SkipDigits() {
    while (at_ != end_ && ClassOf(*at_) == kDigit) ++at_;
  }

  // In -1::text the sign is an operator, which the key must not hide.
  bool MayBindTighterThanSign() const {
    const char* at = at_;
    while (at != end_ && ClassOf(*at) == kSpace) ++at;
    return at != end_ && (*at == ':' || StartsComment(at));
  }

  // `start` is at the sign, if there is one.
  bool Number(const char* start) {
    SkipDigits();
    const char* digits_end = at_;
    if (Peek() == '.') {
      ++at_;
      SkipDigits();
    }
    if (Peek() == 'e' || Peek() == 'E') {
      at_ += Peek(1) == '+' || Peek(1) == '-' ? 2 : 1;
      if (ClassOf(Peek()) != kDigit) return false;
      SkipDigits();
    }
    if (ClassOf(Peek()) == kWord || Peek() == '.') return false;
    if (*start == '-' && MayBindTighterThanSign()) ++start;

    Literal literal{Literal::Kind::kNumeric, 0, 0, {start, static_cast<size_t>(at_ - start)}};
    if (digits_end == at_ && std::from_chars(start, at_, literal.integer).ec == std::errc()) {
      const bool narrow = literal.integer == static_cast<int32_t>(literal.integer);
      literal.kind = narrow ? Literal::Kind::kInteger : Literal::Kind::kBigInteger;
    }
    return Add(start, literal);
  }

  bool String() {
    const char* start = at_++;
    if (!SkipPast('\'')) return false;
    std::string_view text(start + 1, at_ - start - 2);
    if (Peek() == '\'') {
      char* unquoted = unquoted_end_;
      Unquote(start + 1);
      while (Peek() == '\'') {
        const char* piece = at_++;
        if (!SkipPast('\'')) return false;
        Unquote(piece);
      }
      text = {unquoted, static_cast<size_t>(unquoted_end_ - unquoted)};
    }
    return !MayContinue() && Add(start, {Literal::Kind::kString, 0, 0, text});
  }

  // Appends the piece of a string that ends at the quote just passed.
  void Unquote(const char* piece) {
    const size_t bytes = at_ - 1 - piece;
    std::memcpy(unquoted_end_, piece, bytes);
    unquoted_end_ += bytes;
  }

  // Two strings with only space and line comments between them can be one.
  bool MayContinue() const {
    const char* at = at_;
    while (at != end_ && ClassOf(*at) == kSpace) ++at;
    return at != end_ && (*at == '\'' || StartsComment(at));
  }

  bool Add(const char* start, Literal literal) {
    if (lifter_.literal_count_ == kMaxLiterals) return false;
    literal.offset = static_cast<int>(start - begin_);
    lifter_.literals_[lifter_.literal_count_++] = literal;
    CopyUpTo(start);
    *key_end_++ = static_cast<char>(1 + static_cast<int>(literal.kind));
    copied_ = at_;
    return true;
  }

  void CopyUpTo(const char* limit) {
    std::memcpy(key_end_, copied_, limit - copied_);
    key_end_ += limit - copied_;
  }

  LiteralLifter& lifter_;
  const char* const begin_;
  const char* const end_;
  const char* at_;
  const char* copied_;  // The text before this is in the key.
  char* key_end_;
  char* unquoted_end_;
  bool expects_operand_ = false;
};

bool LiteralLifter::Lift(std::string_view sql) {
  literal_count_ = 0;
  return !sql.empty() && sql.size() <= kMaxTextBytes && Scan(*this, sql).Run();
}

}  // namespace throngdb
