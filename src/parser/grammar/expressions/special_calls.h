// The functions that have a syntax of their own, such as CAST, EXTRACT and CURRENT_DATE.
#pragma once

#include "parser/ast_expression.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// Null if none is next.
const ast::Expr* ParseSpecialCall(Parser& p);

}  // namespace throngdb::grammar
