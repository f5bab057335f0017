// Defines indexes, for CREATE INDEX and for the constraints that need one.
#pragma once

#include <string>
#include <vector>

#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

void CreateIndex(CommandContext& session, const ast::CreateIndex& statement);
void Reindex(CommandContext& session, const ast::Reindex& statement);

// An index of `table` that has no name, keys or file yet.
Index DraftIndex(CommandContext& session, const Table& table, std::string_view tablespace,
                 ast::List<ast::Option> options, const IndexMethod& method = kBtreeMethod);

KeyColumn KeyOf(CommandContext& session, const Table& table, const Index& index,
                const ast::IndexElement& element);
// An ascending key on a column.
KeyColumn KeyOn(const Table& table, int column);

// The name to store for a key's operator class, which is empty for the type's default.
std::string OperatorClassName(CommandContext& session, const Index& index, Oid key_type,
                              std::string_view name);

// Gives the keys distinct names, and throws if there are too many or one cannot be sorted.
void CheckKeys(CommandContext& session, Index& index);

// Claims the index's name, or chooses one if it has none.
void NameIndex(CommandContext& session, const Table& table, Index& index, bool for_constraint);

// Adds a named index to the catalog, and builds it.
// A partitioned table's is invalid until its partitions have theirs.
Oid AddIndex(CommandContext& session, Index index);

}  // namespace throngdb::ddl
