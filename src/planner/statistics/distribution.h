#pragma once

#include <vector>

#include "base/arena.h"
#include "types/core/type.h"

namespace throngdb::planner {

// How the values of one column are spread, as a sample suggests. Immutable. A share is a fraction
// of all rows, and the values asked about are not null and have the column's Ordering.
class Distribution {
 public:
  struct Sample {
    std::vector<Value> values;
    size_t nulls = 0;
    size_t too_long = 0;  // Taken to be all different.
  };

  // `type` is not a domain, and has an Ordering.
  Distribution(const Type& type, Sample sample, double table_rows);

  double null_share() const { return null_share_; }
  double distinct_values() const { return distinct_values_; }
  bool has_common_values() const { return !common_.empty(); }

  double ShareEqualTo(Value value) const;
  double ShareBelow(Value value) const;

 private:
  struct CommonValue {
    Value value;
    double share = 0;
  };

  double PlaceBetween(Value low, Value value, Value high) const;

  const Ordering& ordering_;
  bool is_float_;
  Arena bytes_;
  double null_share_ = 0;
  double distinct_values_ = 1;
  double share_of_rare_value_ = 0;
  std::vector<CommonValue> common_;  // In order.
  std::vector<Value> quantiles_;     // From the least value to the greatest.
};

}  // namespace throngdb::planner
