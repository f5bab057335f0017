// Defines functions and procedures.
#pragma once

#include "commands/command_context.h"
#include "parser/ast_routine.h"

namespace throngdb::ddl {

Routine DraftRoutine(CommandContext& session, const ast::QualifiedName& name);
void AddParameters(CommandContext& session, Routine& routine,
                   ast::List<ast::RoutineParameter> parameters);
const Routine& AddOrReplace(CommandContext& session, Routine routine, bool or_replace);
void RequireNoAggregate(const Object& routine, std::string_view hint = {});

void CreateRoutine(CommandContext& session, const ast::CreateRoutine& statement);
void AlterRoutine(CommandContext& session, const ast::AlterRoutine& statement);

// By its name, and its parameters if they are listed. It takes no lock. Null if there is none.
const Routine* LookForRoutine(CommandContext& session, ast::ObjectType type,
                              const ast::QualifiedName& name);
Error MissingRoutine(CommandContext& session, ast::ObjectType type, const ast::QualifiedName& name);

// Waits for whoever else defines a routine of this name and these input types, and returns the one
// that exists, if any.
const Routine* ClaimSignature(CommandContext& session, Oid schema, std::string_view name,
                              std::span<const Oid> types);

// "(integer,text)".
std::string TypeList(StatementContext& session, std::span<const Oid> types,
                     std::string_view comma = ",");

}  // namespace throngdb::ddl
