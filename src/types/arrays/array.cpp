// The layout of an array:
//
//   ArrayHeader
//   Dimension        one for each
//   null bitmap      only if some element is null
//   slots            one for each element: its word, or the 32-bit offset at which its bytes end
//   payload          the elements' bytes

#include "types/arrays/array.h"

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/fibers/fiber.h"
#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/core/support.h"

namespace throngdb::inline types_layer {
namespace {

struct ArrayHeader {
  Oid element;
  uint16_t representation;
  uint8_t dimensions;
  uint8_t has_nulls;
};

constexpr size_t kOffsetBytes = 4;

size_t BitmapBytes(size_t elements) { return (elements + 7) / 8; }

void CheckDimensionCount(size_t count) {
  if (count > kMaxArrayDimensions) {
    throw Error(sqlstate::kProgramLimitExceeded,
                "number of array dimensions ({}) exceeds the maximum allowed ({})", count,
                kMaxArrayDimensions);
  }
}

Value Build(Oid element, const Type& representation, std::span<const Value> elements,
            std::span<const Dimension> dimensions, Arena& arena) {
  CheckDimensionCount(dimensions.size());
  builtin::CheckArraySize(elements.size());
  if (elements.empty()) dimensions = {};
  for (const Dimension& dimension : dimensions) {
    if (!builtin::FitsInt32(int64_t{dimension.lower} + dimension.length)) {
      throw Error(sqlstate::kProgramLimitExceeded, "array lower bound is too large: {}",
                  dimension.lower);
    }
  }

  const size_t width = representation.width;
  bool has_nulls = false;
  size_t payload_bytes = 0;
  for (const Value value : elements) {
    has_nulls |= value.is_null();
    payload_bytes += value.AsBytes().size();
  }
  const size_t bitmap_bytes = has_nulls ? BitmapBytes(elements.size()) : 0;
  const size_t slot_bytes = width == 0 ? kOffsetBytes : width;
  const size_t size = sizeof(ArrayHeader) + dimensions.size_bytes() + bitmap_bytes +
                      slot_bytes * elements.size() + payload_bytes;

  char* const start = arena.Allocate(size);
  Put(start, ArrayHeader{element, static_cast<uint16_t>(representation.representation),
                         static_cast<uint8_t>(dimensions.size()), has_nulls});
  char* const bitmap = std::copy_n(reinterpret_cast<const char*>(dimensions.data()),
                                   dimensions.size_bytes(), start + sizeof(ArrayHeader));
  char* slot = std::fill_n(bitmap, bitmap_bytes, 0);
  char* const payload = slot + slot_bytes * elements.size();
  char* end = payload;
  builtin::Pace pace;
  for (size_t i = 0; i < elements.size(); ++i, slot += slot_bytes) {
    pace.Step(slot_bytes + elements[i].AsBytes().size());
    if (elements[i].is_null()) bitmap[i / 8] = static_cast<char>(bitmap[i / 8] | 1 << i % 8);
    if (width == 0) end = std::ranges::copy(elements[i].AsBytes(), end).out;
    const int64_t word = width == 0 ? end - payload : elements[i].AsInt();
    std::memcpy(slot, &word, slot_bytes);
  }
  return Value::Bytes({start, size});
}

Error SubscriptError(const char* message) {
  return Error(sqlstate::kArraySubscriptError, "{}", message);
}

// [lower, upper], which must not be backwards.
Dimension Spanning(int64_t lower, int64_t upper) {
  builtin::CheckArraySize(upper - lower + 1);
  return {static_cast<int32_t>(upper - lower + 1), static_cast<int32_t>(lower)};
}

// The positions, in an array of shape `whole`, of the elements of a box inside it.
std::vector<size_t> Positions(std::span<const Dimension> whole, std::span<const Dimension> box) {
  std::vector<size_t> positions = {0};
  for (size_t d = 0; d < whole.size(); ++d) {
    std::vector<size_t> deeper;
    for (const size_t outer : positions) {
      const size_t first = outer * whole[d].length + (box[d].lower - whole[d].lower);
      for (int32_t i = 0; i < box[d].length; ++i) deeper.push_back(first + i);
    }
    positions = std::move(deeper);
  }
  return positions;
}

// Stores the values in a box of the array. Only an array of one dimension grows to take the box.
Value AssignBox(const ArrayView& array, std::span<const Dimension> box,
                std::span<const Value> values, Arena& arena) {
  std::vector<Dimension> shape(array.dimensions().begin(), array.dimensions().end());
  std::span<Value> elements = array.Elements(arena);
  if (shape.size() == 1) {
    const Dimension old = shape[0];
    shape[0] = Spanning(std::min(old.lower, box[0].lower), std::max(old.upper(), box[0].upper()));
    const std::span<Value> grown = arena.NewArray<Value>(shape[0].length);
    std::ranges::copy(elements, grown.begin() + (old.lower - shape[0].lower));
    elements = grown;
  }
  for (size_t d = 0; d < shape.size(); ++d) {
    if (box[d].lower < shape[d].lower || box[d].upper() > shape[d].upper()) {
      throw SubscriptError("array subscript out of range");
    }
  }
  const std::vector<size_t> positions = Positions(shape, box);
  if (positions.size() > values.size()) throw SubscriptError("source array too small");
  for (size_t i = 0; i < positions.size(); ++i) elements[positions[i]] = values[i];
  return array.Rebuild(elements, shape, arena);
}

// Elements decide first, with nulls last; then the shape.
int CompareArrays(Value left_value, Value right_value) {
  CheckStack();
  const ArrayView left(left_value);
  const ArrayView right(right_value);
  const Ordering& ordering = builtin::OrderingOf(left.representation());
  for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    if (const int order = builtin::CompareNullsLast(ordering, left[i], right[i])) return order;
  }
  const auto shape = [](const ArrayView& array) {
    std::array<int64_t, 2 + 2 * kMaxArrayDimensions> parts = {std::ssize(array),
                                                              std::ssize(array.dimensions())};
    for (size_t d = 0; d < array.dimensions().size(); ++d) {
      parts[2 + d] = array.dimensions()[d].length;
      parts[2 + kMaxArrayDimensions + d] = array.dimensions()[d].lower;
    }
    return parts;
  };
  return builtin::ThreeWay(shape(left), shape(right));
}

uint64_t HashArray(Value value) {
  CheckStack();
  const ArrayView array(value);
  const Ordering& ordering = builtin::OrderingOf(array.representation());
  uint64_t hash = 1;
  for (size_t i = 0; i < array.size(); ++i) {
    hash = builtin::CombineHashes(hash, array[i].is_null() ? 0 : ordering.hash(array[i]));
  }
  return hash;
}

void AppendPlainArrayKey(Value value, std::string& out) {
  const ArrayView array(value);
  AppendArrayKey(array, ValueOrder(builtin::OrderingOf(array.representation())), out);
}

}  // namespace

void AppendArrayKey(const ArrayView& array, const ValueOrder& of_elements, std::string& out) {
  CheckStack();
  for (size_t i = 0; i < array.size(); ++i) of_elements.AppendNullableKey(array[i], out);
  out += '\0';
  out += static_cast<char>(array.dimensions().size());
  for (const Dimension& each : array.dimensions()) builtin::AppendIntegerKey(each.length, out);
  for (const Dimension& each : array.dimensions()) builtin::AppendIntegerKey(each.lower, out);
}

ArrayView::ArrayView(Value array) {
  const std::string_view bytes = array.AsBytes();
  const auto header = Load<ArrayHeader>(bytes.data());
  element_type_ = header.element;
  representation_ = header.representation;
  width_ = representation().width;
  dimension_count_ = header.dimensions;
  size_ = dimension_count_ == 0 ? 0 : 1;
  const char* next = bytes.data() + sizeof header;
  for (size_t d = 0; d < dimension_count_; ++d, next += sizeof(Dimension)) {
    dimensions_[d] = Load<Dimension>(next);
    size_ *= dimensions_[d].length;
  }
  nulls_ = header.has_nulls != 0 ? next : nullptr;
  slots_ = next + (nulls_ != nullptr ? BitmapBytes(size_) : 0);
  payload_ = {slots_ + size_ * (width_ == 0 ? kOffsetBytes : width_), bytes.data() + bytes.size()};
}

Value ArrayView::operator[](size_t index) const {
  if (nulls_ != nullptr && (nulls_[index / 8] >> index % 8 & 1) != 0) return Value::Null();
  const char* slot = slots_ + index * width_;
  if (width_ == 8) return Value::Int(Load<int64_t>(slot));
  if (width_ == 4) return Value::Int(Load<int32_t>(slot));
  if (width_ == 2) return Value::Int(Load<int16_t>(slot));
  if (width_ == 1) return Value::Int(Load<int8_t>(slot));
  slot = slots_ + index * kOffsetBytes;
  const uint32_t start = index == 0 ? 0 : Load<uint32_t>(slot - kOffsetBytes);
  return Value::Bytes(payload_.substr(start, Load<uint32_t>(slot) - start));
}

std::span<Value> ArrayView::Elements(Arena& arena) const {
  const std::span<Value> elements = arena.NewArray<Value>(size_);
  builtin::Pace pace;
  for (size_t i = 0; i < size_; ++i, pace.Step(sizeof(Value))) elements[i] = (*this)[i];
  return elements;
}

void ArrayView::AppendTo(std::vector<Value>& elements) const {
  builtin::Pace pace;
  for (size_t i = 0; i < size_; ++i, pace.Step(sizeof(Value))) elements.push_back((*this)[i]);
}

Value ArrayView::Rebuild(std::span<const Value> elements, std::span<const Dimension> dimensions,
                         Arena& arena) const {
  return Build(element_type_, representation(), elements, dimensions, arena);
}

Value MakeArray(const Type& element, std::span<const Value> elements, Arena& arena, int32_t lower) {
  const Dimension dimension{static_cast<int32_t>(elements.size()), lower};
  return MakeArray(element, elements, {&dimension, 1}, arena);
}

Value MakeArray(const Type& element, std::span<const Value> elements,
                std::span<const Dimension> dimensions, Arena& arena) {
  return Build(element.oid, BuiltinType(element.representation), elements, dimensions, arena);
}

Value StackArrays(const Type& element, std::span<const Value> arrays, Arena& arena) {
  const Value empty = MakeArray(element, {}, arena);
  if (arrays.empty()) return empty;
  const ArrayView first(arrays[0].is_null() ? empty : arrays[0]);
  builtin::CheckArraySize(first.size() * arrays.size());
  std::vector<Value> elements;
  for (const Value value : arrays) {
    const ArrayView array(value.is_null() ? empty : value);
    if (!std::ranges::equal(array.dimensions(), first.dimensions())) {
      throw SubscriptError(
          "multidimensional arrays must have array expressions with matching dimensions");
    }
    YieldPoint();
    array.AppendTo(elements);
  }
  std::vector<Dimension> shape = {{static_cast<int32_t>(arrays.size())}};
  shape.insert(shape.end(), first.dimensions().begin(), first.dimensions().end());
  return MakeArray(element, elements, shape, arena);
}

Value ArrayElement(Value array, std::span<const int32_t> subscripts) {
  if (array.is_null()) return array;
  const ArrayView view(array);
  if (subscripts.size() != view.dimensions().size()) return Value::Null();
  size_t position = 0;
  for (size_t d = 0; d < subscripts.size(); ++d) {
    const Dimension dimension = view.dimensions()[d];
    if (subscripts[d] < dimension.lower || subscripts[d] > dimension.upper()) return Value::Null();
    position = position * dimension.length + (subscripts[d] - dimension.lower);
  }
  return view[position];
}

std::optional<Value> ArrayView::TrySet(int64_t index, Value element, Arena& arena) const {
  if (dimension_count_ != 1 || nulls_ != nullptr || element.is_null() || index < 0 ||
      index > std::ssize(*this) || dimensions_[0].upper() >= INT32_MAX - 1)
    return std::nullopt;
  const auto position = static_cast<size_t>(index);
  const size_t count = std::max(size_, position + 1);
  builtin::CheckArraySize(count);
  const std::string_view old = position < size_ && width_ == 0 ? (*this)[position].AsBytes()
                                                               : payload_.substr(payload_.size());
  const std::string_view bytes = width_ == 0 ? element.AsBytes() : std::string_view();
  const size_t slot_bytes = width_ == 0 ? kOffsetBytes : width_;
  const size_t size = sizeof(ArrayHeader) + sizeof(Dimension) + count * slot_bytes +
                      payload_.size() - old.size() + bytes.size();

  char* const start = arena.Allocate(size);
  Put(start, ArrayHeader{element_type_, static_cast<uint16_t>(representation_), 1, 0});
  Put(start + sizeof(ArrayHeader), Dimension{static_cast<int32_t>(count), dimensions_[0].lower});
  char* const slots = start + sizeof(ArrayHeader) + sizeof(Dimension);
  std::memcpy(slots, slots_, size_ * slot_bytes);
  const size_t before = old.data() - payload_.data();
  const int64_t word = width_ == 0 ? static_cast<int64_t>(before + bytes.size()) : element.AsInt();
  std::memcpy(slots + position * slot_bytes, &word, slot_bytes);
  for (size_t i = position + 1; width_ == 0 && i < count; ++i) {
    char* slot = slots + i * kOffsetBytes;
    Put(slot, static_cast<uint32_t>(Load<uint32_t>(slot) + bytes.size() - old.size()));
  }
  char* end = slots + count * slot_bytes;
  for (const std::string_view piece :
       {payload_.substr(0, before), bytes, payload_.substr(before + old.size())})
    end = std::ranges::copy(piece, end).out;
  return Value::Bytes({start, size});
}

Value AssignArrayElement(const Type& element, Value array, std::span<const int32_t> subscripts,
                         Value value, Arena& arena) {
  const std::span<Dimension> box = arena.NewArray<Dimension>(subscripts.size());
  for (size_t d = 0; d < box.size(); ++d) box[d] = {1, subscripts[d]};
  if (array.is_null() || ArrayView(array).size() == 0)
    return MakeArray(element, {&value, 1}, box, arena);
  const ArrayView view(array);
  if (box.size() != view.dimensions().size())
    throw SubscriptError("wrong number of array subscripts");
  const std::optional<Value> quick =
      view.TrySet(int64_t{subscripts[0]} - view.dimensions()[0].lower, value, arena);
  return quick ? *quick : AssignBox(view, box, {&value, 1}, arena);
}

Value ArraySlice(Value array, std::span<const SliceBounds> bounds, Arena& arena) {
  if (array.is_null()) return array;
  const ArrayView view(array);
  if (bounds.size() > view.dimensions().size()) return view.Rebuild({}, {}, arena);
  std::vector<Dimension> box(view.dimensions().begin(), view.dimensions().end());
  for (size_t d = 0; d < bounds.size(); ++d) {
    const int32_t lower = std::max(box[d].lower, bounds[d].lower.value_or(INT32_MIN));
    const int32_t upper = std::min(box[d].upper(), bounds[d].upper.value_or(INT32_MAX));
    if (lower > upper) return view.Rebuild({}, {}, arena);
    box[d] = Spanning(lower, upper);
  }
  std::vector<Value> elements;
  for (const size_t position : Positions(view.dimensions(), box))
    elements.push_back(view[position]);
  for (Dimension& dimension : box) dimension.lower = 1;
  return view.Rebuild(elements, box, arena);
}

Value AssignArraySlice(Value array, std::span<const SliceBounds> bounds, Value source,
                       Arena& arena) {
  if (source.is_null()) return array;
  const ArrayView values(source);
  const ArrayView view(array.is_null() ? values.Rebuild({}, {}, arena) : array);
  const bool is_empty = view.size() == 0;
  std::vector<Dimension> box(view.dimensions().begin(), view.dimensions().end());
  if (is_empty) box.resize(bounds.size());
  if (bounds.size() > box.size()) throw SubscriptError("wrong number of array subscripts");
  size_t count = 1;
  for (size_t d = 0; d < bounds.size(); ++d) {
    if (is_empty && (!bounds[d].lower || !bounds[d].upper)) {
      throw SubscriptError("array slice subscript must provide both boundaries");
    }
    const int32_t lower = bounds[d].lower.value_or(box[d].lower);
    const int32_t upper = bounds[d].upper.value_or(box[d].upper());
    // An empty array may be given an empty slice.
    if (lower > int64_t{upper} + (is_empty ? 1 : 0))
      throw SubscriptError("upper bound cannot be less than lower bound");
    box[d] = Spanning(lower, upper);
    builtin::CheckArraySize(count *= box[d].length);
  }
  if (!is_empty) return AssignBox(view, box, values.Elements(arena), arena);
  if (count > values.size()) throw SubscriptError("source array too small");
  return view.Rebuild(values.Elements(arena).first(count), box, arena);
}

}  // namespace throngdb::inline types_layer

namespace throngdb::builtin {

const Ordering kArrayOrdering = {CompareArrays, HashArray, AppendPlainArrayKey};

}  // namespace throngdb::builtin
