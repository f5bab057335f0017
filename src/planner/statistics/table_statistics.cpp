#include "planner/statistics/table_statistics.h"

#include <chrono>

#include "planner/statistics/distribution.h"
#include "runtime/clock.h"
#include "table/heap/sample.h"
#include "table/table_store.h"

namespace throngdb::inline planner_layer {
namespace {

constexpr size_t kSampledRows = 3000;
constexpr size_t kMaxSampledValueBytes = 256;
constexpr size_t kMaxKeptDistributions = 2000;
constexpr Duration kMaxObservationAge = std::chrono::minutes(1);

}  // namespace

uint64_t TableStatistics::EstimatedRows(FileId heap) const {
  return store_.SizeOf(heap).estimated_rows;
}

Observation TableStatistics::Observe(FileId heap, bool is_locked) const {
  return {heap, store_.PageCountOf(heap, is_locked), generation_.load(),
          MonotonicNow().time_since_epoch().count(), is_locked};
}

bool TableStatistics::IsStale(const Observation& observation) const {
  const Observation now = Observe(observation.heap, observation.is_locked);
  return now.pages > uint64_t{observation.pages} * 3 / 2 + 1 ||
         now.generation != observation.generation ||
         Duration(now.nanoseconds - observation.nanoseconds) > kMaxObservationAge;
}

void TableStatistics::Forget() { ++generation_; }

std::shared_ptr<const planner::Distribution> TableStatistics::DistributionOf(const Table& table,
                                                                             int column,
                                                                             const Type& type) {
  const std::pair key(table.file, column);
  Entry entry;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = entries_.find(key); known != entries_.end()) entry = known->second;
  }
  if (entry.distribution != nullptr && !IsStale(entry.observation)) return entry.distribution;

  entry.observation = Observe(table.file, /*is_locked=*/true);
  std::vector<Value> missing;
  for (const Column& each : table.columns) missing.push_back(each.missing.get());
  Arena bytes;
  planner::Distribution::Sample sample;
  SampleColumn(store_, {table.file, table.widths, missing}, column, kSampledRows, [&](Value value) {
    if (value.is_null()) {
      ++sample.nulls;
    } else if (type.width == 0 &&
               (!value.is_bytes() || value.AsBytes().size() > kMaxSampledValueBytes)) {
      ++sample.too_long;
    } else {
      sample.values.push_back(bytes.Copy(value));
    }
  });
  entry.distribution = std::make_shared<planner::Distribution>(
      type, std::move(sample), static_cast<double>(EstimatedRows(table.file)));

  const std::scoped_lock lock(mutex_);
  if (entries_.size() >= kMaxKeptDistributions) entries_.clear();
  entries_[key] = entry;
  return entry.distribution;
}

}  // namespace throngdb::inline planner_layer
