// Finds and locks the objects that a statement names.
#pragma once

#include <fmt/core.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog_view.h"
#include "commands/command_context.h"
#include "parser/ast_ddl.h"
#include "transaction/locks/modes.h"

namespace throngdb::ddl {

void Notice(CommandContext& session, std::string message, std::string detail = {});
void Notice(CommandContext& session, NoticeLevel level, const Error& error);

// Throws `error`, or with IF EXISTS or IF NOT EXISTS, tells the client that it was skipped.
void SkipOrThrow(CommandContext& session, bool skip, Error error);

// Throws 25001 inside a transaction block.
void RequireOwnTransaction(CommandContext& session, std::string_view command);

// As it was written, without quotes.
std::string Written(const ast::QualifiedName& name);

using throngdb::KindName;
std::string_view KindName(ast::ObjectType type);

// Whether it is the table, index, view or sequence that `type` asks for.
bool IsOfType(const Object& relation, ast::ObjectType type);
void RequireType(const Object& relation, ast::ObjectType type);
// Whether it is a table, partitioned or not, or a materialized view.
bool HoldsRows(const Object& relation);
// Throws 42501 for what the server defines itself.
void RequireUserObject(const Object& object);

// What a look-up requires of the current role: one of these, or any privilege of a mask. It is
// tested before the lock is asked for, so that nobody can queue for what is not theirs.
inline constexpr uint32_t kNeedsNothing = 0;
inline constexpr uint32_t kNeedsMaintainer = 1U << 29;  // MAINTAIN on it, or on its table.
inline constexpr uint32_t kNeedsOwner = 1U << 30;
inline constexpr uint32_t kNeedsOwnerOfItOrSchema = 1U << 31;

// These lock an object, and return the newest definition of what has the name once they hold the
// lock. Find returns null if there is none. A relation is a Table or an Index.
const Object* FindRelation(CommandContext& session, const ast::QualifiedName& name,
                           TableLockMode mode, uint32_t need = kNeedsOwner);
const Object& OpenRelation(CommandContext& session, const ast::QualifiedName& name,
                           TableLockMode mode, uint32_t need = kNeedsOwner);
// A stored table.
const Table& OpenTable(CommandContext& session, const ast::QualifiedName& name, TableLockMode mode,
                       uint32_t need = kNeedsOwner);
// For ALTER: skips with a notice if `if_exists`, and checks that the statement suits the relation.
const Object* OpenAlteredRelation(CommandContext& session, const ast::QualifiedName& name,
                                  ast::ObjectType altered, bool if_exists, TableLockMode mode);
// Any object but a member. For a type that is not a relation's, it checks only kDomain.
const Object* FindObject(CommandContext& session, ast::ObjectType type,
                         const ast::QualifiedName& name, TableLockMode mode,
                         uint32_t need = kNeedsOwner);
const Object& OpenObject(CommandContext& session, ast::ObjectType type,
                         const ast::QualifiedName& name, TableLockMode mode,
                         uint32_t need = kNeedsOwner);
// Statements lock a table before its partitions, so whoever shuts them out of a partition must lock
// its ancestors first.
void LockAncestors(CommandContext& session, const Object& object);

Error MissingRelation(CommandContext& session, const ast::QualifiedName& name);
// The error for when FindObject finds nothing.
Error Missing(CommandContext& session, ast::ObjectType type, const ast::QualifiedName& name);

const Role& OpenRole(CommandContext& session, const ast::RoleName& name,
                     TableLockMode mode = TableLockMode::kAccessShare);

// Throws 42501 unless the current role may alter or drop this one.
void RequirePowerOver(CommandContext& session, const Role& role);
// Throws 42501 unless the current role may act as this one.
void RequireMembership(CommandContext& session, const Role& role);
// The same, but having its privileges is enough.
void RequirePowersOf(CommandContext& session, const Role& role);
void RequireOnDatabase(CommandContext& session, uint32_t privileges);

// The position of a column. Throws 42703, or 0A000 for a system column, naming `verb`.
int ColumnOf(const Table& table, std::string_view name, std::string_view verb = "alter");
bool IsSystemColumn(std::string_view name);

// The schema that a new object goes to.
Oid CreationSchema(CommandContext& session, const ast::QualifiedName& name, bool temporary = false);

// "table s.t", "column a of table t" or "default value for column a of table t".
std::string Describe(StatementContext& session, ObjectRef object, bool is_default = false);
// Quoted, and qualified unless the search path finds it.
std::string DisplayName(StatementContext& session, const Object& object);
std::string FullName(const CatalogView& catalog, const Object& object);
std::string TypeName(StatementContext& session, Oid type, int32_t typmod = -1);

}  // namespace throngdb::ddl
