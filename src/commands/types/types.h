// Defines enums, domains and composite types.
#pragma once

#include <vector>

#include "binder/definitions.h"
#include "catalog/user_type.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

void CreateEnum(CommandContext& session, const ast::CreateEnum& statement);
void AlterEnum(CommandContext& session, const ast::AlterEnum& statement);
void CreateComposite(CommandContext& session, const ast::CreateComposite& statement);
void CreateDomain(CommandContext& session, const ast::CreateDomain& statement);
void AlterDomain(CommandContext& session, const ast::AlterDomain& statement);

// Adds a type whose name has been claimed, then its array type.
const UserType& AddType(CommandContext& session, UserType type);

// Adds a table or a view whose name has been claimed, and the type of its rows.
const Table& AddRelationWithRowType(CommandContext& session, Table relation);

// The scope of a domain's default or check.
ExpressionScope DomainScope(const UserType& domain, ExpressionUse use);

// Throws 42704 if there is none.
const Constraint& ConstraintOf(const UserType& domain, std::string_view name);

// Throws 42710 if the domain has a constraint of this name.
void RequireFreeConstraintName(const UserType& domain, std::string_view name);

// Locks the type for ALTER TYPE or ALTER DOMAIN. It must not be an array's or a table's.
const UserType& OpenAlteredType(CommandContext& session, const ast::ObjectName& name);

}  // namespace throngdb::ddl
