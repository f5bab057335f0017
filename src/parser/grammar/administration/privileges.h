#pragma once

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// With GRANT or REVOKE next.
const ast::Statement* ParseGrantOrRevoke(Parser& p);
// The same, but not of roles.
const ast::Statement* ParseGrantOfPrivileges(Parser& p);
// After ALTER DEFAULT PRIVILEGES.
const ast::Statement* ParseAlterDefaultPrivileges(Parser& p);

}  // namespace throngdb::grammar
