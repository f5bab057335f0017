// The operands of expressions.
#pragma once

#include "parser/ast_query.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

const ast::Expr* ParsePrimary(Parser& p);
// A constant, or a string after the name of a type.
const ast::Expr* ParseLiteral(Parser& p);

// Any run of .field, .* and subscripts.
ast::List<ast::Accessor> ParseAccessors(Parser& p);
// The same, where a star may only come last.
ast::List<ast::Accessor> ParsePath(Parser& p);

// With OVERLAPS next. Returns `left` untouched unless it is a row.
const ast::Expr* ParseOverlaps(Parser& p, const ast::Expr* left);

// What stands in parentheses after IN or ANY.
struct QueryOrList {
  const ast::Select* query = nullptr;
  ast::Exprs list;
};
QueryOrList ParseQueryOrList(Parser& p, bool allows_list);

}  // namespace throngdb::grammar
