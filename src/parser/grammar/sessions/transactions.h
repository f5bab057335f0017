#pragma once

#include "parser/ast_utility.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// With BEGIN, START, COMMIT, END, ROLLBACK, ABORT, SAVEPOINT or RELEASE next.
const ast::Statement* ParseTransaction(Parser& p);
ast::TransactionModes ParseTransactionModes(Parser& p, bool may_be_none);

// After LOCK.
const ast::Statement* ParseLock(Parser& p);

}  // namespace throngdb::grammar
