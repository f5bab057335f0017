#include "planner/choose/estimator.h"

#include <algorithm>

#include "catalog/computed_rows.h"
#include "planner/choose/nodes.h"
#include "planner/predicates.h"
#include "planner/walk.h"
#include "runtime/fiber.h"
#include "types/array.h"

namespace throngdb::planning {

double ElementsOf(const Expr& array) {
  if (array.kind == ExprKind::kArray) return ClampRows(static_cast<double>(array.args.size()));
  if (array.kind != ExprKind::kConst || array.value.is_null()) return 5;
  return ClampRows(static_cast<double>(ArrayView(array.value).size()));
}

double Estimator::RowsOf(const Table& table) {
  if (!table.is_stored()) return table.computed != nullptr ? 1000 : 1;
  std::vector<AssumedSize>& sizes = work_.plan().sizes;
  const auto known = std::ranges::find(sizes, table.file, &AssumedSize::file);
  if (known != sizes.end()) return static_cast<double>(known->rows);
  sizes.push_back({table.file, std::max(work_.host().EstimatedRows(table.file), kMinAssumedRows)});
  return static_cast<double>(sizes.back().rows);
}

double Estimator::DistinctValues(Expr* expr) {
  expr = StripRelabels(expr);
  if (expr->kind == ExprKind::kConst || expr->kind == ExprKind::kParameter) return 1;
  if (expr->type == oid::kBool) return 2;
  if (expr->kind != ExprKind::kSlot) return 200;
  const SlotOrigin origin = work_.OriginOf(expr->slot);
  if (origin.source == nullptr || origin.source->kind != SourceKind::kTable) return 200;
  const Table& table = *origin.source->row.table;
  for (const auto& index : table.indexes) {
    if (index->unique && index->keys.size() == 1 && index->keys[0].column == origin.column) {
      return RowsOf(table);
    }
  }
  return std::min(200.0, RowsOf(table));
}

double Estimator::Groups(std::span<Expr* const> keys, double rows) {
  double groups = 1;
  for (Expr* key : keys) groups = std::min(rows, groups * DistinctValues(key));
  return ClampRows(groups);
}

double Estimator::Selectivity(Expr* condition) {
  CheckStack();
  if (const std::optional<Compared> compared = AsComparison(work_, condition)) {
    const double equal =
        1 / std::max(DistinctValues(compared->left), DistinctValues(compared->right));
    if (compared->op == Comparison::kEqual) return equal;
    return compared->op == Comparison::kNotEqual ? 1 - equal : 0.2;
  }
  return condition->kind == ExprKind::kAny ? 0.02 : 0.2;
}

double Estimator::Selectivity(std::span<Expr* const> conditions) {
  double product = 1;
  for (Expr* condition : conditions) product *= Selectivity(condition);
  return product;
}

}  // namespace throngdb::planning
