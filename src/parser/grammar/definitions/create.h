// Each rule starts after CREATE.
#pragma once

#include "parser/ast_node.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

const ast::Statement* ParseCreate(Parser& p);
// What may stand inside CREATE SCHEMA.
const ast::Statement* ParseCreateInSchema(Parser& p);
// What may stand after EXPLAIN.
const ast::Statement* ParseExplainedCreate(Parser& p);

}  // namespace throngdb::grammar
