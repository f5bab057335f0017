#include <algorithm>
#include <vector>

#include "types/arrays/array.h"
#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/core/support.h"
#include "types/core/value_order.h"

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
    view.AppendTo(elements);
    lower = LowerBound(view);
    if (!AtEnd && lower == INT32_MIN) {
      throw Error(sqlstate::kNumericValueOutOfRange, "integer out of range");
    }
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
  left.AppendTo(elements);
  right.AppendTo(elements);
  return left.Rebuild(elements, shape, call.arena());
}

// Compares an array's elements with one value, as IS NOT DISTINCT FROM does.
class ElementSearch {
 public:
  ElementSearch(const ArrayView& array, Value wanted) : array_(array), wanted_(wanted) {}

  bool Matches(size_t index) {
    const Value element = array_[index];
    pace_.Step(sizeof(Value) + element.AsBytes().size());
    return CompareNullsLast(OrderingOf(array_.representation()), element, wanted_) == 0;
  }

 private:
  const ArrayView& array_;
  Value wanted_;
  Pace pace_;
};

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
  if (array.size() == 0 || (call[1].is_null() && !array.has_nulls())) return Value::Null();
  if (call.size() == 3 && call[2].is_null()) {
    throw Error(sqlstate::kNullValueNotAllowed, "initial position must not be null");
  }
  const int64_t first = call.size() == 3 ? call.Int(2) - LowerBound(array) : 0;
  ElementSearch search(array, call[1]);
  for (int64_t i = std::max<int64_t>(first, 0); i < std::ssize(array); ++i) {
    if (search.Matches(i)) return Value::Int(LowerBound(array) + i);
  }
  return Value::Null();
}

Value AllPositions(const Call& call) {
  if (call[0].is_null()) return call[0];
  const ArrayView array(call[0]);
  RequireOneDimension(array, "searching for elements in");
  ElementSearch search(array, call[1]);
  std::vector<Value> positions;
  for (int64_t i = 0; i < std::ssize(array); ++i) {
    if (search.Matches(i)) positions.push_back(Value::Int(LowerBound(array) + i));
  }
  return MakeArray(BuiltinType(oid::kInt4), positions, call.arena());
}

Value Remove(const Call& call) {
  if (call[0].is_null()) return call[0];
  const ArrayView array(call[0]);
  RequireOneDimension(array, "removing elements from");
  ElementSearch search(array, call[1]);
  std::vector<Value> kept;
  for (size_t i = 0; i < array.size(); ++i) {
    if (!search.Matches(i)) kept.push_back(array[i]);
  }
  return MakeArray(ResultElement(call), kept, call.arena(), LowerBound(array));
}

Value ArrayReplace(const Call& call) {
  if (call[0].is_null()) return call[0];
  const ArrayView array(call[0]);
  ElementSearch search(array, call[1]);
  const std::span<Value> elements = array.Elements(call.arena());
  for (size_t i = 0; i < array.size(); ++i) {
    if (search.Matches(i)) elements[i] = call[2];
  }
  return array.Rebuild(elements, array.dimensions(), call.arena());
}

// Whether some element of `needles` is, or is not, in `haystack`. A null is in no array.
bool AnyMembershipIs(bool membership, Value haystack_value, Value needles_value) {
  const ArrayView haystack(haystack_value);
  const ArrayView needles(needles_value);
  const Ordering& ordering = OrderingOf(haystack.representation());
  Pace pace;
  const auto compare = [&](Value left, Value right) {
    pace.Step(sizeof(Value) + left.AsBytes().size());
    return CompareNullsLast(ordering, left, right);
  };
  const auto less = [&](Value left, Value right) { return compare(left, right) < 0; };
  // Two long arrays would take quadratic time.
  constexpr size_t kSortedFrom = 32;
  std::vector<Value> sorted;
  if (std::min(haystack.size(), needles.size()) >= kSortedFrom) haystack.AppendTo(sorted);
  std::ranges::sort(sorted, less);
  const auto holds = [&](Value needle) {
    if (!sorted.empty()) return std::ranges::binary_search(sorted, needle, less);
    for (size_t i = 0; i < haystack.size(); ++i) {
      if (compare(haystack[i], needle) == 0) return true;
    }
    return false;
  };
  for (size_t i = 0; i < needles.size(); ++i) {
    const bool found = !needles[i].is_null() && holds(needles[i]);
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
  Pace pace;
  for (size_t i = 0; i < array.size(); ++i) {
    pace.Step(sizeof(Value) + array[i].AsBytes().size());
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
  if (lengths.dimensions().size() > 1 || lowers.dimensions().size() > 1 ||
      lowers.size() != lengths.size()) {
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

class SubscriptSeries final : public RowSource {
 public:
  SubscriptSeries(Dimension dimension, bool reversed)
      : dimension_(dimension), reversed_(reversed) {}

  bool Next(Context& /*context*/, std::span<Value> row) override {
    if (given_ == dimension_.length) return false;
    row[0] = Value::Int(reversed_ ? dimension_.upper() - given_ : dimension_.lower + given_);
    ++given_;
    return true;
  }

 private:
  Dimension dimension_;
  bool reversed_;
  int32_t given_ = 0;
};

RowSource* Subscripts(const Call& call) {
  return call.arena().New<SubscriptSeries>(RequestedDimension(call).value_or(Dimension{}),
                                           call.size() == 3 && call.Bool(2));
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
    {"@>(anyarray, anyarray) bool index contains", ArrayContains},
    {"<@(anyarray, anyarray) bool index contained_in", Within},
    {"&&(anyarray, anyarray) bool index overlaps", ArrayOverlaps},
    {"array_to_string(anyarray, text) text stable", ToString},
    {"array_to_string(anyarray, text, text) text stable nonstrict", ToString},
    {"array_fill(anyelement, int4[]) anyarray nonstrict", Fill},
    {"array_fill(anyelement, int4[], int4[]) anyarray nonstrict", Fill},
    {"trim_array(anyarray, int4) anyarray", ArrayTrim},
    {"width_bucket(anycompatible, anycompatiblearray) int4", ArrayWidthBucket},
    {"unnest(anyarray) setof anyelement rows elements", Unnest},
    {"generate_subscripts(anyarray, int4) setof int4", Subscripts},
    {"generate_subscripts(anyarray, int4, bool) setof int4", Subscripts},
};

}  // namespace

void AddArrayFunctions(Registry& registry) { registry.Add(kArrayFunctions); }

}  // namespace throngdb::builtin
