#pragma once

#include "parser/ast_utility.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// After COPY.
const ast::Statement* ParseCopy(Parser& p);

}  // namespace throngdb::grammar
