#include "commands/types/type_uses.h"

#include <algorithm>
#include <set>
#include <utility>

#include "catalog/catalog_session.h"
#include "catalog/user_type.h"
#include "commands/command_context.h"
#include "commands/objects/lookup.h"

namespace throngdb::ddl {
namespace {

// The type, and every type whose values hold it.
std::set<Oid> TypesHolding(const CatalogView& catalog, Oid type) {
  std::set<Oid> found = {type};
  for (std::vector<Oid> pending = {type}; !pending.empty();) {
    const Oid inner = pending.back();
    pending.pop_back();
    for (const Object* dependent : catalog.Dependents(inner)) {
      Oid outer = 0;
      if (const auto* other = dependent->As<UserType>()) {
        if (other->element == inner || other->base == inner) outer = other->oid;
      } else if (const auto* table = dependent->As<Table>()) {
        if (std::ranges::count(table->columns, inner, &Column::type) > 0) outer = table->row_type;
      }
      if (outer != 0 && found.insert(outer).second) pending.push_back(outer);
    }
  }
  return found;
}

// Whoever makes an object of a type holds a weak lock on it. So this waits for uses that it cannot
// see yet, and keeps new ones out.
std::set<Oid> LockTypesHolding(CommandContext& session, Oid type) {
  for (std::set<Oid> locked;;) {
    std::set<Oid> holders = TypesHolding(session.catalog(), type);
    if (std::ranges::includes(locked, holders)) return holders;
    for (const Oid holder : holders)
      session.catalog_session().LockObject(holder, TableLockMode::kAccessExclusive);
    locked = std::move(holders);
  }
}

}  // namespace

void LockRowType(CommandContext& session, const Table& relation) {
  LockTypesHolding(session, relation.row_type);
}

std::vector<ObjectRef> StoredUsesOf(CommandContext& session, Oid type) {
  std::vector<ObjectRef> uses;
  for (const Oid holder : LockTypesHolding(session, type)) {
    for (const Object* dependent : session.catalog().Dependents(holder)) {
      const auto* table = dependent->As<Table>();
      if (table == nullptr || !table->is_stored()) continue;
      for (size_t i = 0; i < table->columns.size(); ++i) {
        if (table->columns[i].type == holder) uses.push_back(ColumnRef(table->oid, i));
      }
    }
  }
  return uses;
}

std::vector<Oid> IndexesWithKeysOf(CommandContext& session, const Table& relation) {
  const std::set<Oid> holders = LockTypesHolding(session, relation.row_type);
  const CatalogView& catalog = session.catalog();
  std::set<Oid> found;
  const auto consider = [&](const Object* object) {
    const auto* index = object->As<Index>();
    const auto is_holder = [&](const KeyColumn& key) { return holders.contains(key.type); };
    if (index != nullptr && std::ranges::any_of(index->keys, is_holder)) found.insert(index->oid);
  };
  for (const Oid holder : holders) {
    const auto* type = catalog.Find<UserType>(holder);
    // Such a key is a whole row, a cast or the result of a call.
    if (const auto* table = type != nullptr ? catalog.Find<Table>(type->relation) : nullptr) {
      for (const auto& index : table->indexes) consider(index.get());
    }
    for (const Object* dependent : catalog.Dependents(holder)) {
      consider(dependent);
      if (dependent->kind == ObjectKind::kRoutine)
        std::ranges::for_each(catalog.Dependents(dependent->oid), consider);
    }
  }
  return {found.begin(), found.end()};
}

void RequireNotInItself(CommandContext& session, const Table& relation, Oid type) {
  if (!TypesHolding(session.catalog(), relation.row_type).contains(type)) return;
  throw Error(sqlstate::kInvalidTableDefinition,
              "composite type {} cannot be made a member of itself",
              TypeName(session, relation.row_type));
}

}  // namespace throngdb::ddl
