#include "table/heap/row_codec.h"

#include <algorithm>
#include <cstring>

#include "base/bytes.h"
#include "base/error.h"

namespace throngdb::inline table_layer {
namespace {

// From 1 to 8, a tag is the width of a word.
constexpr uint8_t kNullTag = 0;
constexpr uint8_t kLargeTag = 9;
constexpr uint8_t kLongBytesTag = 10;   // A 32-bit length follows.
constexpr uint8_t kShortBytesTag = 11;  // Plus the length.
constexpr size_t kMaxShortBytes = UINT8_MAX - kShortBytesTag;

[[noreturn]] void ThrowMalformedRow() {
  throw Error(sqlstate::kDataCorrupted, "a stored row is malformed");
}

class FieldReader {
 public:
  explicit FieldReader(std::string_view payload)
      : next_(payload.data()),
        end_(next_ + payload.size()),
        count_(Load<uint16_t>(Take(sizeof(uint16_t)))) {}

  size_t count() const { return count_; }
  const char* position() const { return next_; }

  [[gnu::always_inline]] StoredField Next() {
    const auto tag = static_cast<uint8_t>(*Take(1));
    if (tag >= kShortBytesTag) return {TakeBytes(tag - kShortBytesTag)};
    if (tag == sizeof(int32_t)) return TakeWord<int32_t>();
    if (tag == sizeof(int64_t)) return TakeWord<int64_t>();
    if (tag == kNullTag) return {};
    if (tag == sizeof(int8_t)) return TakeWord<int8_t>();
    if (tag == sizeof(int16_t)) return TakeWord<int16_t>();
    if (tag == kLongBytesTag) return {TakeBytes(Load<uint32_t>(Take(sizeof(uint32_t))))};
    if (tag != kLargeTag) ThrowMalformedRow();
    return {.value = TakeBytes(sizeof(LargeRef)), .large = true};
  }

 private:
  const char* Take(size_t bytes) {
    if (bytes > static_cast<size_t>(end_ - next_)) ThrowMalformedRow();
    return std::exchange(next_, next_ + bytes);
  }
  Value TakeBytes(size_t bytes) { return Value::Bytes({Take(bytes), bytes}); }
  template <typename Word>
  StoredField TakeWord() {
    return {Value::Int(Load<Word>(Take(sizeof(Word)))), sizeof(Word)};
  }

  const char* next_;
  const char* end_;
  size_t count_;
};

size_t WordBytes(const StoredField& field) {
  return field.width == 0 ? sizeof(int64_t) : field.width;
}

[[gnu::always_inline]] inline char* EncodeField(const StoredField& field, char* out) {
  if (field.value.is_null()) {
    *out = kNullTag;
    return out + 1;
  }
  if (!field.value.is_bytes()) {
    const int64_t word = field.value.AsInt();
    const size_t width = WordBytes(field);
    *out++ = static_cast<char>(width);
    if (width == sizeof(int32_t)) {
      Put(out, static_cast<int32_t>(word));
    } else if (width == sizeof(int64_t)) {
      Put(out, word);
    } else {
      std::memcpy(out, &word, width);
    }
    return out + width;
  }
  const std::string_view bytes = field.value.AsBytes();
  if (field.large) {
    *out++ = kLargeTag;
  } else if (bytes.size() <= kMaxShortBytes) {
    *out++ = static_cast<char>(kShortBytesTag + bytes.size());
  } else {
    *out++ = kLongBytesTag;
    Put(out, static_cast<uint32_t>(bytes.size()));
    out += sizeof(uint32_t);
  }
  return std::copy(bytes.begin(), bytes.end(), out);
}

}  // namespace

size_t EncodedFieldBytes(const StoredField& field) {
  if (!field.value.is_bytes()) return field.value.is_null() ? 1 : 1 + WordBytes(field);
  const size_t size = field.value.AsBytes().size();
  return 1 + size + (size > kMaxShortBytes ? sizeof(uint32_t) : 0);
}

size_t EncodedRowBytes(const TableRef& table, std::span<const Value> values) {
  size_t bytes = sizeof(uint16_t);
  for (size_t column = 0; column < values.size(); ++column) {
    bytes += EncodedFieldBytes({values[column], table.widths[column]});
  }
  return bytes;
}

void EncodeRow(const TableRef& table, std::span<const Value> values, char* out) {
  Put(out, static_cast<uint16_t>(values.size()));
  out += sizeof(uint16_t);
  for (size_t column = 0; column < values.size(); ++column) {
    out = EncodeField({values[column], table.widths[column]}, out);
  }
}

std::string EncodeFields(std::span<const StoredField> fields) {
  size_t bytes = sizeof(uint16_t);
  for (const StoredField& field : fields) bytes += EncodedFieldBytes(field);
  std::string payload(bytes, '\0');
  Put(payload.data(), static_cast<uint16_t>(fields.size()));
  char* out = payload.data() + sizeof(uint16_t);
  for (const StoredField& field : fields) out = EncodeField(field, out);
  return payload;
}

std::vector<StoredField> ParseFields(std::string_view payload) {
  FieldReader reader(payload);
  std::vector<StoredField> fields(reader.count());
  for (StoredField& field : fields) field = reader.Next();
  return fields;
}

bool DecodeRow(std::string_view payload, const TableRef& table, RowTarget target,
               FunctionRef<Value(const LargeRef&)> read_large) {
  FieldReader reader(payload);
  const size_t stored = std::min(reader.count(), target.values.size());
  for (size_t column = 0; column < stored; ++column) {
    const StoredField field = reader.Next();
    // A word would be taken for the address of bytes.
    if (field.width != 0 && table.widths[column] == 0) ThrowMalformedRow();
    if (!field.large) [[likely]] {
      target.values[column] = field.value;
    } else if (target.wanted.empty() || target.wanted[column] != 0) {
      target.values[column] = read_large(Load<LargeRef>(field.value.AsBytes().data()));
      if (target.values[column].is_null()) return false;
    }
  }
  for (size_t column = stored; column < target.values.size(); ++column) {
    target.values[column] = MissingValue(table, column);
  }
  return true;
}

size_t SpliceRow(std::string_view payload, const TableRef& table, const RowUpdate& update,
                 std::span<char> out) {
  FieldReader reader(payload);
  const size_t affected = update.changed.empty() ? 0 : update.changed.back() + size_t{1};
  Put(out.data(), static_cast<uint16_t>(std::max(reader.count(), affected)));
  size_t size = sizeof(uint16_t);
  auto changed = update.changed.begin();
  for (size_t column = 0; column < affected; ++column) {
    StoredField field = column < reader.count()
                            ? reader.Next()
                            : StoredField{MissingValue(table, column), table.widths[column]};
    if (column == *changed) {
      if (field.large) return 0;
      field = {update.values[column], table.widths[column]};
      ++changed;
    }
    if (size + EncodedFieldBytes(field) > out.size()) return 0;
    size = EncodeField(field, out.data() + size) - out.data();
  }
  const std::string_view rest = payload.substr(reader.position() - payload.data());
  if (size + rest.size() > out.size()) return 0;
  return std::copy(rest.begin(), rest.end(), out.data() + size) - out.data();
}

}  // namespace throngdb::inline table_layer
