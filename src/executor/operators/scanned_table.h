#pragma once

#include "executor/frame.h"

namespace throngdb::inline executor_layer {

// An index that serves a probe. Its keys are like those of the probe's own index.
struct ServingIndex {
  ServingIndex() = default;
  explicit ServingIndex(const Index& index)
      : usable_from(index.usable_from),
        file(index.file),
        is_always_unique(index.unique && !index.deferrable) {}

  Csn usable_from = Csn::kNone;
  FileId file = FileId::kNone;  // kNone if there is no such index.
  bool is_always_unique = false;
};

// All that a simple scan needs of a table or partition. The definitions of a thousand partitions
// do not fit in the processor's cache, and this saves a dozen reads from them.
struct ScannedTable {
  ScannedTable() = default;
  // `definition` is the table that the scan names, or one of its partitions.
  ScannedTable(const Plan& plan, const ScanNode& scan, const Table& definition);

  ServingIndex IndexFor(const Plan& plan, const ScanNode& scan, size_t probe) const;

  const Table* table = nullptr;
  Oid oid = 0;
  FileId file = FileId::kNone;  // kNone if it is partitioned.
  ServingIndex first_index;
  bool is_stored_like_named = false;  // The named table's definition will do to decode its rows.
};

// Locks a partition for reading, and gives its newest description.
ScannedTable OpenForScan(const PlanFrame& frame, const ScanNode& scan, Oid partition);

}  // namespace throngdb::inline executor_layer
