// Records owners and privileges.
#pragma once

#include "base/ids.h"
#include "catalog/object.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

void Grant(CommandContext& session, const ast::Grant& statement);
void AlterDefaultPrivileges(CommandContext& session, const ast::AlterDefaultPrivileges& statement);
// Throws 42501 unless the current role, which owns the object, may give it to `owner`.
void RequireTransferable(CommandContext& session, const Object& object, Oid owner);
void AlterOwner(CommandContext& session, const ast::AlterOwner& statement);

// A table takes along its indexes, sequences and row type, and a type its array type.
void ChangeOwner(CommandContext& session, Oid object, Oid owner);

}  // namespace throngdb::ddl
