// Values laid out one after another, each behind a tag. The reader must know how many there are.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/value.h"

namespace throngdb::packed {

enum class Tag : char { kNull, kNarrowWord, kWord, kBytes };

// An upper bound.
inline size_t MaxSize(Value value) {
  return 1 + sizeof(int64_t) + (value.is_bytes() ? value.AsBytes().size() : 0);
}

template <typename Word>
char* WriteTagged(char* to, Tag tag, Word word) {
  Put(to, tag);
  Put(to + 1, word);
  return to + 1 + sizeof word;
}

// Both return the place of the next value.
inline char* Write(char* to, Value value) {
  if (value.is_null()) {
    Put(to, Tag::kNull);
    return to + 1;
  }
  if (value.is_bytes()) {
    const std::string_view bytes = value.AsBytes();
    return std::ranges::copy(bytes,
                             WriteTagged(to, Tag::kBytes, static_cast<uint32_t>(bytes.size())))
        .out;
  }
  const auto narrow = static_cast<int32_t>(value.AsInt());
  return narrow == value.AsInt() ? WriteTagged(to, Tag::kNarrowWord, narrow)
                                 : WriteTagged(to, Tag::kWord, value.AsInt());
}

inline const char* Read(const char* from, Value& value) {
  const Tag tag = Load<Tag>(from++);
  if (tag == Tag::kNarrowWord) {
    value = Value::Int(Load<int32_t>(from));
    return from + sizeof(int32_t);
  }
  if (tag == Tag::kWord) {
    value = Value::Int(Load<int64_t>(from));
    return from + sizeof(int64_t);
  }
  if (tag == Tag::kBytes) {
    const auto size = Load<uint32_t>(from);
    value = Value::Bytes({from + sizeof size, size});
    return from + sizeof size + size;
  }
  value = Value::Null();
  return from;
}

// Makes `buffer` at least this large, or throws 54000.
void Grow(std::string& buffer, size_t bytes);

// The result lies in `buffer`.
std::string_view WriteRow(std::span<const Value> row, std::string& buffer);

inline void ReadRow(const char* from, std::span<Value> row) {
  for (Value& value : row) from = Read(from, value);
}

}  // namespace throngdb::packed
