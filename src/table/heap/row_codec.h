// A row's payload: a 16-bit count of fields, and the fields, each starting with a tag byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "base/value.h"
#include "table/table.h"

namespace throngdb::inline table_layer {

// A row with more than this has its largest values stored apart.
inline constexpr size_t kInlineRowBytes = 2000;

// Finds bytes that are stored apart, as a chain of fragments in the same heap.
struct LargeRef {
  RowId first = RowId::kNone;
  uint32_t bytes = 0;
  uint32_t tag = 0;  // Tells the fragments from whatever takes their slots later.
};

struct StoredField {
  Value value;  // The bytes of a LargeRef if `large`.
  uint8_t width = 0;
  bool large = false;
};

size_t EncodedRowBytes(const TableRef& table, std::span<const Value> values);
void EncodeRow(const TableRef& table, std::span<const Value> values, char* out);

size_t EncodedFieldBytes(const StoredField& field);
std::string EncodeFields(std::span<const StoredField> fields);
std::vector<StoredField> ParseFields(std::string_view payload);

// The value of a column in rows that were stored before it was added.
inline Value MissingValue(const TableRef& table, size_t column) {
  return column < table.missing.size() ? table.missing[column] : Value::Null();
}

// `read_large` is called for each wanted value that is stored apart. False if it gives null.
bool DecodeRow(std::string_view payload, const TableRef& table, RowTarget target,
               FunctionRef<Value(const LargeRef&)> read_large);

// Writes the updated payload and returns its size. Zero if it does not fit, or if a changed value
// was stored apart.
size_t SpliceRow(std::string_view payload, const TableRef& table, const RowUpdate& update,
                 std::span<char> out);

}  // namespace throngdb::inline table_layer
