// Prepared statements, cursors and channels. Each rule starts after its keyword.
#pragma once

#include "parser/ast_utility.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

const ast::Statement* ParsePrepare(Parser& p);
const ast::Statement* ParseExecute(Parser& p);
const ast::Statement* ParseDeallocate(Parser& p);

const ast::Statement* ParseDeclareCursor(Parser& p);
const ast::Statement* ParseFetch(Parser& p);
const ast::Statement* ParseMove(Parser& p);
const ast::Statement* ParseClose(Parser& p);

const ast::Statement* ParseListen(Parser& p);
const ast::Statement* ParseUnlisten(Parser& p);
const ast::Statement* ParseNotify(Parser& p);

const ast::Statement* ParseDiscard(Parser& p);

}  // namespace throngdb::grammar
