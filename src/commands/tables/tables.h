// Creates tables and views.
#pragma once

#include <cstdint>
#include <optional>

#include "catalog/table.h"
#include "compiler/compiler.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

void CreateTable(CommandContext& session, const ast::CreateTable& statement);

// The number of rows, or no value if the query was not run.
std::optional<uint64_t> CreateTableAs(CommandContext& session, const ast::CreateTableAs& statement,
                                      const PlanOptions& options);

// A table without columns or a file, or no value if IF NOT EXISTS skips it.
std::optional<Table> DraftTable(CommandContext& session, const ast::NewTable& clauses);
const Table& AddTable(CommandContext& session, Table table);
// Runs a query whose columns are the table's, and returns the number of rows.
uint64_t InsertResults(CommandContext& session, const Table& table, const Plan& query,
                       std::span<const Value> parameters = {});

void CreateView(CommandContext& session, const ast::CreateView& statement);

// Makes the view's check option follow its storage parameters.
void ApplyViewOptions(Table& view);

// A relation with its name, schema, owner and persistence.
Table DraftRelation(CommandContext& session, const ast::QualifiedName& name,
                    ast::Persistence persistence);

}  // namespace throngdb::ddl
