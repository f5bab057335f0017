#pragma once

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// With [UNIQUE] INDEX next.
const ast::Statement* ParseCreateIndex(Parser& p);

// A column, a call or an expression in parentheses.
ast::IndexElement ParseKeyValue(Parser& p);
// That with any collation and operator class.
ast::IndexElement ParsePartitionKeyPart(Parser& p);
// That with any order.
ast::IndexElement ParseIndexElement(Parser& p);

}  // namespace throngdb::grammar
