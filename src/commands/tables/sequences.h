// Defines sequences, on their own and for serial and identity columns.
#pragma once

#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

void CreateSequence(CommandContext& session, const ast::CreateSequence& statement);
void AlterSequence(CommandContext& session, const ast::AlterSequence& statement);

// The catalog's version of `table` must already have the column.
const Table& CreateOwnedSequence(CommandContext& session, const Table& table, int column,
                                 const ast::SequenceOptions& options, bool is_identity);

// Locks the sequence and applies the options. `type` is its new data type, or 0.
void ChangeSequence(CommandContext& session, Oid sequence, const ast::SequenceOptions& options,
                    Oid type = 0);

// The sequences of the table's serial and identity columns.
std::vector<const Table*> OwnedSequences(CommandContext& session, Oid table);

}  // namespace throngdb::ddl
