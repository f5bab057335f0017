#pragma once

#include <cstdint>
#include <memory>

#include "planner/plan.h"

namespace throngdb::planner {

// What plan choice asks about the contents of tables.
class Statistics {
 public:
  virtual uint64_t EstimatedRows(FileId heap) const = 0;
  // The column's type must have an Ordering.
  virtual std::shared_ptr<const Distribution> DistributionOf(const Table& table, int column,
                                                             const Type& type) = 0;
  virtual Observation Observe(FileId heap, bool is_locked) const = 0;

 protected:
  ~Statistics() = default;
};

}  // namespace throngdb::planner
