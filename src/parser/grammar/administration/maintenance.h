// Statements that tend tables, and EXPLAIN. Each rule starts after its keyword.
#pragma once

#include "parser/ast_utility.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

const ast::Statement* ParseVacuum(Parser& p);
const ast::Statement* ParseAnalyze(Parser& p);
const ast::Statement* ParseReindex(Parser& p);
const ast::Statement* ParseCluster(Parser& p);
const ast::Statement* ParseTruncate(Parser& p);
const ast::Statement* ParseExplain(Parser& p);

}  // namespace throngdb::grammar
