#include <algorithm>
#include <vector>

#include "runtime/fiber.h"
#include "types/array.h"
#include "types/builtin.h"
#include "types/support.h"
#include "types/value_order.h"

namespace throngdb::builtin {
namespace {

std::optional<Dimension> RequestedDimension(const Call& call) {
  const ArrayView array(call[0]);
  if (call.Int(1) < 1 || call.Int(1) > std::ssize(array.dimensions())) return std::nullopt;
  return array.dimensions()[call.Int(1) - 1];
}

Value ArrayLength(const Call& call) {
  const std::optional<Dimension> dimension = RequestedDimension(call);
  return dimension ? Value::Int(dimension->length) : Value::Null();
}

Value Lower(const Call& call) {
  const std::optional<Dimension> dimension = RequestedDimension(call);
  return dimension ? Value::Int(dimension->lower) : Value::Null();
}

Value Upper(const Call& call) {
  const std::optional<Dimension> dimension = RequestedDimension(call);
  return dimension ? Value::Int(dimension->upper()) : Value::Null();
}

Value Cardinality(const Call& call) { return Value::Int(ArrayView(call[0]).size()); }

Value DimensionCount(const Call& call) {
  const ArrayView array(call[0]);
  return array.size() == 0 ? Value::Null() : Value::Int(array.dimensions().size());
}

Value Bounds(const Call& call) {
  const ArrayView array(call[0]);
  std::string text;
  for (const Dimension each : array.dimensions()) {
    text += fmt::format("[{}:{}]", each.lower, each.upper());
  }
  return text.empty() ? Value::Null() : call.Copy(text);
}

const Type& ResultElement(const Call& call) {
  return call.context.TypeOf(call.context.TypeOf(call.site.result_type).element);
}

int32_t LowerBound(const ArrayView& array) {
  return array.size() == 0 ? 1 : array.dimensions()[0].lower;
}

template <bool AtEnd>
Value Push(const Call& call) {
  const Value array = call[AtEnd ? 0 : 1];
  std::vector<Value> elements;
  int32_t lower = 1;
  if (!array.is_null()) {
    const ArrayView view(array);
    if (view.dimensions().size() > 1) {
      throw Error(sqlstate::kDataException, "argument must be empty or one-dimensional array");
    }
    for (size_t i = 0; i < view.size(); ++i) elements.push_back(view[i]);
    lower = LowerBound(view);
  }
  elements.insert(AtEnd ? elements.end() : elements.begin(), call[AtEnd ? 1 : 0]);
  return MakeArray(ResultElement(call), elements, call.arena(), lower);
}

// An array with one dimension fewer than the other joins it as one more row.
Value ArrayConcatenate(const Call& call) {
  if (call[0].is_null() || call[1].is_null()) return call[call[0].is_null() ? 1 : 0];
  const ArrayView left(call[0]);
  const ArrayView right(call[1]);
  if (left.size() == 0 || right.size() == 0) return call[right.size() == 0 ? 0 : 1];
  std::span<const Dimension> outer = left.dimensions();
  std::span<const Dimension> inner = right.dimensions();
  if (outer.size() < inner.size()) std::swap(outer, inner);
  const bool same_depth = outer.size() == inner.size();
  if (!std::ranges::equal(outer.subspan(1), inner.subspan(same_depth ? 1 : 0))) {
    throw Error(sqlstate::kArraySubscriptError, "cannot concatenate incompatible arrays");
  }
  std::vector<Dimension> shape(outer.begin(), outer.end());
  shape[0].length += same_depth ? inner[0].length : 1;
  std::vector<Value> elements;
  for (size_t i = 0; i < left.size(); ++i) elements.push_back(left[i]);
  for (size_t i = 0; i < right.size(); ++i) elements.push_back(right[i]);
  return left.Rebuild(elements, shape, call.arena());
}

// As IS NOT DISTINCT FROM.
bool ElementMatches(const ArrayView& array, size_t index, Value wanted) {
  return CompareNullsLast(OrderingOf(array.representation()), array[index], wanted) == 0;
}

void RequireOneDimension(const ArrayView& array, const char* action) {
  if (array.dimensions().size() > 1) {
    throw Error(sqlstate::kFeatureNotSupported, "{} multidimensional arrays is not supported",
                action);
  }
}

Value ArrayPosition(const Call& call) {
  if (call[0].is_null()) return call[0];
  const ArrayView array(call[0]);
  RequireOneDimension(array, "searching for elements in");
  if (call.size() == 3 && call[2].is_null()) {
    throw Error(sqlstate::kNullValueNotAllowed, "initial position must not be null");
  }
  const int64_t first = call.size() == 3 ? call.Int(2) - LowerBound(array) : 0;
  for (int64_t i = std::max<int64_t>(first, 0); i < std::ssize(array); ++i) {
    if (ElementMatches(array, i, call[1])) return Value::Int(LowerBound(array) + i);
  }
  return Value::Null();
}

Value AllPositions(const Call& call) {
  if (call[0].is_null()) return call[0];
  const ArrayView array(call[0]);
  RequireOneDimension(array, "searching for elements in");
  std::vector<Value> positions;
  for (int64_t i = 0; i < std::ssize(array); ++i) {
    if (ElementMatches(array, i, call[1])) positions.push_back(Value::Int(LowerBound(array) + i));
  }
  return MakeArray(BuiltinType(oid::kInt4), positions, call.arena());
}

Value Remove(const Call& call) {
  if (call[0].is_null()) return call[0];
  const ArrayView array(call[0]);
  RequireOneDimension(array, "removing elements from");
  std::vector<Value> kept;
  for (size_t i = 0; i < array.size(); ++i) {
    if (!ElementMatches(array, i, call[1])) kept.push_back(array[i]);
  }
  return MakeArray(ResultElement(call), kept, call.arena(), LowerBound(array));
}

Value ArrayReplace(const Call& call) {
  if (call[0].is_null()) return call[0];
  const ArrayView array(call[0]);
  const std::span<Value> elements = array.Elements(call.arena());
  for (size_t i = 0; i < array.size(); ++i) {
    if (ElementMatches(array, i, call[1])) elements[i] = call[2];
  }
  return array.Rebuild(elements, array.dimensions(), call.arena());
}

// Whether some element of `needles` is, or is not, in `haystack`. A null is in no array.
bool AnyMembershipIs(bool membership, Value haystack_value, Value needles_value) {
  const ArrayView haystack(haystack_value);
  const ArrayView needles(needles_value);
  const Ordering& ordering = OrderingOf(haystack.representation());
  for (size_t n = 0; n < needles.size(); ++n) {
    if (haystack.size() > 256) YieldPoint();
    const Value needle = needles[n];
    bool found = false;
    for (size_t h = 0; h < haystack.size() && !found && !needle.is_null(); ++h) {
      found = CompareNullsLast(ordering, haystack[h], needle) == 0;
    }
    if (found == membership) return true;
  }
  return false;
}

Value ArrayContains(const Call& call) {
  return Value::Bool(!AnyMembershipIs(false, call[0], call[1]));
}
Value Within(const Call& call) { return Value::Bool(!AnyMembershipIs(false, call[1], call[0])); }
Value ArrayOverlaps(const Call& call) {
  return Value::Bool(AnyMembershipIs(true, call[0], call[1]));
}

Value ToString(const Call& call) {
  if (call[0].is_null() || call[1].is_null()) return Value::Null();
  const ArrayView array(call[0]);
  const Type& element = call.context.TypeOf(array.element_type());
  const bool shows_nulls = call.size() == 3 && !call[2].is_null();
  std::string text;
  bool started = false;
  for (size_t i = 0; i < array.size(); ++i) {
    if (array[i].is_null() && !shows_nulls) continue;
    if (std::exchange(started, true)) text += call.Bytes(1);
    if (array[i].is_null()) {
      text += call.Bytes(2);
    } else {
      element.Print(array[i], call.context, text);
    }
    CheckValueSize(text.size());
  }
  return call.Copy(text);
}

Value Fill(const Call& call) {
  if (call[1].is_null() || call[call.size() - 1].is_null()) {
    throw Error(sqlstate::kNullValueNotAllowed,
                "dimension array or low bound array cannot be null");
  }
  const ArrayView lengths(call[1]);
  const ArrayView lowers(call[call.size() - 1]);
  if (lengths.dimensions().size() > 1 || lowers.size() != lengths.size()) {
    throw Error(sqlstate::kArraySubscriptError, "wrong number of array subscripts");
  }
  std::vector<Dimension> shape;
  size_t count = lengths.size() == 0 ? 0 : 1;
  for (size_t d = 0; d < lengths.size(); ++d) {
    if (lengths[d].is_null() || lowers[d].is_null()) {
      throw Error(sqlstate::kNullValueNotAllowed, "dimension values cannot be null");
    }
    shape.push_back({static_cast<int32_t>(lengths[d].AsInt()),
                     call.size() == 3 ? static_cast<int32_t>(lowers[d].AsInt()) : 1});
    CheckArraySize(shape[d].length);
    CheckArraySize(count *= shape[d].length);
  }
  return MakeArray(ResultElement(call), std::vector<Value>(count, call[0]), shape, call.arena());
}

Value ArrayTrim(const Call& call) {
  const ArrayView array(call[0]);
  const Dimension first = array.size() == 0 ? Dimension{} : array.dimensions()[0];
  if (call.Int(1) < 0 || call.Int(1) > first.length) {
    throw Error(sqlstate::kArraySubscriptError,
                "number of elements to trim must be between 0 and {}", first.length);
  }
  const SliceBounds bounds{.upper = first.upper() - call.Int(1)};
  return ArraySlice(call[0], {&bounds, 1}, call.arena());
}

Value ArrayWidthBucket(const Call& call) {
  const ArrayView thresholds(call[1]);
  if (thresholds.dimensions().size() > 1) {
    throw Error(sqlstate::kArraySubscriptError, "thresholds must be one-dimensional array");
  }
  const std::span<const Value> bounds = thresholds.Elements(call.arena());
  if (std::ranges::any_of(bounds, &Value::is_null)) {
    throw Error(sqlstate::kNullValueNotAllowed, "thresholds array must not contain NULLs");
  }
  const ValueOrder order(*call.context.types, thresholds.element_type(), call.site.collation);
  const auto less = [&](Value left, Value right) { return order.Compare(left, right) < 0; };
  return Value::Int(std::upper_bound(bounds.begin(), bounds.end(), call[0], less) - bounds.begin());
}

class Elements final : public RowSource {
 public:
  explicit Elements(Value array) : array_(array) {}

  bool Next(Context& /*context*/, std::span<Value> row) override {
    if (next_ == array_.size()) return false;
    row[0] = array_[next_++];
    return true;
  }

 private:
  ArrayView array_;
  size_t next_ = 0;
};

RowSource* Unnest(const Call& call) { return call.arena().New<Elements>(call[0]); }

RowSource* Subscripts(const Call& call) {
  const Dimension dimension = RequestedDimension(call).value_or(Dimension{});
  std::vector<Value> subscripts;
  for (int32_t i = 0; i < dimension.length; ++i)
    subscripts.push_back(Value::Int(dimension.lower + i));
  if (call.size() == 3 && call.Bool(2)) std::ranges::reverse(subscripts);
  return ListRows(subscripts, call.arena());
}

constexpr FunctionEntry kArrayFunctions[] = {
    {"array_length(anyarray, int4) int4", ArrayLength},
    {"array_lower(anyarray, int4) int4", Lower},
    {"array_upper(anyarray, int4) int4", Upper},
    {"cardinality(anyarray) int4", Cardinality},
    {"array_ndims(anyarray) int4", DimensionCount},
    {"array_dims(anyarray) text", Bounds},
    {"||(anycompatiblearray, anycompatible) $1 nonstrict", Push<true>},
    {"||(anycompatible, anycompatiblearray) $2 nonstrict", Push<false>},
    {"||(anycompatiblearray, anycompatiblearray) $1 nonstrict", ArrayConcatenate},
    {"array_append(anycompatiblearray, anycompatible) $1 nonstrict", Push<true>},
    {"array_prepend(anycompatible, anycompatiblearray) $2 nonstrict", Push<false>},
    {"array_cat(anycompatiblearray, anycompatiblearray) $1 nonstrict", ArrayConcatenate},
    {"array_position(anycompatiblearray, anycompatible) int4 nonstrict", ArrayPosition},
    {"array_position(anycompatiblearray, anycompatible, int4) int4 nonstrict", ArrayPosition},
    {"array_positions(anycompatiblearray, anycompatible) int4[] nonstrict", AllPositions},
    {"array_remove(anycompatiblearray, anycompatible) $1 nonstrict", Remove},
    {"array_replace(anycompatiblearray, anycompatible, anycompatible) $1 nonstrict", ArrayReplace},
    {"@>(anyarray, anyarray) bool", ArrayContains},
    {"<@(anyarray, anyarray) bool", Within},
    {"&&(anyarray, anyarray) bool", ArrayOverlaps},
    {"array_to_string(anyarray, text) text stable", ToString},
    {"array_to_string(anyarray, text, text) text stable nonstrict", ToString},
    {"array_fill(anyelement, int4[]) anyarray nonstrict", Fill},
    {"array_fill(anyelement, int4[], int4[]) anyarray nonstrict", Fill},
    {"trim_array(anyarray, int4) anyarray", ArrayTrim},
    {"width_bucket(anycompatible, anycompatiblearray) int4", ArrayWidthBucket},
    {"unnest(anyarray) setof anyelement", Unnest},
    {"generate_subscripts(anyarray, int4) setof int4", Subscripts},
    {"generate_subscripts(anyarray, int4, bool) setof int4", Subscripts},
};

}  // namespace

void AddArrayFunctions(Registry& registry) { registry.Add(kArrayFunctions); }

}  // namespace throngdb::builtin
