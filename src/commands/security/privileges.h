// Records owners and privileges.
#pragma once

#include "base/ids.h"
#include "catalog/object.h"
#include "parser/ast_ddl.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

void Grant(ExecutionContext& session, const ast::Grant& statement);
void AlterDefaultPrivileges(ExecutionContext& session,
                            const ast::AlterDefaultPrivileges& statement);
// Throws 42501 unless the current role, which owns the object, may give it to `owner`.
void RequireTransferable(ExecutionContext& session, const Object& object, Oid owner);
void AlterOwner(ExecutionContext& session, const ast::AlterOwner& statement);

// A table takes along its indexes, sequences and row type, and a type its array type.
void ChangeOwner(ExecutionContext& session, Oid object, Oid owner);

}  // namespace throngdb::ddl
