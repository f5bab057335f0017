// INSERT, UPDATE, DELETE and MERGE.
#pragma once

#include "parser/ast_query.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// One of those or a query, with any WITH before it.
const ast::Statement* ParsePlannable(Parser& p);

}  // namespace throngdb::grammar
