#include "commands/tables/row_shape.h"

#include <map>
#include <utility>
#include <vector>

#include "base/override.h"
#include "commands/indexes/index_build.h"
#include "commands/objects/lookup.h"
#include "commands/tables/table_data.h"
#include "commands/types/type_uses.h"
#include "commands/types/types.h"
#include "parser/parser.h"
#include "types/strings/quoting.h"

namespace throngdb::ddl {
namespace {

// Records compare by the fields that they hold, so old ones would differ from equal new ones. Their
// text form already has the new shape, at any depth.
void ReshapeValues(CommandContext& session, const Table& table, const std::vector<int>& columns) {
  // The default settings print every value so that it reads back the same.
  const Override exact(session.context().settings, FormatSettings());
  std::vector<Recomputed> recomputed;
  for (const int position : columns) {
    const Column& column = table.columns[position];
    const auto* type = session.catalog().Find<UserType>(column.type);
    if (type == nullptr) continue;  // It changed while we waited for the lock.
    const std::string text = fmt::format("{}::text::{}", QuoteIdentifier(column.name),
                                         FullName(session.catalog(), *type));
    Arena arena;
    const ast::Expr& recast = ParseExpression(text, arena);
    recomputed.push_back(
        {position, PlanExpression(session, recast, {ExpressionUse::kAlterUsing, &table})});
  }
  RewriteTable(session, table, std::move(recomputed));
}

}  // namespace

void FollowRowShape(CommandContext& session, Oid relation) {
  const auto* reshaped = session.catalog().Find<Table>(relation);
  if (reshaped == nullptr) return;
  const std::vector<Oid> indexes = IndexesWithKeysOf(session, *reshaped);
  std::map<Oid, std::vector<int>> users;
  for (const ObjectRef& use : StoredUsesOf(session, reshaped->row_type)) {
    users[use.oid].push_back(use.attnum - 1);
  }
  for (const auto& [oid, columns] : users) {
    const Object* user = session.catalog_session().LockObject(oid, TableLockMode::kAccessExclusive);
    if (user == nullptr) continue;
    session.RequireNoDeferredChecks(*user->As<Table>(), "ALTER TABLE");
    ReshapeValues(session, *user->As<Table>(), columns);
  }
  for (const Oid oid : indexes) {
    const auto* index = session.catalog().Find<Index>(oid);
    if (index == nullptr || users.contains(index->table)) continue;
    session.catalog_session().LockObject(index->table, TableLockMode::kAccessExclusive);
    index = session.catalog().Find<Index>(oid);
    if (index != nullptr && index->valid && index->file != FileId::kNone)
      RebuildIndex(session, oid);
  }
}

}  // namespace throngdb::ddl
