// The layout of jsonpath, which is a tree that is read in place.
//
// A value is a byte that is 1 for strict mode, the offset of the first step (uint32), and steps.
// A step is its `PathOp` in one byte, and three uint32: `next`, `first` and `second`. The last two
// are the offsets of operands unless the operation says otherwise. An offset of 0 stands for none.
//
// `next` links a chain, in which each step works on the items that the one before it gives. So
// `$.a[*] ? (@ > 1)` is kRoot, kKey, kAnyElement and kFilter, whose operand is a kGreater.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "types/json/jsonb.h"

namespace throngdb::builtin {

// Stored in tables.
enum class PathOp : uint8_t {
  // The start of a chain.
  kLiteral = 1,  // `first` counts the bytes after the step, which are a jsonb scalar.
  kVariable,     // Likewise, with its name as a string.
  kRoot,
  kCurrent,
  kLast,

  // Accessors.
  kKey = 10,  // As kVariable.
  kAnyKey,
  kAnyElement,
  kSubscripts,   // The operand is a chain of kRange.
  kRange,        // The second operand is absent without `to`.
  kDescendants,  // .**, from the level `first` to the level `second`.
  kFilter,

  // Arithmetic, which starts a chain too.
  kPlus = 20,
  kMinus,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kModulo,

  // Predicates. As the start of a chain they give true, false or null.
  kAnd = 30,
  kOr,
  kNot,
  kIsUnknown,
  kExists,
  kStartsWith,
  kLikeRegex,  // The second operand is a chain of two literals: the pattern and its flags.
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,

  // Methods. Their arguments are literals.
  kType = 50,
  kSize,
  kKeyValue,
  kAbs,
  kFloor,
  kCeiling,
  kDouble,
  kNumber,
  kDecimal,
  kInteger,
  kBigint,
  kBoolean,
  kString,
  kDatetime = 70,
  kDate,
  kTime,
  kTimeTz,
  kTimestamp,
  kTimestampTz,
};

constexpr bool IsArithmetic(PathOp op) { return op >= PathOp::kPlus && op <= PathOp::kModulo; }
constexpr bool IsPredicate(PathOp op) { return op >= PathOp::kAnd && op < PathOp::kType; }
constexpr bool IsComparison(PathOp op) { return op >= PathOp::kEqual && op < PathOp::kType; }
constexpr bool IsMethod(PathOp op) { return op >= PathOp::kType; }
constexpr bool IsMomentMethod(PathOp op) { return op >= PathOp::kDatetime; }

// Of an operator or a method. Empty for the rest.
std::string_view SpellingOf(PathOp op);

// A view of one step, which is false if there is none.
class PathStep {
 public:
  static constexpr size_t kBytes = 13;
  static constexpr size_t kNextAt = 1;
  static constexpr uint32_t kLastLevel = UINT32_MAX;

  PathStep(const char* path, uint32_t offset) : path_(path), offset_(offset) {}

  explicit operator bool() const { return offset_ != 0; }
  PathOp op() const { return static_cast<PathOp>(path_[offset_]); }
  PathStep next() const { return {path_, Word(0)}; }
  PathStep first() const { return {path_, Word(1)}; }
  PathStep second() const { return {path_, Word(2)}; }

  Jsonb literal() const { return Jsonb(Value::Bytes({path_ + offset_ + kBytes, Word(1)})); }
  // Of a key, a variable or a string.
  std::string_view text() const { return literal().scalar(); }

  uint32_t first_level() const { return Word(1); }
  uint32_t last_level() const { return Word(2); }

 private:
  uint32_t Word(size_t index) const {
    return Load<uint32_t>(path_ + offset_ + kNextAt + 4 * index);
  }

  const char* path_;
  uint32_t offset_;
};

class JsonPath {
 public:
  explicit JsonPath(Value value) : bytes_(value.AsBytes()) {}

  // The result is in the context's arena.
  static JsonPath Parse(std::string_view text, Context& context);

  Value value() const { return Value::Bytes(bytes_); }
  bool is_strict() const { return bytes_[0] != 0; }
  PathStep start() const { return {bytes_.data(), Load<uint32_t>(bytes_.data() + 1)}; }

  void Print(std::string& out) const;

 private:
  std::string_view bytes_;
};

}  // namespace throngdb::builtin
