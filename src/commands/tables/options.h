// Storage parameters. They are checked, stored and shown; most are tuning hints with no effect
// here.
#pragma once

#include <cstdint>
#include <string_view>

#include "catalog/table.h"
#include "parser/ast_node.h"

namespace throngdb::ddl {

enum class OptionsOf : uint8_t { kTable, kPartitionedTable, kView, kColumn, kTablespace };

// Throws 22023 for an unknown parameter or a bad value.
void SetOptions(Options& options, OptionsOf owner, ast::List<ast::Option> changes);
void SetIndexOptions(Index& index, ast::List<ast::Option> changes);
void ResetOptions(Options& options, ast::List<ast::Option> names);

// The value of an option that must be a 32-bit integer.
int32_t IntegerOption(const ast::Option& option);

}  // namespace throngdb::ddl
