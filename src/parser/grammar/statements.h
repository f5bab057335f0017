#pragma once

#include "parser/ast_node.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// Any one statement, without its semicolon.
const ast::Statement* ParseAnyStatement(Parser& p);

}  // namespace throngdb::grammar
