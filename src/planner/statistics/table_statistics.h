#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "planner/statistics/statistics.h"
#include "table/forward.h"

namespace throngdb::inline planner_layer {

// What the planner knows of the contents of tables. Nothing is stored, and nothing runs in the
// background: a column is sampled when a plan asks about it, and again once that sample is stale.
//
// Any worker may call, on a fiber, while it holds a lock on the table.
class TableStatistics final : public planner::Statistics {
 public:
  explicit TableStatistics(TableStore& store) : store_(store) {}

  uint64_t EstimatedRows(FileId heap) const override;
  std::shared_ptr<const planner::Distribution> DistributionOf(const Table& table, int column,
                                                              const Type& type) override;
  Observation Observe(FileId heap, bool is_locked) const override;

  // Whether the heap has grown by much since, or enough time has passed for its rows to have
  // changed, or Forget was called. Writes nothing, and takes no lock.
  bool IsStale(const Observation& observation) const;

  // For ANALYZE.
  void Forget();

 private:
  struct Entry {
    Observation observation;
    std::shared_ptr<const planner::Distribution> distribution;
  };

  TableStore& store_;
  alignas(64) std::atomic<uint64_t> generation_ = 0;
  alignas(64) std::mutex mutex_;  // Guards the entries.
  std::map<std::pair<FileId, int>, Entry> entries_;
};

}  // namespace throngdb::inline planner_layer
