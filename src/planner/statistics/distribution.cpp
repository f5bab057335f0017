#include "planner/statistics/distribution.h"

#include <algorithm>
#include <cmath>

namespace throngdb::planner {
namespace {

constexpr size_t kMaxQuantiles = 101;
constexpr double kMaxCommonValues = 200;

}  // namespace

Distribution::Distribution(const Type& type, Sample sample, double table_rows)
    : ordering_(*type.ordering), is_float_(type.oid == oid::kFloat4 || type.oid == oid::kFloat8) {
  std::vector<Value>& values = sample.values;
  const auto present = static_cast<double>(values.size() + sample.too_long);
  const double sampled = present + static_cast<double>(sample.nulls);
  if (sampled == 0) return;
  null_share_ = 1 - present / sampled;
  std::ranges::sort(values, [&](Value a, Value b) { return ordering_.compare(a, b) < 0; });

  std::vector<std::pair<Value, double>> counts;
  for (const Value value : values) {
    if (counts.empty() || ordering_.compare(counts.back().first, value) != 0) {
      counts.emplace_back(value, 0);
    }
    ++counts.back().second;
  }
  const auto seen = static_cast<double>(counts.size() + sample.too_long);
  auto seen_once = static_cast<double>(sample.too_long);
  double common_share = 0;
  for (const auto& [value, count] : counts) {
    if (count == 1) ++seen_once;
    if (count < std::max(3.0, sampled / kMaxCommonValues)) continue;
    common_.push_back({bytes_.Copy(value), count / sampled});
    common_share += count / sampled;
  }
  // The first-order jackknife: values that were seen once hint at values that were not seen.
  const double unsampled = 1 - sampled / std::max(table_rows, sampled);
  if (present > 0) distinct_values_ = seen / (1 - unsampled * seen_once / present);
  const double rare_values = std::max(1.0, distinct_values_ - static_cast<double>(common_.size()));
  share_of_rare_value_ = std::max(0.0, 1 - null_share_ - common_share) / rare_values;

  const size_t quantiles = std::min(values.size(), kMaxQuantiles);
  for (size_t i = 0; quantiles > 1 && i < quantiles; ++i) {
    quantiles_.push_back(bytes_.Copy(values[i * (values.size() - 1) / (quantiles - 1)]));
  }
}

double Distribution::ShareEqualTo(Value value) const {
  const auto found = std::ranges::partition_point(
      common_, [&](const CommonValue& each) { return ordering_.compare(each.value, value) < 0; });
  const bool is_common = found != common_.end() && ordering_.compare(found->value, value) == 0;
  return is_common ? found->share : share_of_rare_value_;
}

// From 0 to 1.
double Distribution::PlaceBetween(Value low, Value value, Value high) const {
  if (value.is_bytes()) return 0.5;
  const auto number = [&](Value word) {
    return is_float_ ? word.AsFloat() : static_cast<double>(word.AsInt());
  };
  const double place = (number(value) - number(low)) / (number(high) - number(low));
  return std::isfinite(place) ? std::clamp(place, 0.0, 1.0) : 0.5;
}

double Distribution::ShareBelow(Value value) const {
  const double present = 1 - null_share_;
  if (quantiles_.empty()) return present / 2;
  const auto above = std::ranges::partition_point(
      quantiles_, [&](Value each) { return ordering_.compare(each, value) < 0; });
  if (above == quantiles_.begin()) return 0;
  if (above == quantiles_.end()) return present;
  const double steps =
      static_cast<double>(above - quantiles_.begin() - 1) + PlaceBetween(above[-1], value, *above);
  return present * steps / static_cast<double>(quantiles_.size() - 1);
}

}  // namespace throngdb::planner
