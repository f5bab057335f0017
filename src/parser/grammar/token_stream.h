#pragma once

#include <array>
#include <initializer_list>
#include <string_view>

#include "base/arena.h"
#include "parser/grammar/symbols.h"
#include "parser/lexer.h"
#include "parser/parser.h"
#include "types/core/pace.h"

namespace throngdb::grammar {

// The tokens of a text as symbols, with a few of lookahead. It never goes back.
//
// A syntax error is reported at the next token. So a rule takes each token as soon as some valid
// text could go on with it, and looks ahead only to choose between rules.
class TokenStream {
 public:
  using Sequence = std::initializer_list<Wanted>;

  TokenStream(std::string_view sql, Arena& arena, Vocabulary vocabulary);

  Symbol Peek() const { return ring_[head_].symbol; }
  Symbol Peek(size_t ahead);  // Less than kLookahead.
  int offset() const { return static_cast<int>(token().offset); }
  int OffsetAhead(size_t ahead);
  const Token& token() const { return ring_[head_].token; }

  bool At(Wanted wanted) const { return Peek() == wanted.symbol; }
  bool At(Wanted first, Wanted second) { return At(first) && Then(second); }
  bool Then(Wanted wanted, size_t ahead = 1) { return Peek(ahead) == wanted.symbol; }
  bool AtAny(Sequence choices, size_t ahead = 0);
  // Whether the token can be a name in any of these NameUses.
  bool AtName(uint8_t uses = kAsColumn) const { return (kSymbols.UsesOf(Peek()) & uses) != 0; }
  bool ThenName(uint8_t uses = kAsColumn, size_t ahead = 1) {
    return (kSymbols.UsesOf(Peek(ahead)) & uses) != 0;
  }

  // Moves on, and returns the offset of the token that it passed. It may yield.
  int Skip();
  bool Accept(Wanted wanted) {
    if (!At(wanted)) return false;
    Skip();
    return true;
  }
  // Takes both or neither.
  bool Accept(Wanted first, Wanted second);
  bool AcceptAny(Sequence choices);
  // If the first is there, the others must follow.
  bool AcceptPhrase(Sequence words);
  void Expect(Wanted wanted) {
    if (!Accept(wanted)) Fail();
  }
  void ExpectPhrase(Sequence words);
  void ExpectAny(Sequence choices);
  // Whether it is the first of the two.
  bool ExpectEither(Wanted first, Wanted second);

  // What these return lasts as long as the arena.
  std::string_view TakeName(uint8_t uses = kAsColumn);
  std::string_view TakeString(Symbol kind = Symbol::kString);
  std::string_view TakeSpelling();  // Of a keyword, punctuation or an operator.
  int32_t TakeInteger();

  // Throws "syntax error at or near" the next token, or else what is wrong with that token.
  [[noreturn]] void Fail(std::string_view problem = "syntax error") const;

  Arena& arena() const { return arena_; }

 private:
  static constexpr size_t kLookahead = 4;

  struct Entry {
    Token token;
    Symbol symbol = Symbol::kEnd;
    char escape = '\\';
    size_t escape_clause_bytes = 0;  // These two count only if the token has Unicode escapes.
  };

  void Read(Entry& entry);
  Symbol SymbolOfWord(std::string_view word) const;
  void ReadEscapeClause(Entry& entry);

  Lexer lexer_;
  Arena& arena_;
  Vocabulary vocabulary_;
  std::array<Entry, kLookahead> ring_;
  size_t head_ = 0;
  size_t filled_ = 1;
  builtin::Pace pace_;
};

}  // namespace throngdb::grammar
