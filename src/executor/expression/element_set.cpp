#include "executor/expression/element_set.h"

#include <algorithm>
#include <functional>

#include "executor/expression/evaluate.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"

namespace throngdb::inline executor_layer {
namespace {

// Sorting a list costs about as much as reading it this many times.
constexpr int kUsesBeforeSorting = 8;

bool IsFixed(const Plan& plan, const Expr& expr) {
  return expr.kind == ExprKind::kConst || expr.kind == ExprKind::kParameter ||
         (expr.kind == ExprKind::kSlot &&
          std::ranges::count(plan.prelude, expr.slot, &Assignment::slot) > 0);
}

}  // namespace

std::span<Value> DistinctElements(Value array, const ValueOrder& order, Arena& arena) {
  const std::span<Value> elements = ArrayView(array).Elements(arena);
  auto end = std::remove_if(elements.begin(), elements.end(), std::mem_fn(&Value::is_null));
  std::sort(elements.begin(), end, [&](Value a, Value b) {
    YieldPoint();
    return order.Compare(a, b) < 0;
  });
  end = std::unique(elements.begin(), end,
                    [&](Value a, Value b) { return order.Compare(a, b) == 0; });
  return {elements.begin(), end};
}

const ElementSet* ElementSet::Of(PlanFrame& frame, const Expr& expr, Value array) {
  const Comparison membership =
      expr.kind == ExprKind::kAny ? Comparison::kEqual : Comparison::kNotEqual;
  if (expr.function->comparison != membership) return nullptr;
  ElementSet* set = frame.element_sets;
  while (set != nullptr && set->expr_ != &expr) set = set->next_;
  if (set == nullptr) {
    set = frame.arena.New<ElementSet>();
    set->expr_ = &expr;
    set->next_ = std::exchange(frame.element_sets, set);
    set->uses_until_sorting_ = IsFixed(frame.plan, *expr.args[1]) ? kUsesBeforeSorting : 0;
  }
  if (set->uses_until_sorting_ > 0 && --set->uses_until_sorting_ == 0) {
    const ArrayView view(array);
    for (size_t i = 0; i < view.size(); ++i) set->has_null_ |= view[i].is_null();
    set->ordering_ = &OrderingOf(frame.context, expr.args[0]->type);
    set->elements_ = DistinctElements(array, ValueOrder(*set->ordering_), frame.arena);
  }
  return set->ordering_ != nullptr ? set : nullptr;
}

Value ElementSet::Test(Value left) const {
  if (left.is_null()) return left;
  const bool found = std::ranges::binary_search(
      elements_, left, [this](Value a, Value b) { return ordering_->compare(a, b) < 0; });
  if (!found && has_null_) return Value::Null();
  return Value::Bool(found == (expr_->kind == ExprKind::kAny));
}

}  // namespace throngdb::inline executor_layer
