#pragma once

#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// Also ALTER INDEX, VIEW and SEQUENCE, and ALTER TYPE on attributes.
void AlterTable(CommandContext& session, const ast::AlterTable& statement);

}  // namespace throngdb::ddl
