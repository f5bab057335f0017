#include "commands/partitions/propagation.h"

#include <algorithm>
#include <deque>

#include "catalog/catalog.h"
#include "catalog/catalog_session.h"
#include "catalog/partitions.h"
#include "catalog/stored_tree.h"
#include "commands/objects/drop.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/routines/triggers.h"
#include "commands/tables/constraints.h"
#include "commands/tables/copies.h"
#include "commands/tables/not_null.h"
#include "commands/tables/table_data.h"

namespace throngdb::ddl {
namespace {

// A table's parts, or those that it has gained.
struct Parts {
  std::vector<std::shared_ptr<const Index>> indexes;
  std::vector<std::shared_ptr<const Constraint>> constraints;
  std::vector<std::shared_ptr<const Trigger>> triggers;
};

template <typename T>
std::vector<std::shared_ptr<const T>> Gained(std::vector<std::shared_ptr<const T>> now,
                                             const std::vector<std::shared_ptr<const T>>& before) {
  std::erase_if(
      now, [&](const auto& part) { return std::ranges::count(before, part->oid, &T::oid) > 0; });
  return now;
}

bool CanServeAs(const Table& table, const Index& index, const Table& parent, const Index& wanted) {
  return HaveSameEntries(table, index, parent, wanted) && index.unique == wanted.unique &&
         index.nulls_not_distinct == wanted.nulls_not_distinct &&
         index.deferrable == wanted.deferrable &&
         index.included == MovedColumns(parent, table, wanted.included) &&
         (wanted.constraint == 0 || (index.constraint != 0 && index.primary == wanted.primary));
}

void LinkIndex(CommandContext& session, Oid index, const Index& parent) {
  CatalogSession& catalog = session.catalog_session();
  const Oid constraint =
      catalog.Alter<Index>(index, [&](Index& edited) { edited.parent = parent.oid; }).constraint;
  if (parent.constraint != 0)
    catalog.Alter<Constraint>(constraint,
                              [&](Constraint& edited) { edited.parent = parent.constraint; });
}

// A partitioned index is valid once every partition has a valid part of it.
void ValidateIfWhole(CommandContext& session, Oid oid) {
  const CatalogView& catalog = session.catalog();
  const auto* index = catalog.Find<Index>(oid);
  if (index == nullptr || index->valid) return;
  const auto parts = std::ranges::count_if(catalog.Dependents(oid), [](const Object* part) {
    return part->kind == ObjectKind::kIndex && part->As<Index>()->valid;
  });
  if (parts < std::ssize(PartitionsOf(catalog, catalog.Get<Table>(index->table)).all())) return;
  session.catalog_session().Alter<Index>(oid, [](Index& edited) { edited.valid = true; });
  ValidateIfWhole(session, index->parent);
}

class Heir {
 public:
  Heir(CommandContext& session, Oid partition)
      : session_(session),
        before_(session.catalog().Get<Table>(partition)),
        parent_(session.catalog().Get<Table>(before_.parent)) {}

  // A table that `is_attached` must bring its own check constraints.
  void Inherit(const Parts& parts, bool is_attached, TableLockMode mode) {
    CheckStack();
    for (const auto& index : parts.indexes) Inherit(*index, is_attached);
    for (const auto& constraint : parts.constraints) {
      if (constraint->type == ConstraintKind::kCheck) InheritCheck(*constraint, is_attached);
      if (constraint->type == ConstraintKind::kForeignKey) InheritForeignKey(*constraint);
      if (constraint->type == ConstraintKind::kNotNull)
        InheritNotNull(session_, table(), *constraint, is_attached);
    }
    for (const auto& trigger : parts.triggers) {
      if (trigger->per_row) Inherit(*trigger);
    }
    PassDown(session_, before_, mode);
  }

 private:
  const Table& table() const { return session_.catalog().Get<Table>(before_.oid); }

  void Link(const Constraint& own, const Constraint& source) {
    session_.catalog_session().Alter<Constraint>(
        own.oid, [&](Constraint& edited) { edited.parent = source.oid; });
  }

  void Inherit(const Index& source, bool is_attached) {
    const auto& own = table().indexes;
    const auto match = std::ranges::find_if(own, [&](const auto& index) {
      // One that was made ON ONLY a partitioned table may yet be completed.
      const bool is_usable = index->valid || (!is_attached && before_.is_partitioned());
      return index->parent == 0 && is_usable && CanServeAs(table(), *index, parent_, source);
    });
    LinkIndex(session_,
              match != own.end()
                  ? (*match)->oid
                  : AddCopyOfIndex(session_, CopyOfIndex(parent_, table(), source), source),
              source);
  }

  void InheritCheck(const Constraint& source, bool is_attached) {
    if (const Constraint* own = table().FindConstraint(source.name)) {
      if (source.enforced && !own->enforced) {
        throw Error(sqlstate::kInvalidObjectDefinition,
                    R"(constraint "{}" conflicts with NOT ENFORCED constraint on child table "{}")",
                    source.name, before_.name);
      }
      if (own->type == ConstraintKind::kCheck &&
          HaveSameMeaning(table(), own->check, parent_, source.check) &&
          (own->validated || !source.validated))
        return Link(*own, source);
      if (!is_attached) RequireFreeConstraintName(table(), source.name);
      throw Error(sqlstate::kDatatypeMismatch,
                  R"(child table "{}" has different definition for check constraint "{}")",
                  before_.name, source.name);
    }
    if (is_attached)
      throw Error(sqlstate::kDatatypeMismatch, "child table is missing constraint \"{}\"",
                  source.name);
    Constraint copy = CopyOfConstraint(parent_, table(), source);
    copy.parent = source.oid;
    const Constraint& added = session_.catalog_session().Create(std::move(copy));
    if (added.validated) VerifyConstraint(session_, added);
  }

  void InheritForeignKey(const Constraint& source) {
    Constraint copy = CopyOfConstraint(parent_, table(), source);
    const auto meaning = [](const Constraint& key) {
      return std::tie(key.type, key.parent, key.columns, key.referenced_table,
                      key.referenced_columns, key.on_update, key.on_delete, key.on_delete_columns,
                      key.match_full, key.deferrable, key.initially_deferred, key.enforced);
    };
    session_.catalog_session().LockObject(source.referenced_table,
                                          TableLockMode::kShareRowExclusive);
    for (const auto& own : table().constraints) {
      if (meaning(*own) == meaning(copy) && (own->validated || !copy.validated))
        return Link(*own, source);
    }
    if (table().FindConstraint(copy.name) != nullptr)
      copy.name = ChooseConstraintName(session_, copy.schema, before_.name, {}, "fkey");
    copy.parent = source.oid;
    const Constraint& added = session_.catalog_session().Create(std::move(copy));
    if (added.validated && HasRows(session_, table())) VerifyConstraint(session_, added);
  }

  void Inherit(const Trigger& source) {
    RequireFreeTriggerName(table(), source.name);
    Trigger copy = source;
    copy.oid = 0;
    copy.schema = before_.schema;
    copy.table = before_.oid;
    copy.parent = source.oid;
    copy.comment.clear();
    copy.columns = MovedColumns(parent_, before_, source.columns);
    copy.condition = MovedSql(parent_, before_, source.condition);
    if (copy.constraint_oid != 0)
      copy.constraint_oid = session_.catalog_session().catalog().AllocateOid();
    session_.catalog_session().Create(std::move(copy));
  }

  CommandContext& session_;
  const Table& before_;
  const Table& parent_;
};

}  // namespace

std::vector<Oid> LockFamily(CommandContext& session, Oid table, TableLockMode mode) {
  std::vector<Oid> family;
  for (std::deque<Oid> pending = {table}; !pending.empty(); pending.pop_front()) {
    YieldPoint();
    const Object* locked = session.catalog_session().LockObject(pending.front(), mode);
    if (locked == nullptr) continue;
    family.push_back(locked->oid);
    if (const auto* member = locked->As<Table>(); member != nullptr && member->is_partitioned()) {
      std::ranges::copy(PartitionsOf(session.catalog(), *member).all(),
                        std::back_inserter(pending));
    }
  }
  return family;
}

void PassDown(CommandContext& session, const Table& before, TableLockMode mode) {
  const auto& table = session.catalog().Get<Table>(before.oid);
  if (!table.is_partitioned()) return;
  const Parts gained{Gained(table.indexes, before.indexes),
                     Gained(table.constraints, before.constraints),
                     Gained(table.triggers, before.triggers)};
  if (gained.indexes.empty() && gained.constraints.empty() && gained.triggers.empty()) return;
  for (const Oid partition : PartitionsOf(session.catalog(), table).all()) {
    YieldPoint();
    session.catalog_session().LockObject(partition, mode);
    Heir(session, partition).Inherit(gained, /*is_attached=*/false, mode);
  }
  for (const auto& index : gained.indexes) ValidateIfWhole(session, index->oid);
}

void InheritAll(CommandContext& session, Oid partition, bool is_new) {
  const auto& parent = session.catalog().Get<Table>(session.catalog().Get<Table>(partition).parent);
  Heir(session, partition)
      .Inherit({parent.indexes, parent.constraints, parent.triggers}, !is_new,
               TableLockMode::kAccessExclusive);
}

void Disinherit(CommandContext& session, Oid partition) {
  CatalogSession& catalog = session.catalog_session();
  const auto& table = catalog.view().Get<Table>(partition);
  for (const auto& index : table.indexes) {
    if (index->parent != 0)
      catalog.Alter<Index>(index->oid, [](Index& edited) { edited.parent = 0; });
  }
  for (const auto& constraint : table.constraints) {
    if (constraint->parent == 0) continue;
    catalog.LockObject(constraint->referenced_table, TableLockMode::kShareRowExclusive);
    catalog.Alter<Constraint>(constraint->oid, [](Constraint& edited) { edited.parent = 0; });
  }
  for (const auto& trigger : table.triggers) {
    if (trigger->parent == 0) continue;
    catalog.Alter<Trigger>(trigger->oid, [](Trigger& edited) { edited.parent = 0; });
    DropObject(session, {trigger->oid}, DropBehavior::kRestrict);
  }
}

void AttachIndex(CommandContext& session, const Index& parent, const ast::QualifiedName& name) {
  if (parent.file != FileId::kNone)
    throw Error(sqlstate::kWrongObjectType,
                "ALTER action ATTACH PARTITION cannot be performed on relation \"{}\"",
                parent.name);
  const Object& relation = OpenRelation(session, name, TableLockMode::kShareUpdateExclusive);
  RequireType(relation, ast::ObjectType::kIndex);
  const Index& index = *relation.As<Index>();
  if (index.parent == parent.oid) return ValidateIfWhole(session, parent.oid);
  const auto& table = session.catalog().Get<Table>(index.table);
  const auto refuse_if = [&](bool wrong, SqlState state, std::string_view detail) {
    if (wrong)
      throw Error(state, R"(cannot attach index "{}" as a partition of index "{}")", index.name,
                  parent.name)
          .Detail(std::string(detail));
  };
  const SqlState state = sqlstate::kObjectNotInPrerequisiteState;
  refuse_if(index.parent != 0, state, "It is already attached to another index.");
  refuse_if(table.parent != parent.table, state,
            "It is not an index on a partition of that index's table.");
  refuse_if(std::ranges::count(table.indexes, parent.oid, &Index::parent) > 0, state,
            "Another index of the partition is already attached.");
  refuse_if(!CanServeAs(table, index, session.catalog().Get<Table>(parent.table), parent),
            sqlstate::kInvalidObjectDefinition, "The index definitions do not match.");
  LinkIndex(session, index.oid, parent);
  ValidateIfWhole(session, parent.oid);
}

}  // namespace throngdb::ddl
