// Prints definitions as PostgreSQL's pg_get_* functions do.
#pragma once

#include <optional>
#include <string>

#include "base/arena.h"
#include "system/system.h"
#include "types/core/registry.h"

namespace throngdb::system {

std::string DefaultText(StatementContext& session, const Table& table, const Column& column,
                        bool pretty = false);
std::string DomainDefaultText(StatementContext& session, const UserType& domain,
                              bool pretty = false);
std::string CheckText(StatementContext& session, const Constraint& check, bool pretty = false);
std::string IndexDefinition(StatementContext& session, const Index& index, bool pretty = false);
std::string ViewDefinition(StatementContext& session, const Table& view, bool pretty = false);

std::string TriggerConditionText(StatementContext& session, const Trigger& trigger,
                                 bool pretty = false);

std::string ColumnList(const Table& table, std::span<const int> positions);
std::string KeyText(StatementContext& session, const Table& table, const KeyColumn& key,
                    bool pretty);
// Its collation, operator class and order, where they are not the usual ones.
std::string KeyOptions(StatementContext& session, const Table& table, const KeyColumn& key);

// Whether INSERT, UPDATE and DELETE may name it.
// Whether rows can be inserted, or both updated and deleted, without a trigger.
bool IsInsertable(StatementContext& session, const Table& table);
bool IsUpdatable(StatementContext& session, const Table& table, std::optional<int> column = {},
                 bool with_triggers = false);

// What a pg_node_tree holds here: where the expression is in the catalog, for pg_get_expr, and then
// its stored text. Null if there is no expression.
enum class TreeKind : char {
  kColumnDefault = 'd',
  kDomainDefault = 't',
  kCheck = 'c',
  kIndexKeys = 'k',
  kIndexPredicate = 'p',
  kView = 'v',
  kPartitionKeys = 'K',
  kPartitionBound = 'b',
  kTriggerCondition = 'w',
  kRoutineBody = 'f',
  kParameterDefaults = 'a',
};
Value NodeTree(TreeKind kind, Oid object, Arena& arena, int position = 0);
// Null if there is no SQL.
Value NodeTree(TreeKind kind, Oid object, const StoredSql& sql, Arena& arena, int position = 0);

void RegisterDefinitionFunctions(Registry& registry);

void RegisterTriggerFunctions(Registry& registry);
void RegisterPartitionFunctions(Registry& registry);
void RegisterExtensionFunctions(Registry& registry);

}  // namespace throngdb::system
