// Partition keys and bounds, as statements write them.
#pragma once

#include "catalog/partitions.h"
#include "commands/command_context.h"
#include "parser/ast_ddl.h"

namespace throngdb::ddl {

void SetPartitionKey(CommandContext& session, Table& draft, const ast::PartitionKey& key);

// Evaluates the bound of a new partition, and throws if it overlaps another's.
PartitionBound MakeBound(CommandContext& session, const Table& parent, const PartitionMap& map,
                         std::string_view name, const ast::PartitionBound& written);

// Throws 42P16, naming `verb`, if the table's partition key reads the column.
void RequireNotInPartitionKey(const Table& table, int column, std::string_view verb);
// Each partition enforces uniqueness alone, so equal keys must go to the same one.
void RequireCoversPartitionKey(const Table& table, const Index& index);

}  // namespace throngdb::ddl
