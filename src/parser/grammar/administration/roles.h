#pragma once

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// With ROLE, USER or GROUP next.
const ast::Statement* ParseCreateRole(Parser& p);
const ast::Statement* ParseAlterRole(Parser& p);
const ast::Statement* ParseDropRole(Parser& p);

// After DROP OWNED, and after REASSIGN.
const ast::Statement* ParseDropOwned(Parser& p);
const ast::Statement* ParseReassignOwned(Parser& p);

}  // namespace throngdb::grammar
