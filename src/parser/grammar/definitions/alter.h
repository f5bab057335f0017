#pragma once

#include "parser/ast_node.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// After ALTER.
const ast::Statement* ParseAlter(Parser& p);

}  // namespace throngdb::grammar
