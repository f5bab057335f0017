// The functions that rearrange an array along its first dimension.

#include <algorithm>
#include <numeric>
#include <span>

#include "types/arrays/array.h"
#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/numbers/random.h"

namespace throngdb::builtin {
namespace {

// The items of the first dimension: elements, or smaller arrays. `order` lists those of the result.
class ArrayItems {
 public:
  explicit ArrayItems(const Call& call)
      : array_(call[0]), arena_(call.arena()), elements_(array_.Elements(arena_)) {
    order = arena_.NewArray<uint32_t>(elements_.empty() ? 0 : array_.dimensions()[0].length);
    std::iota(order.begin(), order.end(), 0);
    width_ = order.empty() ? 0 : elements_.size() / order.size();
  }

  bool are_elements() const { return array_.dimensions().size() == 1; }
  Oid element_type() const { return array_.element_type(); }
  std::span<const Value> operator[](size_t item) const {
    return elements_.subspan(item * width_, width_);
  }

  Value Result(bool keeps_lower_bound = true) const {
    if (order.empty()) return array_.Rebuild({}, {}, arena_);
    const std::span<Value> elements = arena_.NewArray<Value>(order.size() * width_);
    for (size_t i = 0; i < order.size(); ++i)
      std::ranges::copy((*this)[order[i]], elements.data() + i * width_);
    Dimension dimensions[kMaxArrayDimensions];
    std::ranges::copy(array_.dimensions(), dimensions);
    dimensions[0] = {static_cast<int32_t>(order.size()),
                     keeps_lower_bound ? dimensions[0].lower : 1};
    return array_.Rebuild(elements, {dimensions, array_.dimensions().size()}, arena_);
  }

  std::span<uint32_t> order;

 private:
  ArrayView array_;
  Arena& arena_;
  std::span<Value> elements_;
  size_t width_ = 0;
};

Value ReverseArray(const Call& call) {
  const ArrayItems items(call);
  std::ranges::reverse(items.order);
  return items.Result();
}

Value SortArray(const Call& call) {
  const ArrayItems items(call);
  if (items.order.size() < 2) return call[0];
  const Type& element = call.context.TypeOf(items.element_type());
  if (element.ordering == nullptr) {
    throw Error(
        items.are_elements() ? sqlstate::kFeatureNotSupported : sqlstate::kUndefinedFunction,
        "could not identify a comparison function for type {}", element.sql_name);
  }
  const ValueOrder order(*call.context.types, element.oid, call.site.collation);
  const bool descending = call.size() > 1 && call.Bool(1);
  // Within a smaller array, a null is always the greatest.
  const bool nulls_are_least =
      items.are_elements() && call.size() > 2 && call.Bool(2) != descending;
  Pace pace;
  const auto is_less = [&](Value left, Value right) {
    pace.Step(left.is_bytes() ? left.AsBytes().size() + 1 : 1);
    if (!left.is_null() && !right.is_null()) return order.Compare(left, right) < 0;
    return left.is_null() != right.is_null() && left.is_null() == nulls_are_least;
  };
  std::ranges::sort(items.order, [&](uint32_t left, uint32_t right) {
    return std::ranges::lexicographical_compare(items[descending ? right : left],
                                                items[descending ? left : right], is_less);
  });
  return items.Result();
}

// Keeps this many of the items, in a random order.
void DrawItems(ArrayItems& items, size_t count, Context& context) {
  Pace pace;
  for (size_t i = 0; i < count; ++i, pace.Step())
    std::swap(items.order[i], items.order[i + RandomUpTo(items.order.size() - 1 - i, context)]);
  items.order = items.order.first(count);
}

Value ShuffleArray(const Call& call) {
  ArrayItems items(call);
  DrawItems(items, items.order.size(), call.context);
  return items.Result();
}

Value SampleArray(const Call& call) {
  ArrayItems items(call);
  if (call.Int(1) < 0 || call.Int(1) > std::ssize(items.order)) {
    throw Error(sqlstate::kInvalidParameterValue, "sample size must be between 0 and {}",
                items.order.size());
  }
  DrawItems(items, call.Int(1), call.context);
  return items.Result(/*keeps_lower_bound=*/false);
}

constexpr FunctionEntry kArrayOrderFunctions[] = {
    {"array_reverse(anyarray) anyarray", ReverseArray},
    {"array_sort(anyarray) anyarray", SortArray},
    {"array_sort(array anyarray, descending bool) anyarray", SortArray},
    {"array_sort(array anyarray, descending bool, nulls_first bool) anyarray", SortArray},
    {"array_shuffle(anyarray) anyarray volatile", ShuffleArray},
    {"array_sample(anyarray, int4) anyarray volatile", SampleArray},
};

}  // namespace

void AddArrayOrderFunctions(Registry& registry) { registry.Add(kArrayOrderFunctions); }

}  // namespace throngdb::builtin
