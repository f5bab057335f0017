#pragma once

#include "parser/ast_query.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// A table, a subquery or a function, with all the joins that follow it.
const ast::FromItem* ParseFromItem(Parser& p);

// [[AS] name [(columns)]]
ast::Alias ParseOptionalAlias(Parser& p);

}  // namespace throngdb::grammar
