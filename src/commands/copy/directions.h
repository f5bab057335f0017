// The two halves of COPY. Both return the number of rows.
#pragma once

#include <cstdint>
#include <span>

#include "commands/command_context.h"
#include "commands/copy/options.h"

namespace throngdb::inline commands_layer {

// The table is locked. `positions` are those of the columns that the data has.
uint64_t CopyFrom(CommandContext& session, const Table& table, std::span<const int> positions,
                  const ast::Expr* where, const CopyOptions& options, CopyStream& stream);

// `table` is null unless the plan reads just that table.
uint64_t CopyTo(CommandContext& session, const Plan& plan, const Table* table,
                const CopyOptions& options, CopyStream& stream);

}  // namespace throngdb::inline commands_layer
