#include "commands/partitions/partitions.h"

#include <algorithm>

#include "binder/definitions.h"
#include "catalog/catalog_session.h"
#include "catalog/partitions.h"
#include "commands/objects/lookup.h"
#include "commands/partitions/partition_bounds.h"
#include "commands/partitions/partition_references.h"
#include "commands/partitions/propagation.h"
#include "commands/tables/constraints.h"
#include "commands/tables/copies.h"
#include "commands/tables/table_data.h"
#include "compiler/expressions.h"
#include "executor/row_evaluator.h"
#include "table/transaction.h"
#include "transaction/locks/locker.h"

namespace throngdb::ddl {
namespace {

void RequirePartitioned(const Table& table) {
  if (!table.is_partitioned())
    throw Error(sqlstate::kInvalidObjectDefinition, "table \"{}\" is not partitioned", table.name);
}

void RequireSameColumns(const Table& parent, const Table& table) {
  for (const Column& column : table.columns) {
    if (column.dropped || parent.FindColumn(column.name) >= 0) continue;
    throw Error(sqlstate::kDatatypeMismatch,
                R"(table "{}" contains column "{}" not found in parent "{}")", table.name,
                column.name, parent.name)
        .Detail("The new partition may contain only the columns present in parent.");
  }
  for (const Column& wanted : parent.columns) {
    if (wanted.dropped) continue;
    const int position = table.FindColumn(wanted.name);
    if (position < 0)
      throw Error(sqlstate::kDatatypeMismatch, "child table is missing column \"{}\"", wanted.name);
    const Column& column = table.columns[position];
    if (column.type != wanted.type || column.typmod != wanted.typmod) {
      throw Error(sqlstate::kDatatypeMismatch,
                  R"(child table "{}" has different type for column "{}")", table.name,
                  column.name);
    }
    if (column.collation != wanted.collation)
      throw Error(sqlstate::kCollationMismatch,
                  R"(child table "{}" has different collation for column "{}")", table.name,
                  column.name);
    if (wanted.not_null && !column.not_null)
      throw Error(sqlstate::kDatatypeMismatch,
                  "column \"{}\" in child table must be marked NOT NULL", column.name);
    if (column.generated != wanted.generated || column.is_virtual != wanted.is_virtual) {
      throw Error(sqlstate::kDatatypeMismatch,
                  "column \"{}\" in child table must be generated just as in its parent",
                  column.name);
    }
  }
}

// Whether the levels above `top` send each row of `table` to it.
bool HoldsOnlyOwnRows(CommandContext& session, const Table& top, const Table& table) {
  bool fits = true;
  for (const Table* level = &top; level->parent != 0 && fits;) {
    const Oid child = level->oid;
    level = &session.catalog().Get<Table>(level->parent);
    const PartitionMap map(session.catalog(), *level);
    Index parts;
    parts.table = level->oid;
    parts.keys = level->partition_key;
    RowEvaluator evaluator(session, PlanIndexKeys(session, table, parts));
    std::vector<Value> key(parts.keys.size());
    ScanRows(session, table, {}, [&](RowId, std::span<const Value> row) {
      evaluator.SetRow(row);
      for (size_t i = 0; i < key.size(); ++i) key[i] = evaluator.Evaluate(i);
      fits = fits && map.Route(key) == child;
    });
  }
  return fits;
}

void VerifyBounds(CommandContext& session, Oid partition, std::string_view message) {
  const auto& top = session.catalog().Get<Table>(partition);
  for (const Table* table : FamilyOf(session.catalog(), top)) {
    if (!HasRows(session, *table) || HoldsOnlyOwnRows(session, top, *table)) continue;
    throw Error(sqlstate::kCheckViolation, fmt::runtime(message), table->name)
        .OnTable(session.catalog().SchemaName(*table), table->name);
  }
}

}  // namespace

void VerifyPartitions(CommandContext& session, Oid partitioned) {
  const CatalogView catalog = session.catalog();
  for (const Oid partition : PartitionsOf(catalog, catalog.Get<Table>(partitioned)).all())
    VerifyBounds(session, partition,
                 "partition constraint of relation \"{}\" is violated by some row");
}

const Table& OpenPartitioned(CommandContext& session, const ast::QualifiedName& name) {
  const Table& parent = OpenTable(session, name, TableLockMode::kShareUpdateExclusive);
  if (!parent.is_partitioned())
    throw Error(sqlstate::kInvalidObjectDefinition, "\"{}\" is not partitioned", parent.name);
  return parent;
}

void TakeColumnsOfParent(const Table& parent, Table& draft) {
  for (const Column& source : parent.columns) {
    if (!source.dropped) draft.columns.push_back(InheritedColumn(source));
  }
}

Column InheritedColumn(const Column& source) {
  return {.name = source.name,
          .type = source.type,
          .typmod = source.typmod,
          .collation = source.collation,
          .width = source.width,
          .dimensions = source.dimensions,
          .not_null = source.not_null,
          .generated = source.generated,
          .is_virtual = source.is_virtual,
          .storage = source.storage};
}

void TakeDefaultsOfParent(CommandContext& session, const Table& parent, Table& draft) {
  for (const Column& source : parent.columns) CopyDefault(session, parent, source, draft);
}

void MakePartition(CommandContext& session, Oid parent, Oid table, const ast::PartitionBound& bound,
                   bool is_new) {
  CatalogSession& catalog = session.catalog_session();
  const auto& above = catalog.view().Get<Table>(parent);
  const auto& own = catalog.view().Get<Table>(table);
  if (catalog.view().IsTemporary(above) != catalog.view().IsTemporary(own)) {
    const bool is_temporary = catalog.view().IsTemporary(own);
    throw Error(sqlstate::kWrongObjectType,
                "cannot {} a {} relation as partition of {} relation \"{}\"",
                is_new ? "create" : "attach", is_temporary ? "temporary" : "permanent",
                is_temporary ? "permanent" : "temporary", above.name);
  }
  // PartitionsOf would keep a map for each partition that the transaction adds.
  const PartitionMap siblings(catalog.view(), above);
  // The default's bounds shrink, so nobody may be writing to it.
  const Oid fallback = siblings.default_partition();
  if (fallback != 0) LockFamily(session, fallback, TableLockMode::kAccessExclusive);
  const PartitionBound evaluated = MakeBound(session, above, siblings, own.name, bound);
  catalog.Alter<Table>(table, [&](Table& edited) {
    edited.parent = parent;
    edited.bound = evaluated;
  });
  InheritAll(session, table, is_new);
  if (!is_new)
    VerifyBounds(session, table, "partition constraint of relation \"{}\" is violated by some row");
  if (fallback != 0)
    VerifyBounds(
        session, fallback,
        "updated partition constraint for default partition \"{}\" would be violated by some row");
}

void AttachPartition(CommandContext& session, const Table& parent, const ast::AlterAction& action) {
  RequirePartitioned(parent);
  ShutOutWritersOfParents(session, parent);
  const Table& table = OpenTable(session, action.partition, TableLockMode::kAccessExclusive);
  if (table.parent != 0)
    throw Error(sqlstate::kWrongObjectType, "\"{}\" is already a partition", table.name);
  if (std::ranges::count(LockFamily(session, table.oid, TableLockMode::kAccessExclusive),
                         parent.oid) > 0) {
    throw Error(sqlstate::kDuplicateTable, "circular inheritance not allowed");
  }
  session.RequireNoDeferredChecks(table, "ALTER TABLE");
  RequireSameColumns(parent, table);
  for (const auto& trigger : table.triggers) {
    if (trigger->per_row && trigger->has_transition_tables())
      throw Error(sqlstate::kFeatureNotSupported,
                  R"(trigger "{}" prevents table "{}" from becoming a partition)", trigger->name,
                  table.name);
  }
  MakePartition(session, parent.oid, table.oid, *action.bound, /*is_new=*/false);
}

void DetachPartition(CommandContext& session, const Table& parent, const ast::AlterAction& action) {
  RequirePartitioned(parent);
  if (action.concurrently) {
    // Waiting without a place in the queue holds nobody up. The lock then comes at once, or nearly.
    RequireOwnTransaction(session, "ALTER TABLE ... DETACH CONCURRENTLY");
    session.transaction().locker().WaitForHolders(
        {LockKind::kRelation, session.catalog().database(), parent.oid},
        TableLockMode::kAccessExclusive);
  }
  const auto open = [&](TableLockMode mode) -> const Table& {
    const Table& found = OpenTable(session, action.partition, mode, kNeedsNothing);
    if (found.parent == parent.oid) return found;
    throw Error(sqlstate::kUndefinedTable, R"(relation "{}" is not a partition of relation "{}")",
                found.name, parent.name);
  };
  open(TableLockMode::kAccessShare);  // The parent's owner may lock no other table.
  ShutOutWritersOfParents(session, parent);
  RequireNoPendingSearches(session, parent);
  const Table& table = open(TableLockMode::kAccessExclusive);
  LockFamily(session, table.oid, TableLockMode::kAccessExclusive);
  session.RequireNoDeferredChecks(table, "ALTER TABLE");
  Disinherit(session, table.oid);
  session.catalog_session().Alter<Table>(table.oid, [](Table& edited) {
    edited.parent = 0;
    edited.bound = {};
  });
  RequireUnreferenced(session, session.catalog().Get<Table>(parent.oid), table);
}

std::vector<std::shared_ptr<const Constraint>> ForeignKeysTo(const CatalogView& catalog,
                                                             const Table& table) {
  std::vector<std::shared_ptr<const Constraint>> keys;
  for (const Table* level = &table; level != nullptr; level = catalog.Find<Table>(level->parent))
    keys.insert(keys.end(), level->referenced_by.begin(), level->referenced_by.end());
  return keys;
}

}  // namespace throngdb::ddl
