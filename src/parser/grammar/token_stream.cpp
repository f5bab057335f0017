#include "parser/grammar/token_stream.h"

#include "base/check.h"
#include "base/error.h"
#include "parser/literals.h"

namespace throngdb::grammar {
namespace {

constexpr size_t kMostOperatorBytes = 63;

bool FitsInt4(std::string_view number) {
  return IntegerOfToken(number).value_or(INT64_MAX) <= INT32_MAX;
}

bool IsEmptyQuotedName(const Token& token) {
  return token.kind == Token::Kind::kQuotedName &&
         token.text.size() == (HasUnicodeEscapes(token) ? 4 : 2);
}

Symbol SymbolOfPunctuation(std::string_view text) {
  const Symbol symbol = kSymbols.Find(text);
  if (symbol != Symbol::kIdentifier) return symbol;
  if (text == "!=") return SymbolOf("<>");
  const bool is_operator =
      ClassOfChar(text[0]) == CharClass::kOperator && text.size() <= kMostOperatorBytes;
  return is_operator ? Symbol::kOperator : Symbol::kInvalid;
}

Symbol SymbolOfString(std::string_view text) {
  const char prefix = FoldedChar(text[0]);
  if (prefix == 'b' || prefix == 'x') return Symbol::kBits;
  return prefix == 'n' ? SymbolOf("nchar") : Symbol::kString;
}

const char* WhatIsUnterminated(const Token& token) {
  if (token.kind == Token::Kind::kEnd) return "unterminated /* comment";
  if (token.kind == Token::Kind::kQuotedName) return "unterminated quoted identifier";
  switch (FoldedChar(token.text[0])) {
    case '$':
      return "unterminated dollar-quoted string";
    case 'b':
      return "unterminated bit string literal";
    case 'x':
      return "unterminated hexadecimal string literal";
    default:
      return "unterminated quoted string";
  }
}

// Null for a token that is well formed.
const char* ProblemOfToken(const Token& token) {
  switch (token.flaw) {
    case Token::Flaw::kUnterminated:
      return WhatIsUnterminated(token);
    case Token::Flaw::kTrailingJunk:
      return token.kind == Token::Kind::kNumber ? "trailing junk after numeric literal"
                                                : "trailing junk after parameter";
    case Token::Flaw::kNoDigits: {
      const int base = BaseOfPrefix(token.text[1]);
      if (base == 16) return "invalid hexadecimal integer";
      return base == 8 ? "invalid octal integer" : "invalid binary integer";
    }
    case Token::Flaw::kNone:
      break;
  }
  if (token.kind == Token::Kind::kParameter && !FitsInt4(token.text.substr(1)))
    return "parameter number too large";
  if (IsEmptyQuotedName(token)) return "zero-length delimited identifier";
  const bool is_long = token.kind == Token::Kind::kSymbol && token.text.size() > kMostOperatorBytes;
  return is_long ? "operator too long" : nullptr;
}

[[noreturn]] void FailAtToken(const Token& token, std::string_view problem) {
  const auto offset = static_cast<int>(token.offset);
  if (const char* own = ProblemOfToken(token)) problem = own;
  if (token.text.empty())
    throw Error(sqlstate::kSyntaxError, "{} at end of input", problem).At(offset);
  throw Error(sqlstate::kSyntaxError, "{} at or near \"{}\"", problem, token.text).At(offset);
}

}  // namespace

TokenStream::TokenStream(std::string_view sql, Arena& arena, Vocabulary vocabulary)
    : lexer_(sql), arena_(arena), vocabulary_(vocabulary) {
  if (sql.find('\0') != std::string_view::npos) {
    throw Error(sqlstate::kCharacterNotInRepertoire,
                "invalid byte sequence for encoding \"UTF8\": 0x00");
  }
  Read(ring_[0]);
}

void TokenStream::Read(Entry& entry) {
  const Token& token = entry.token = lexer_.Next();
  pace_.Step(token.text.size() + 1);
  entry.symbol = Symbol::kInvalid;
  if (token.flaw != Token::Flaw::kNone) return;
  switch (token.kind) {
    case Token::Kind::kEnd:
      entry.symbol = Symbol::kEnd;
      return;
    case Token::Kind::kWord:
      entry.symbol = SymbolOfWord(token.text);
      return;
    case Token::Kind::kSymbol:
      entry.symbol = SymbolOfPunctuation(token.text);
      return;
    case Token::Kind::kNumber:
      entry.symbol = FitsInt4(token.text) ? Symbol::kInteger : Symbol::kNumber;
      return;
    case Token::Kind::kParameter:
      if (FitsInt4(token.text.substr(1))) entry.symbol = Symbol::kParameter;
      return;
    case Token::Kind::kQuotedName:
      if (IsEmptyQuotedName(token)) return;
      entry.symbol = Symbol::kIdentifier;
      break;
    case Token::Kind::kString:
      entry.symbol = SymbolOfString(token.text);
      if (entry.symbol == SymbolOf("nchar")) {  // N'a' is NCHAR 'a'.
        entry.token.text = token.text.substr(0, 1);
        lexer_.ResumeAt(token.end());
      }
      break;
  }
  if (HasUnicodeEscapes(token)) ReadEscapeClause(entry);
}

Symbol TokenStream::SymbolOfWord(std::string_view word) const {
  const Symbol symbol = kSymbols.Find(word);
  const auto if_before = [&](std::initializer_list<std::string_view> words, Symbol meaning) {
    const Token next = Lexer(lexer_).Next();
    for (const std::string_view candidate : words) {
      if (next.Is(candidate)) return meaning;
    }
    return symbol;
  };
  if (symbol == SymbolOf("not"))
    return if_before({"between", "in", "like", "ilike", "similar"}, Symbol::kNotBeforePredicate);
  if (symbol == SymbolOf("nulls")) return if_before({"first", "last"}, Symbol::kNullsBeforeOrder);
  if (symbol == SymbolOf("with")) return if_before({"time", "ordinality"}, Symbol::kWithBeforeTime);
  if (symbol == SymbolOf("without")) return if_before({"time"}, Symbol::kWithoutBeforeTime);
  const bool is_hidden =
      vocabulary_ == Vocabulary::kPostgres15 && (kSymbols.UsesOf(symbol) & kAsPlainWord) != 0;
  return is_hidden ? Symbol::kIdentifier : symbol;
}

// UESCAPE 'c' counts as a part of the token before it.
void TokenStream::ReadEscapeClause(Entry& entry) {
  entry.escape = '\\';
  entry.escape_clause_bytes = 0;
  Lexer ahead = lexer_;
  if (!ahead.Next().Is("uescape")) return;
  const Token string = ahead.Next();
  if (string.kind != Token::Kind::kString || string.flaw != Token::Flaw::kNone ||
      SymbolOfString(string.text) != Symbol::kString || HasUnicodeEscapes(string))
    FailAtToken(string, "UESCAPE must be followed by a simple string literal");
  const std::string_view escape = StringOfToken(string, '\\', arena_);
  if (escape.size() != 1 || DigitValue(escape[0]) < 16 || escape.find_first_of("+'\"") == 0 ||
      ClassOfChar(escape[0]) == CharClass::kSpace)
    FailAtToken(string, "invalid Unicode escape character");
  entry.escape = escape[0];
  entry.escape_clause_bytes = string.end() - entry.token.end();
  lexer_ = ahead;
}

Symbol TokenStream::Peek(size_t ahead) {
  THRONG_DEBUG_CHECK(ahead < kLookahead);
  for (; filled_ <= ahead; ++filled_) Read(ring_[(head_ + filled_) % kLookahead]);
  return ring_[(head_ + ahead) % kLookahead].symbol;
}

int TokenStream::OffsetAhead(size_t ahead) {
  Peek(ahead);
  return static_cast<int>(ring_[(head_ + ahead) % kLookahead].token.offset);
}

int TokenStream::Skip() {
  const int passed = offset();
  if (filled_ == 1) {
    Read(ring_[head_]);
  } else {
    head_ = (head_ + 1) % kLookahead;
    --filled_;
  }
  return passed;
}

bool TokenStream::AtAny(Sequence choices, size_t ahead) {
  const Symbol symbol = Peek(ahead);
  for (const Wanted choice : choices) {
    if (choice.symbol == symbol) return true;
  }
  return false;
}

bool TokenStream::Accept(Wanted first, Wanted second) {
  if (!At(first, second)) return false;
  Skip();
  Skip();
  return true;
}

bool TokenStream::AcceptAny(Sequence choices) {
  if (!AtAny(choices)) return false;
  Skip();
  return true;
}

bool TokenStream::AcceptPhrase(Sequence words) {
  if (!At(*words.begin())) return false;
  ExpectPhrase(words);
  return true;
}

void TokenStream::ExpectPhrase(Sequence words) {
  for (const Wanted word : words) Expect(word);
}

void TokenStream::ExpectAny(Sequence choices) {
  if (!AcceptAny(choices)) Fail();
}

bool TokenStream::ExpectEither(Wanted first, Wanted second) {
  if (Accept(first)) return true;
  Expect(second);
  return false;
}

std::string_view TokenStream::TakeName(uint8_t uses) {
  if (!AtName(uses)) Fail();
  const std::string_view name = At(Symbol::kIdentifier)
                                    ? NameOfToken(token(), ring_[head_].escape, arena_)
                                    : kSymbols.SpellingOf(Peek());
  Skip();
  return name;
}

std::string_view TokenStream::TakeString(Symbol kind) {
  if (!At(kind)) Fail();
  const std::string_view text = StringOfToken(token(), ring_[head_].escape, arena_);
  Skip();
  return text;
}

std::string_view TokenStream::TakeSpelling() {
  const std::string_view spelling =
      At(Symbol::kOperator) ? arena_.Copy(token().text) : kSymbols.SpellingOf(Peek());
  Skip();
  return spelling;
}

int32_t TokenStream::TakeInteger() {
  if (!At(Symbol::kInteger)) Fail();
  const auto value = static_cast<int32_t>(*IntegerOfToken(token().text));
  Skip();
  return value;
}

void TokenStream::Fail(std::string_view problem) const {
  // A bad escape in the token comes first.
  if (At(Symbol::kString)) StringOfToken(token(), ring_[head_].escape, arena_);
  if (At(Symbol::kIdentifier)) NameOfToken(token(), ring_[head_].escape, arena_);
  Token blamed = token();
  if (!At(Symbol::kInvalid) && HasUnicodeEscapes(blamed))
    blamed.text = {blamed.text.data(), blamed.text.size() + ring_[head_].escape_clause_bytes};
  FailAtToken(blamed, problem);
}

}  // namespace throngdb::grammar
