// The statistical and the ordered-set aggregates.

#include <cmath>

#include "types/core/builtin.h"
#include "types/numbers/numbers.h"
#include "types/time/interval.h"

namespace throngdb::builtin {
namespace {

struct ExactMoments {
  int64_t count;
  StateValue sum;
  StateValue squares;
};

Value ExactSum(Value left, Value right, Arena& arena) {
  return AddNumerics(left, right, arena, DigitLimit::kIntermediate);
}

Value ExactProduct(Value left, Value right, Arena& arena) {
  return MultiplyNumerics(left, right, arena, DigitLimit::kIntermediate);
}

void ExactMomentsStep(ExactMoments& state, Arena& state_arena, const Call& call) {
  Arena& arena = call.arena();
  const Value number = call[0].is_bytes() ? call[0] : MakeNumeric(call.Int(0), 0, arena);
  const Value square = ExactProduct(number, number, arena);
  const bool first = state.count++ == 0;
  state.sum.Set(first ? number : ExactSum(state.sum.value, number, arena), state_arena);
  state.squares.Set(first ? square : ExactSum(state.squares.value, square, arena), state_arena);
}

// `freedom` is 1 for a sample and 0 for a population.
Value ExactSpread(const ExactMoments& state, int64_t freedom, bool root, Arena& arena) {
  if (state.count <= freedom) return Value::Null();
  if (!IsFinite(state.sum.value)) return SpecialNumeric(NumericKind::kNaN, arena);
  const Value excess =
      ExactSum(ExactProduct(MakeNumeric(state.count, 0, arena), state.squares.value, arena),
               ExactProduct(state.sum.value, NegateNumeric(state.sum.value, arena), arena), arena);
  if (SignOf(excess) <= 0) return MakeNumeric(0, 0, arena);
  const Value variance = DivideNumerics(
      excess, MakeNumeric(Int128{state.count} * (state.count - freedom), 0, arena), arena);
  return root ? SqrtToScale(variance, ScaleOf(variance), arena) : variance;
}

// Sums of products of deviations from the mean, by the update of Youngs and Cramer. It does not
// lose precision as a sum of squares does. With one argument, x is y.
struct Moments {
  double count;
  double x;
  double y;
  double xx;
  double yy;
  double xy;
};

void MomentsStep(Moments& state, Arena& /*arena*/, const Call& call) {
  const double y = call.Float(0);
  const double x = call.Float(call.size() - 1);
  const Moments before = state;
  state.count += 1;
  state.x = CheckedFloat(state.x + x, std::isinf(state.x) || std::isinf(x));
  state.y = CheckedFloat(state.y + y, std::isinf(state.y) || std::isinf(y));
  const double dx = x * state.count - state.x;
  const double dy = y * state.count - state.y;
  const double pairs = std::max(state.count * before.count, 1.0);
  const auto grow = [&](double& sum, double product, bool finite) {
    const double share = call.size() == 1 ? product / pairs : product * (1 / pairs);
    sum = finite ? CheckedFloat(sum + share, false) : NAN;
  };
  grow(state.xx, dx * dx, std::isfinite(state.x));
  grow(state.yy, dy * dy, std::isfinite(state.y));
  grow(state.xy, dx * dy, std::isfinite(state.x) && std::isfinite(state.y));
}

template <int Freedom, bool Root>
Value ExactSpreadFinish(const ExactMoments& state, const Call& call) {
  return ExactSpread(state, Freedom, Root, call.arena());
}

template <int Freedom, bool Root>
constexpr const Aggregate* kExactSpread =
    &kAggregate<ExactMoments, ExactMomentsStep, ExactSpreadFinish<Freedom, Root>>;

using Statistic = std::optional<double>;

Statistic If(bool defined, double result) { return defined ? Statistic(result) : std::nullopt; }

Statistic PopulationVariance(const Moments& m) { return m.xx / m.count; }
Statistic SampleVariance(const Moments& m) { return If(m.count > 1, m.xx / (m.count - 1)); }
Statistic PopulationDeviation(const Moments& m) { return std::sqrt(m.xx / m.count); }
Statistic SampleDeviation(const Moments& m) {
  return If(m.count > 1, std::sqrt(m.xx / (m.count - 1)));
}
Statistic PopulationCovariance(const Moments& m) { return m.xy / m.count; }
Statistic SampleCovariance(const Moments& m) { return If(m.count > 1, m.xy / (m.count - 1)); }
Statistic Correlation(const Moments& m) {
  return If(m.xx != 0 && m.yy != 0, m.xy / std::sqrt(m.xx * m.yy));
}
Statistic MeanOfX(const Moments& m) { return m.x / m.count; }
Statistic MeanOfY(const Moments& m) { return m.y / m.count; }
Statistic SquaresOfX(const Moments& m) { return m.xx; }
Statistic SquaresOfY(const Moments& m) { return m.yy; }
Statistic Products(const Moments& m) { return m.xy; }
Statistic Slope(const Moments& m) { return If(m.xx != 0, m.xy / m.xx); }
Statistic Intercept(const Moments& m) { return If(m.xx != 0, (m.y - m.x * m.xy / m.xx) / m.count); }
Statistic Determination(const Moments& m) {
  return If(m.xx != 0, m.yy == 0 ? 1 : m.xy * m.xy / (m.xx * m.yy));
}

template <Statistic (*Compute)(const Moments&)>
Value MomentsFinish(const Moments& state, const Call& /*call*/) {
  const Statistic result = state.count == 0 ? std::nullopt : Compute(state);
  return result ? Value::Float(*result) : Value::Null();
}

template <Statistic (*Compute)(const Moments&)>
constexpr const Aggregate* kStatistic = &kAggregate<Moments, MomentsStep, MomentsFinish<Compute>>;

Value PairCount(const Moments& state, const Call& /*call*/) {
  return Value::Int(static_cast<int64_t>(state.count));
}

void KeepSorted(StateList& sorted, Arena& arena, const Call& call) {
  sorted.Append(call[0], arena);
}

Value Mode(const StateList& sorted, const Call& call) {
  const std::span<const Value> values = sorted.values();
  const Ordering& ordering = OrderingOf(call.context.TypeOf(call.site.result_type));
  Value best;
  size_t best_count = 0;
  for (size_t start = 0, end = 0; start < values.size(); start = end) {
    while (end < values.size() && ordering.compare(values[start], values[end]) == 0) ++end;
    if (end - start <= best_count) continue;
    best = values[start];
    best_count = end - start;
  }
  return best;
}

using Percentile = Value (*)(std::span<const Value> sorted, double fraction, Arena& arena);

Value DiscretePercentile(std::span<const Value> sorted, double fraction, Arena& /*arena*/) {
  const double rank = std::ceil(fraction * static_cast<double>(sorted.size()));
  return sorted[static_cast<size_t>(std::max(rank, 1.0)) - 1];
}

Value ContinuousPercentile(std::span<const Value> sorted, double fraction, Arena& arena) {
  const double place = fraction * static_cast<double>(sorted.size() - 1);
  const Value low = sorted[static_cast<size_t>(place)];
  const Value high = sorted[static_cast<size_t>(std::ceil(place))];
  const double share = place - std::floor(place);
  if (share == 0) return low;
  if (!low.is_bytes())
    return Value::Float(low.AsFloat() + share * (high.AsFloat() - low.AsFloat()));
  return ((Interval::From(high) - Interval::From(low)) * share + Interval::From(low))
      .ToValue(arena);
}

// The direct argument is a fraction, or an array of them.
Value Percentiles(std::span<const Value> sorted, const Call& call, Percentile percentile) {
  const auto at = [&](Value fraction) {
    if (fraction.is_null()) return fraction;
    if (!(fraction.AsFloat() >= 0 && fraction.AsFloat() <= 1)) {
      throw Error(sqlstate::kNumericValueOutOfRange, "percentile value {:g} is not between 0 and 1",
                  fraction.AsFloat());
    }
    return sorted.empty() ? Value::Null() : percentile(sorted, fraction.AsFloat(), call.arena());
  };
  if (!call[0].is_bytes()) return at(call[0]);
  if (sorted.empty()) return Value::Null();
  const ArrayView fractions(call[0]);
  const std::span<Value> results = fractions.Elements(call.arena());
  for (Value& result : results) result = at(result);
  return MakeArray(call.context.TypeOf(call.context.TypeOf(call.site.result_type).element), results,
                   fractions.dimensions(), call.arena());
}

template <Percentile Compute>
Value PercentileFinish(const StateList& sorted, const Call& call) {
  return Percentiles(sorted.values(), call, Compute);
}

template <Percentile Compute>
constexpr const Aggregate* kPercentile =
    &kAggregate<StateList, KeepSorted, PercentileFinish<Compute>>;

constexpr FunctionEntry kStatistics[] = {
    {"var_pop(int2|int4|int8|numeric) numeric", kExactSpread<0, false>},
    {"var_samp(int2|int4|int8|numeric) numeric", kExactSpread<1, false>},
    {"variance(int2|int4|int8|numeric) numeric", kExactSpread<1, false>},
    {"stddev_pop(int2|int4|int8|numeric) numeric", kExactSpread<0, true>},
    {"stddev_samp(int2|int4|int8|numeric) numeric", kExactSpread<1, true>},
    {"stddev(int2|int4|int8|numeric) numeric", kExactSpread<1, true>},
    {"var_pop(float4|float8) float8", kStatistic<PopulationVariance>},
    {"var_samp(float4|float8) float8", kStatistic<SampleVariance>},
    {"variance(float4|float8) float8", kStatistic<SampleVariance>},
    {"stddev_pop(float4|float8) float8", kStatistic<PopulationDeviation>},
    {"stddev_samp(float4|float8) float8", kStatistic<SampleDeviation>},
    {"stddev(float4|float8) float8", kStatistic<SampleDeviation>},
    {"covar_pop(float8, float8) float8", kStatistic<PopulationCovariance>},
    {"covar_samp(float8, float8) float8", kStatistic<SampleCovariance>},
    {"corr(float8, float8) float8", kStatistic<Correlation>},
    {"regr_avgx(float8, float8) float8", kStatistic<MeanOfX>},
    {"regr_avgy(float8, float8) float8", kStatistic<MeanOfY>},
    {"regr_sxx(float8, float8) float8", kStatistic<SquaresOfX>},
    {"regr_syy(float8, float8) float8", kStatistic<SquaresOfY>},
    {"regr_sxy(float8, float8) float8", kStatistic<Products>},
    {"regr_slope(float8, float8) float8", kStatistic<Slope>},
    {"regr_intercept(float8, float8) float8", kStatistic<Intercept>},
    {"regr_r2(float8, float8) float8", kStatistic<Determination>},
    {"regr_count(float8, float8) int8", &kAggregate<Moments, MomentsStep, PairCount>},
    {"mode(within anyelement) anyelement", &kAggregate<StateList, KeepSorted, Mode>},
    {"percentile_disc(float8, within anyelement) anyelement", kPercentile<DiscretePercentile>},
    {"percentile_disc(float8[], within anyelement) anyarray", kPercentile<DiscretePercentile>},
    {"percentile_cont(float8, within float8|interval) $2", kPercentile<ContinuousPercentile>},
    {"percentile_cont(float8[], within float8) float8[]", kPercentile<ContinuousPercentile>},
    {"percentile_cont(float8[], within interval) interval[]", kPercentile<ContinuousPercentile>},
};

}  // namespace

void AddStatistics(Registry& registry) { registry.Add(kStatistics); }

}  // namespace throngdb::builtin
