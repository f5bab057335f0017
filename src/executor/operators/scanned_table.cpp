#include "executor/operators/scanned_table.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include "catalog/catalog_session.h"
#include "executor/stored_table.h"
#include "planner/pruning.h"
#include "table/cursor.h"

namespace throngdb::inline executor_layer {

struct ScannedPartitions {
  struct Entry {
    uint64_t catalog_version = 0;  // Only a session that has this version may use the entry.
    ScannedTable partition;
  };
  boost::unordered_flat_map<std::pair<int, Oid>, Entry> by_scan_and_oid;
};

namespace {

ServingIndex FindServingIndex(const Plan& plan, const ScanNode& scan, const Table& table,
                              const IndexProbe& probe) {
  const Index* index =
      &table == scan.row.table ? probe.index.index : FindIndexFor(plan, probe, table);
  return index != nullptr ? ServingIndex(*index) : ServingIndex();
}

}  // namespace

ScannedTable::ScannedTable(const Plan& plan, const ScanNode& scan, const Table& definition)
    : table(&definition),
      oid(definition.oid),
      file(definition.file),
      is_stored_like_named(oid != scan.row.table->oid && !definition.has_missing_values &&
                           HaveSameLayout(*scan.row.table, definition)) {
  if (!scan.probes.empty()) first_index = FindServingIndex(plan, scan, definition, scan.probes[0]);
}

ServingIndex ScannedTable::IndexFor(const Plan& plan, const ScanNode& scan, size_t probe) const {
  if (probe == 0) return first_index;
  return FindServingIndex(plan, scan, *table, scan.probes[probe]);
}

ScannedTable OpenForScan(const PlanFrame& frame, const ScanNode& scan, Oid partition) {
  std::shared_ptr<void>& kept = frame.plan.scanned_partitions;
  if (kept == nullptr) kept = std::make_shared<ScannedPartitions>();
  auto* known = static_cast<ScannedPartitions*>(kept.get());
  const std::pair key(scan.id, partition);
  // Its files load while the lock is taken. That may wait, and so the entry is looked up twice.
  const ScannedTable& likely = known->by_scan_and_oid[key].partition;
  PrefetchFile(frame.transaction, likely.first_index.file);
  PrefetchFile(frame.transaction, likely.file);
  CatalogSession& session = frame.session.catalog_session();
  session.LockRelation(partition, TableLockMode::kAccessShare);
  const CatalogView& catalog = session.Refresh();
  ScannedPartitions::Entry& entry = known->by_scan_and_oid[key];
  if (entry.partition.table == nullptr || entry.catalog_version != catalog.version())
    entry = {catalog.version(), ScannedTable(frame.plan, scan, catalog.Get<Table>(partition))};
  return entry.partition;
}

}  // namespace throngdb::inline executor_layer
