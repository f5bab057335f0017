// Operators, by precedence climbing. Their operands are in primaries.h.
#pragma once

#include "parser/ast_expression.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// Where an expression stands, if that decides where it ends.
enum class Place : uint8_t {
  kAnywhere,
  kBeforeKeyword,  // Before AND, IN or NOT NULL: it has no operators that are words.
  kTarget,         // In a select list, where a last word may be a label: SELECT 1 and.
  kSubstring,      // Before the SIMILAR of SUBSTRING.
};

const ast::Expr* ParseExpr(Parser& p);
const ast::Expr* ParseExprAt(Parser& p, Place place);
ast::Exprs ParseExprs(Parser& p);
const ast::Expr* ParseParenthesizedExpr(Parser& p);
// Null unless the keyword is next.
const ast::Expr* ParseExprAfter(Parser& p, Wanted keyword);

// Reads the rest of an expression whose first operand has been read.
const ast::Expr* ContinueExpr(Parser& p, const ast::Expr* first);

bool AtPrefixOperator(Parser& p);

}  // namespace throngdb::grammar
