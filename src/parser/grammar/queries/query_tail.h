#pragma once

#include "parser/ast_query.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// Adds ORDER BY, LIMIT, OFFSET, FETCH and FOR UPDATE to a query. If it stood in parentheses it may
// have some of them already.
void ParseQueryTail(Parser& p, ast::Select& select);

}  // namespace throngdb::grammar
