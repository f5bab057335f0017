#include "executor/stored_table.h"

#include <algorithm>

#include "catalog/catalog_session.h"
#include "catalog/partitions.h"
#include "executor/row_evaluator.h"

namespace throngdb::inline executor_layer {

bool HaveSameLayout(const Table& named, const Table& table) {
  return std::ranges::equal(
      named.columns, table.columns, [](const Column& one, const Column& other) {
        return !one.dropped && one.type == other.type && one.name == other.name;
      });
}

StoredTable::StoredTable(const Table& named, const Table& table, Arena& arena)
    : table_(&table), ref_(TableRefOf(table, arena)) {
  if (named.oid == table.oid || HaveSameLayout(named, table)) return;
  const std::span<int> positions = arena.NewArray<int>(named.columns.size());
  std::ranges::copy(MatchColumns(named, table), positions.begin());
  positions_ = positions;
  for (size_t i = 0; i < positions.size(); ++i) {
    // A function that ALTER TABLE calls may find it half done.
    if (positions[i] >= 0 && table.columns[positions[i]].type != named.columns[i].type)
      throw Error(sqlstate::kObjectInUse,
                  "cannot use table \"{}\" while its columns are being altered", named.name);
  }
}

void StoredTable::ToNamed(std::span<const Value> own, std::span<Value> named) const {
  for (int i = 0; i < std::ssize(named); ++i) {
    if (PositionOf(i) >= 0) named[i] = own[PositionOf(i)];
  }
}

void StoredTable::FromNamed(std::span<const Value> named, std::span<Value> own) const {
  for (int i = 0; i < std::ssize(named); ++i) {
    if (PositionOf(i) >= 0) own[PositionOf(i)] = named[i];
  }
}

const Table& NewestTable(const PlanFrame& frame, Oid table) {
  const CatalogView& catalog = frame.session.catalog();
  return catalog.version() == frame.plan.catalog.version() ? frame.plan.TableOf(table)
                                                           : catalog.Get<Table>(table);
}

const Table& OpenPartition(const PlanFrame& frame, Oid partition, TableLockMode mode) {
  CatalogSession& catalog = frame.session.catalog_session();
  catalog.LockRelation(partition, mode);
  catalog.Refresh();
  return NewestTable(frame, partition);
}

}  // namespace throngdb::inline executor_layer
