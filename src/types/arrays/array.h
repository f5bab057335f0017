// Array values. They describe themselves, so they can be compared and hashed without the catalog.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/core/type.h"
#include "types/core/value_order.h"

namespace throngdb::inline types_layer {

inline constexpr size_t kMaxArrayDimensions = 6;

struct Dimension {
  int32_t length = 0;
  int32_t lower = 1;

  int32_t upper() const { return lower + (length - 1); }
  bool operator==(const Dimension&) const = default;
};

// Reads an array in place.
class ArrayView {
 public:
  explicit ArrayView(Value array);

  Oid element_type() const { return element_type_; }

  // The built-in type that the elements look like: see `Type::representation`.
  const Type& representation() const { return BuiltinType(representation_); }

  // None if the array is empty.
  std::span<const Dimension> dimensions() const { return {dimensions_, dimension_count_}; }

  // The elements of all dimensions, with the last subscript varying fastest. Access is O(1).
  size_t size() const { return size_; }
  Value operator[](size_t index) const;
  std::span<Value> Elements(Arena& arena) const;
  void AppendTo(std::vector<Value>& elements) const;
  bool has_nulls() const { return nulls_ != nullptr; }

  // An array of the same element type.
  Value Rebuild(std::span<const Value> elements, std::span<const Dimension> dimensions,
                Arena& arena) const;

  // A copy in which the element at `index` is replaced, or appended if that is size(). It takes one
  // dimension and no nulls, and then copies in bulk.
  std::optional<Value> TrySet(int64_t index, Value element, Arena& arena) const;

 private:
  Oid element_type_;
  Oid representation_;
  size_t width_;
  size_t size_;
  size_t dimension_count_;
  Dimension dimensions_[kMaxArrayDimensions];
  const char* nulls_;
  const char* slots_;
  std::string_view payload_;
};

// As `Ordering::append_key`, with the elements in this order.
void AppendArrayKey(const ArrayView& array, const ValueOrder& of_elements, std::string& out);

// One dimension, starting at `lower`: that is 0 for an int2vector or an oidvector.
Value MakeArray(const Type& element, std::span<const Value> elements, Arena& arena,
                int32_t lower = 1);
Value MakeArray(const Type& element, std::span<const Value> elements,
                std::span<const Dimension> dimensions, Arena& arena);

// ARRAY[a, b] where a and b are arrays: the result has one more dimension.
Value StackArrays(const Type& element, std::span<const Value> arrays, Arena& arena);

// a[i][j]. Null if out of range.
Value ArrayElement(Value array, std::span<const int32_t> subscripts);

// a[i][j] = value. The array may be null.
Value AssignArrayElement(const Type& element, Value array, std::span<const int32_t> subscripts,
                         Value value, Arena& arena);

struct SliceBounds {
  std::optional<int32_t> lower;
  std::optional<int32_t> upper;
};

// a[i:j].
Value ArraySlice(Value array, std::span<const SliceBounds> bounds, Arena& arena);

// a[i:j] = source. The array may be null.
Value AssignArraySlice(Value array, std::span<const SliceBounds> bounds, Value source,
                       Arena& arena);

}  // namespace throngdb::inline types_layer
