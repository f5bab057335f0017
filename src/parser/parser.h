// Turns SQL text into a syntax tree. The tree lives in the arena and does not point into the text.
#pragma once

#include <string_view>

#include "base/arena.h"
#include "parser/ast_node.h"

namespace throngdb {

namespace ast {
struct Expr;
struct TypeName;
}  // namespace ast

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
const ast::Statement& ParseStatement(std::string_view sql, Arena& arena);
const ast::Expr& ParseExpression(std::string_view sql, Arena& arena);
const ast::TypeName& ParseTypeName(std::string_view sql, Arena& arena);

// "CREATE TABLE", "ALTER INDEX", "SELECT" and so on, without any count of rows.
std::string_view CommandTag(const ast::Statement& statement);

}  // namespace throngdb
