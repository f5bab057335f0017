// A tablespace is a directory for the files of tables and indexes.
#pragma once

#include <string>
#include <string_view>

#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

void CreateTablespace(CommandContext& session, const ast::CreateTablespace& statement);
void DropTablespace(CommandContext& session, const ast::Drop& statement);

// What a relation stores for a TABLESPACE clause, which may be empty: 0 for the database's own.
Oid ChooseTablespace(CommandContext& session, std::string_view name, Persistence persistence);

// For a partitioned relation. The database's own tablespace is stored as none, which its partitions
// would not follow, so it may not be named.
void RequireInheritableTablespace(std::string_view name, Oid chosen);

// Where the files go. Empty for the data folder.
std::string DirectoryOf(CommandContext& session, Oid tablespace);

}  // namespace throngdb::ddl
