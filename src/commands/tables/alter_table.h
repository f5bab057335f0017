#pragma once

#include "parser/ast_ddl.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

// Also ALTER INDEX, VIEW and SEQUENCE, and ALTER TYPE on attributes.
void AlterTable(ExecutionContext& session, const ast::AlterTable& statement);

}  // namespace throngdb::ddl
