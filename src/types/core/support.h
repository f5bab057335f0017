// Small helpers for writing types and functions. Private to this layer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/error.h"
#include "base/function_ref.h"
#include "types/arrays/array.h"
#include "types/core/function.h"

namespace throngdb::builtin {

__extension__ using Int128 = __int128;

// What PostgreSQL adds to the typmod of a numeric or of a string.
inline constexpr int32_t kTypmodOffset = 4;

constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char ToLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr char ToUpper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c; }
constexpr bool IsLetter(char c) { return ToLower(c) >= 'a' && ToLower(c) <= 'z'; }

// -1 if it is not a hexadecimal digit.
constexpr int HexValue(char c) {
  if (IsDigit(c)) return c - '0';
  return ToLower(c) >= 'a' && ToLower(c) <= 'f' ? ToLower(c) - 'a' + 10 : -1;
}

template <typename T>
constexpr int ThreeWay(const T& left, const T& right) {
  return left < right ? -1 : right < left ? 1 : 0;
}

constexpr int64_t FloorDivide(int64_t dividend, int64_t positive_divisor) {
  return dividend / positive_divisor - (dividend % positive_divisor < 0 ? 1 : 0);
}
constexpr int64_t FloorModulo(int64_t dividend, int64_t positive_divisor) {
  const int64_t remainder = dividend % positive_divisor;
  return remainder < 0 ? remainder + positive_divisor : remainder;
}
constexpr uint64_t Magnitude(int64_t number) {
  return number < 0 ? 0 - static_cast<uint64_t>(number) : static_cast<uint64_t>(number);
}
constexpr bool FitsInt32(int64_t number) { return number == static_cast<int32_t>(number); }

constexpr char32_t JoinSurrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

std::string_view TrimSpace(std::string_view text);
std::string Lowercase(std::string_view text);
std::string Uppercase(std::string_view text);
bool EqualsIgnoringCase(std::string_view left, std::string_view right);
bool StartsWithIgnoringCase(std::string_view text, std::string_view prefix);

// Removes the prefix if it is there.
bool Consume(std::string_view& text, std::string_view prefix);

// Removes and returns the leading characters that pass the test.
std::string_view ConsumeWhile(std::string_view& text, bool (*test)(char));

// Pads the digits with zeros to at least `width`.
void AppendInt(int64_t number, std::string& out, size_t width = 0);
void AppendHex(std::string_view bytes, std::string& out);

// Doubles each `quote` inside.
void AppendQuoted(std::string_view text, char quote, std::string& out);

Error InvalidInput(std::string_view type_name, std::string_view text);
Error InvalidBinary(std::string_view type_name);
Error DivisionByZero();

// Throws 54000 if a value cannot be this long.
void CheckValueSize(size_t bytes);

// Throws 54000 if an array cannot have this many elements.
void CheckArraySize(size_t elements);

// The one modifier of a type such as varchar(n), checked.
int32_t CheckedLength(std::span<const int32_t> modifiers, std::string_view type_name,
                      int32_t limit);

// Throws 42883 if the type has none.
const Ordering& OrderingOf(const Type& type);

uint64_t MixHash(uint64_t word);
inline uint64_t CombineHashes(uint64_t first, uint64_t next) { return MixHash(first * 31 + next); }
uint64_t HashBytes(std::string_view bytes);

// Keys as `Ordering::append_key` describes them.
void AppendIntegerKey(int64_t number, std::string& out);
void AppendBytesKey(std::string_view bytes, std::string& out);

// For the parts of arrays and records. A key starts with 1, or is just 2 for a null.
int CompareNullsLast(const Ordering& ordering, Value left, Value right);

// Lays out an array's elements. `punctuation` is what opens, separates and closes a list: "{,}".
void AppendNested(std::span<const Dimension> dimensions, std::string_view punctuation,
                  std::string& out, FunctionRef<void(size_t index)> append_element);

// Throws if binary data names another built-in type than the one expected.
void CheckSentType(Oid sent, const Type& expected, std::string_view place);

// Reads a value's binary form, and throws if it ends too soon.
class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : rest_(bytes) {}

  template <typename T>
  T Read() {
    return LoadBigEndian<T>(Take(sizeof(T)).data());
  }
  std::string_view Take(size_t bytes);
  size_t remaining() const { return rest_.size(); }

  // Throws if bytes are left over.
  void Finish() const;

  // A length, then that many bytes; a length of -1 is a null.
  Value ReadField(const Type& type, int32_t typmod, Context& context);

 private:
  std::string_view rest_;
};

// The reverse of `BinaryReader::ReadField`.
void SendField(Value value, const Type& type, Context& context, std::string& out);

// For a type whose binary form is one signed number as wide as `Type::length`.
Value ReceiveWord(std::string_view bytes, const Type& type, Context& context);
void SendWord(Value value, const Type& type, Context& context, std::string& out);

// For a type that is held as its text.
void PrintText(Value value, const Type& type, Context& context, std::string& out);
Value ReceiveText(std::string_view bytes, const Type& type, Context& context);
void SendText(Value value, const Type& type, Context& context, std::string& out);

std::string ToText(Value value, const Type& type, Context& context);

// There must be such a cast.
Value CastValue(Value value, Oid source, Oid target, Context& context);

// As value::text, which differs from the type's text form for bool, bpchar and inet.
std::string_view CastToText(Value value, const Type& type, Context& context);

// Checks the constraints of the type, if it is a domain, and of every domain under it.
void CheckDomains(const Type& type, Value value, Context& context);

// Bytes that grow inside an arena. All zero is empty, so it can be part of an aggregate's state.
class StateBuffer {
 public:
  void Append(std::string_view bytes, Arena& arena);
  void Assign(std::string_view bytes, Arena& arena) {
    size_ = 0;
    Append(bytes, arena);
  }
  std::string_view view() const { return {data_, size_}; }

 private:
  char* data_;
  uint32_t size_;
  uint32_t capacity_;
};

// One value, which each step may replace. All zero is null.
struct StateValue {
  Value value;
  StateBuffer bytes;

  void Set(Value next, Arena& arena) {
    if (next.is_bytes()) bytes.Assign(next.AsBytes(), arena);
    value = next.is_bytes() ? Value::Bytes(bytes.view()) : next;
  }
};

// Values, copied into an arena. All zero is empty.
class StateList {
 public:
  void Append(Value value, Arena& arena) { buffer_.Append(BytesOf(arena.Copy(value)), arena); }
  std::span<const Value> values() const {
    return {reinterpret_cast<const Value*>(buffer_.view().data()),
            buffer_.view().size() / sizeof(Value)};
  }

 private:
  StateBuffer buffer_;
};

// Describes an aggregate whose functions take the state by its own type.
template <typename State, void (*Step)(State&, Arena&, const Call&),
          Value (*Finish)(const State&, const Call&)>
inline constexpr Aggregate kAggregate = {sizeof(State),
                                         [](void* state, Arena& arena, const Call& call) {
                                           Step(*static_cast<State*>(state), arena, call);
                                         },
                                         [](const void* state, const Call& call) {
                                           return Finish(*static_cast<const State*>(state), call);
                                         }};

// The rows of a set that is computed at once: `values` holds them one after another, and is copied.
RowSource* ListRows(std::span<const Value> values, Arena& arena);

struct TypedValue {
  Value value;
  const Type* type = nullptr;
};

// The arguments from `first` on, with an array that was marked VARIADIC taken apart.
// Nothing if that array is null.
std::optional<std::span<TypedValue>> VariadicArguments(const Call& call, size_t first);

// The type that a cast produces: what is under the domain, if it is asked for one.
inline const Type& CastTarget(const Call& call) {
  return call.context.types->BaseTypeOf(call.site.result_type);
}

// A function that returns its first argument.
Value Identity(const Call& call);
Value RandomUuid(const Call& call);

}  // namespace throngdb::builtin
