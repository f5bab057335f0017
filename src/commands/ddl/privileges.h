// Records owners and privileges.
#pragma once

#include "base/ids.h"
#include "parser/ast_ddl.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

void Grant(ExecutionContext& session, const ast::Grant& statement);
void AlterOwner(ExecutionContext& session, const ast::AlterOwner& statement);

// A table takes along its indexes, sequences and row type, and a type its array type.
void ChangeOwner(ExecutionContext& session, Oid object, Oid owner);

}  // namespace throngdb::ddl
