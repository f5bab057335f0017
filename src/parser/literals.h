// The values of tokens that the lexer found no flaw in.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/arena.h"
#include "parser/lexer.h"

namespace throngdb::inline parser_layer {

// Takes a number token in any base. Gives none if it has a point or an exponent, or exceeds int8.
std::optional<int64_t> IntegerOfToken(std::string_view number, bool negative = false);

// A number token in base 10, without underscores.
std::string_view DecimalOfToken(std::string_view number, Arena& arena);

// Any string but N'...', with its quotes and escapes undone. `escape` is that of UESCAPE.
// A string of bits keeps its prefix, in lower case: "b101" or "x1F".
std::string_view StringOfToken(const Token& token, char escape, Arena& arena);

// A word folded, or a quoted name undone, and cut to the length of a name.
std::string_view NameOfToken(const Token& token, char escape, Arena& arena);

// Whether it is U&'...' or U&"...".
inline bool HasUnicodeEscapes(const Token& token) {
  return (token.kind == Token::Kind::kString || token.kind == Token::Kind::kQuotedName) &&
         FoldedChar(token.text[0]) == 'u';
}

}  // namespace throngdb::inline parser_layer
