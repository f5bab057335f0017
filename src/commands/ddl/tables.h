// Creates tables and views.
#pragma once

#include <cstdint>
#include <optional>

#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

void CreateTable(ExecutionContext& session, const ast::CreateTable& statement);

// The number of rows, or no value if the query was not run.
std::optional<uint64_t> CreateTableAs(ExecutionContext& session,
                                      const ast::CreateTableAs& statement);

void CreateView(ExecutionContext& session, const ast::CreateView& statement);

// Makes the view's check option follow its storage parameters.
void ApplyViewOptions(Table& view);

// A relation with its name, schema, owner and persistence.
Table DraftRelation(ExecutionContext& session, const ast::QualifiedName& name,
                    ast::Persistence persistence);

}  // namespace throngdb::ddl
