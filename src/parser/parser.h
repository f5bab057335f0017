// Turns SQL text into a syntax tree. The tree lives in the arena and does not point into the text.
// On a long text each of these functions yields, and can be cancelled.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/arena.h"
#include "parser/ast_node.h"

namespace throngdb::ast {
struct Expr;
struct TypeName;
}  // namespace throngdb::ast

namespace throngdb::inline parser_layer {

// Text that format 1 stored knows no word that came after PostgreSQL 15, such as JSON_VALUE.
enum class Vocabulary : uint8_t { kCurrent, kPostgres15 };

struct ParsedStatement {
  const ast::Statement* tree = nullptr;
  // Where it lies in the text, with the space and comments before it and without its semicolon.
  int offset = 0;
  int length = 0;
};

// Every statement of the text; none if it is blank. A syntax error anywhere is thrown. A statement
// that is grammatical but unsupported or too deep becomes an ast::Rejected.
ast::List<ParsedStatement> ParseStatements(std::string_view sql, Arena& arena);

// These throw whatever is wrong, unsupported features included.
const ast::Statement& ParseStatement(std::string_view sql, Arena& arena,
                                     Vocabulary vocabulary = Vocabulary::kCurrent);
const ast::Expr& ParseExpression(std::string_view sql, Arena& arena,
                                 Vocabulary vocabulary = Vocabulary::kCurrent);
const ast::TypeName& ParseTypeName(std::string_view sql, Arena& arena);

// "CREATE TABLE", "ALTER INDEX", "SELECT" and so on, without any count of rows.
std::string_view CommandTag(const ast::Statement& statement);

}  // namespace throngdb::inline parser_layer
