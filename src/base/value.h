#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace throngdb::inline base_layer {

// One field of a row: null, a 64-bit word, or a view of bytes that something else owns.
//
// A value does not know its SQL type, so the table layer can store it without knowing either.
// Bytes have no alignment. Words narrower than 64 bits are kept sign-extended.
class Value {
 public:
  constexpr Value() = default;

  static constexpr Value Null() { return {}; }
  static constexpr Value Int(int64_t number) { return {number, 0, Form::kWord}; }
  static constexpr Value Bool(bool truth) { return Int(truth ? 1 : 0); }
  static constexpr Value Float(double number) { return Int(std::bit_cast<int64_t>(number)); }
  static Value Bytes(std::string_view bytes) {
    return {std::bit_cast<int64_t>(bytes.data()), static_cast<uint32_t>(bytes.size()),
            Form::kBytes};
  }

  constexpr bool is_null() const { return form_ == Form::kNull; }
  constexpr bool is_bytes() const { return form_ == Form::kBytes; }

  constexpr int64_t AsInt() const { return word_; }
  constexpr bool AsBool() const { return word_ != 0; }
  constexpr double AsFloat() const { return std::bit_cast<double>(word_); }
  std::string_view AsBytes() const { return {std::bit_cast<const char*>(word_), size_}; }

  // Same representation, which is stricter than SQL's equality. Two nulls are identical.
  bool Identical(Value other) const {
    return form_ == other.form_ &&
           (is_bytes() ? AsBytes() == other.AsBytes() : word_ == other.word_);
  }

 private:
  enum class Form : uint32_t { kNull, kWord, kBytes };

  constexpr Value(int64_t word, uint32_t size, Form form) : word_(word), size_(size), form_(form) {}

  int64_t word_ = 0;
  uint32_t size_ = 0;
  Form form_ = Form::kNull;
};

// The largest value, as in PostgreSQL.
inline constexpr uint32_t kMaxValueBytes = (1U << 30) - 1;

}  // namespace throngdb::inline base_layer
