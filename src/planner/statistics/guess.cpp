#include "planner/statistics/guess.h"

#include <algorithm>

#include "planner/statistics/distribution.h"
#include "types/arrays/array.h"
#include "types/strings/like.h"

namespace throngdb::planner {
namespace {

double ShareOfElements(const Distribution& distribution, const ArrayView& elements) {
  constexpr size_t kMaxLookUps = 32;
  const size_t looked_up = std::min(elements.size(), kMaxLookUps);
  double share = 0;
  for (size_t i = 0; i < looked_up; ++i) {
    if (!elements[i].is_null()) share += distribution.ShareEqualTo(elements[i]);
  }
  return share * static_cast<double>(elements.size()) /
         std::max(static_cast<double>(looked_up), 1.0);
}

// Of the rows that begin as the pattern does.
double ShareOfPrefix(const Distribution& distribution, std::string_view pattern) {
  const std::string prefix = LikePrefix(pattern);
  const double between = distribution.ShareBelow(Value::Bytes(prefix + '\xF8')) -
                         distribution.ShareBelow(Value::Bytes(prefix));
  return std::max(between, distribution.ShareEqualTo(Value::Bytes(prefix)));
}

}  // namespace

std::optional<Value> KnownValue(const Expr& expr, std::span<const Value> parameters) {
  if (expr.kind == ExprKind::kConst) return expr.value;
  if (expr.kind != ExprKind::kParameter || expr.index >= std::ssize(parameters)) return {};
  return parameters[expr.index];
}

std::optional<double> Guess::RowsFor(std::span<const Value> parameters) const {
  Value operands[2];
  for (const int i : {0, 1}) {
    const Expr* operand = i == 0 ? first : second;
    if (operand == nullptr) continue;
    const std::optional<Value> value = KnownValue(*operand, parameters);
    if (!value) return {};
    if (value->is_null()) return kind == Kind::kCount ? 1e18 : kind == Kind::kIsNull ? 1 : 0;
    operands[i] = *value;
  }
  double share = 0;
  switch (kind) {
    case Kind::kEqual:
      share = distribution->ShareEqualTo(operands[0]);
      break;
    case Kind::kAnyOf:
      share = ShareOfElements(*distribution, ArrayView(operands[0]));
      break;
    case Kind::kRange:
      share = second != nullptr
                  ? distribution->ShareBelow(operands[1]) + distribution->ShareEqualTo(operands[1])
                  : 1 - distribution->null_share();
      if (first != nullptr) share -= distribution->ShareBelow(operands[0]);
      break;
    case Kind::kLike:
      share = ShareOfPrefix(*distribution, operands[0].AsBytes());
      break;
    case Kind::kCount:
      return static_cast<double>(operands[0].AsInt());
    case Kind::kIsNull:
      break;
  }
  return table_rows * std::clamp(share, 0.0, 1.0);
}

bool Guess::Suits(std::span<const Value> parameters) const {
  // Below this many rows, plans differ by less than planning costs.
  constexpr double kFewRows = 30;
  constexpr double kTolerance = 10;
  const double actual = RowsFor(parameters).value_or(rows);
  if (kind == Kind::kIsNull) return actual == rows;
  const auto are_close = [&](double one, double other) {
    const double ratio = std::max(one, kFewRows) / std::max(other, kFewRows);
    return ratio <= kTolerance && ratio >= 1 / kTolerance;
  };
  // The rows left out count too: an index that saves most of a scan may come to save none.
  return are_close(actual, rows) && are_close(table_rows - actual, table_rows - rows);
}

}  // namespace throngdb::planner
