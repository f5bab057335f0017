// Adds and validates the constraints of tables. The caller has locked the table.
#pragma once

#include <span>
#include <string_view>

#include "binder/definitions.h"
#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// Adds them in PostgreSQL's order, which decides their names: checks, keys, foreign keys, NOT NULL.
// In a new table, a key that repeats another is left out, and NOT VALID means nothing.
void AddConstraints(CommandContext& session, Oid table,
                    std::span<const ast::Constraint* const> constraints, bool table_is_new);

// Adds a primary key or unique constraint along with its index. Its name may be empty.
// Returns the index's oid.
Oid AddKeyConstraint(CommandContext& session, Index index, bool initially_deferred);

ExpressionScope CheckScope(const CatalogView& catalog, const Constraint& constraint);

// Checks the existing rows against a check constraint or a foreign key.
void VerifyConstraint(CommandContext& session, const Constraint& constraint);

// Throws 42804 unless the two sides' columns can be compared.
void CheckForeignKeyTypes(CommandContext& session, const Constraint& foreign_key);

// Throws 42704 if there is none.
const Constraint& ConstraintOf(const Table& table, std::string_view name);

// Throws 42710 if the table has a constraint of this name.
void RequireFreeConstraintName(const Table& table, std::string_view name);

}  // namespace throngdb::ddl
