#include "types/core/support.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <functional>

#include "types/core/pace.h"
#include "types/resolution/resolution.h"

namespace throngdb::builtin {
namespace {

class ListSource final : public RowSource {
 public:
  explicit ListSource(std::span<const Value> values) : rest_(values) {}

  bool Next(Context& /*context*/, std::span<Value> row) override {
    if (rest_.empty()) return false;
    std::copy_n(rest_.begin(), row.size(), row.begin());
    rest_ = rest_.subspan(row.size());
    return true;
  }

 private:
  std::span<const Value> rest_;
};

template <char (*Change)(char)>
std::string WithEachByte(std::string_view text) {
  std::string result(text);
  char* next = result.data();
  ForEachPiece(text, [&](std::string_view piece) {
    next = std::ranges::transform(piece, next, [](char c) { return Change(c); }).out;
  });
  return result;
}

}  // namespace

std::string_view TrimSpace(std::string_view text) {
  Pace pace;
  for (; !text.empty() && IsSpace(text.front()); pace.Step()) text.remove_prefix(1);
  for (; !text.empty() && IsSpace(text.back()); pace.Step()) text.remove_suffix(1);
  return text;
}

std::string Lowercase(std::string_view text) { return WithEachByte<ToLower>(text); }

std::string Uppercase(std::string_view text) { return WithEachByte<ToUpper>(text); }

bool EqualsIgnoringCase(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  for (size_t i = 0; i < left.size(); ++i) {
    if (ToLower(left[i]) != ToLower(right[i])) return false;
  }
  return true;
}

bool StartsWithIgnoringCase(std::string_view text, std::string_view prefix) {
  return EqualsIgnoringCase(text.substr(0, prefix.size()), prefix);
}

bool Consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view ConsumeWhile(std::string_view& text, bool (*test)(char)) {
  size_t length = 0;
  for (Pace pace; length < text.size() && test(text[length]); pace.Step()) ++length;
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(length);
  return taken;
}

void AppendInt(int64_t number, std::string& out, size_t width) {
  char digits[20];
  const size_t length = std::to_chars(digits, std::end(digits), Magnitude(number)).ptr - digits;
  if (number < 0) out += '-';
  if (length < width) out.append(width - length, '0');
  out.append(digits, length);
}

void AppendHex(std::string_view bytes, std::string& out) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  ForEachPiece(bytes, [&](std::string_view piece) {
    size_t at = out.size();
    out.resize(at + 2 * piece.size());
    for (const unsigned char byte : piece) {
      out[at++] = kDigits[byte >> 4];
      out[at++] = kDigits[byte & 15];
    }
  });
}

void AppendQuoted(std::string_view text, char quote, std::string& out) {
  out += quote;
  Pace pace;
  for (const char c : text) {
    if (c == quote) out += c;
    out += c;
    pace.Step();
  }
  out += quote;
}

Error InvalidInput(std::string_view type_name, std::string_view text) {
  return Error(sqlstate::kInvalidTextRepresentation, "invalid input syntax for type {}: \"{}\"",
               type_name, text);
}

Error InvalidBinary(std::string_view type_name) {
  return Error(sqlstate::kInvalidBinaryRepresentation, "invalid external \"{}\" value", type_name);
}

Error DivisionByZero() { return Error(sqlstate::kDivisionByZero, "division by zero"); }

void CheckValueSize(size_t bytes) {
  if (bytes > kMaxValueBytes) {
    throw Error(sqlstate::kProgramLimitExceeded, "requested length too large");
  }
}

void CheckArraySize(size_t elements) {
  constexpr size_t kLimit = kMaxValueBytes / sizeof(Value);
  if (elements > kLimit) {
    throw Error(sqlstate::kProgramLimitExceeded, "array size exceeds the maximum allowed ({})",
                kLimit);
  }
}

int32_t CheckedLength(std::span<const int32_t> modifiers, std::string_view type_name,
                      int32_t limit) {
  if (modifiers.size() != 1) throw Error(sqlstate::kInvalidParameterValue, "invalid type modifier");
  if (modifiers[0] < 1) {
    throw Error(sqlstate::kInvalidParameterValue, "length for type {} must be at least 1",
                type_name);
  }
  if (modifiers[0] > limit) {
    throw Error(sqlstate::kInvalidParameterValue, "length for type {} cannot exceed {}", type_name,
                limit);
  }
  return modifiers[0];
}

const Ordering& OrderingOf(const Type& type) {
  if (type.ordering == nullptr) {
    throw Error(sqlstate::kUndefinedFunction, "could not identify an equality operator for type {}",
                type.sql_name);
  }
  return *type.ordering;
}

// The finaliser of SplitMix64.
uint64_t MixHash(uint64_t word) {
  word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
  word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
  return word ^ (word >> 31);
}

uint64_t HashBytes(std::string_view bytes) { return std::hash<std::string_view>{}(bytes); }

// One byte holds the sign and the count of the significant bytes, which follow. A number has the
// same key whatever the width of its type.
void AppendIntegerKey(int64_t number, std::string& out) {
  const auto significant = static_cast<uint64_t>(number < 0 ? ~number : number);
  const int bytes = (64 - std::countl_zero(significant) + 7) / 8;
  char key[9];
  Put(key + 1, SwapBytes(number));
  key[8 - bytes] = static_cast<char>(number < 0 ? 0x7F - bytes : 0x80 + bytes);
  out.append(key + 8 - bytes, bytes + 1);
}

// A zero ends the key, so 0 and 1 inside it become 1 1 and 1 2.
void AppendBytesKey(std::string_view bytes, std::string& out) {
  Pace pace;
  for (const char byte : bytes) {
    pace.Step();
    if (byte == 0 || byte == 1) {
      out += '\1';
      out += static_cast<char>(byte + 1);
    } else {
      out += byte;
    }
  }
  out += '\0';
}

int CompareNullsLast(const Ordering& ordering, Value left, Value right) {
  if (left.is_null() || right.is_null()) return ThreeWay(left.is_null(), right.is_null());
  return ordering.compare(left, right);
}

void AppendNested(std::span<const Dimension> dimensions, std::string_view punctuation,
                  std::string& out, FunctionRef<void(size_t index)> append_element) {
  size_t next = 0;
  const auto append_list = [&](const auto& self, size_t depth) -> void {
    out += punctuation.front();
    for (int32_t i = 0; depth < dimensions.size() && i < dimensions[depth].length; ++i) {
      if (i > 0) out += punctuation.substr(1, punctuation.size() - 2);
      if (depth + 1 < dimensions.size()) {
        self(self, depth + 1);
      } else {
        append_element(next++);
      }
      CheckValueSize(out.size());
    }
    out += punctuation.back();
  };
  append_list(append_list, 0);
}

void CheckSentType(Oid sent, const Type& expected, std::string_view place) {
  // The OIDs of users' types differ from one server to the next.
  if (sent == expected.oid || sent >= oid::kFirstUser || expected.oid >= oid::kFirstUser) return;
  const Type* type = FindBuiltinType(sent);
  throw Error(sqlstate::kDatatypeMismatch,
              "binary data has {} type {} ({}) instead of expected {} ({})", place, sent,
              type == nullptr ? "???" : type->sql_name, expected.oid, expected.sql_name);
}

std::string_view BinaryReader::Take(size_t bytes) {
  if (bytes > rest_.size()) {
    throw Error(sqlstate::kProtocolViolation, "insufficient data left in message");
  }
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(bytes);
  return taken;
}

void BinaryReader::Finish() const {
  if (!rest_.empty()) {
    throw Error(sqlstate::kInvalidBinaryRepresentation, "incorrect binary data format");
  }
}

Value BinaryReader::ReadField(const Type& type, int32_t typmod, Context& context) {
  const auto length = Read<int32_t>();
  if (length == -1) {
    CheckDomains(type, Value::Null(), context);
    return Value::Null();
  }
  if (length < 0 || static_cast<size_t>(length) > rest_.size()) {
    throw Error(sqlstate::kInvalidBinaryRepresentation, "insufficient data left in message");
  }
  return type.Receive(Take(length), context, typmod);
}

void SendField(Value value, const Type& type, Context& context, std::string& out) {
  const size_t start = out.size();
  AppendBigEndian<int32_t>(out, -1);
  if (value.is_null()) return;
  type.Send(value, context, out);
  Put(out.data() + start, SwapBytes(static_cast<int32_t>(out.size() - start - 4)));
}

Value ReceiveWord(std::string_view bytes, const Type& type, Context& /*context*/) {
  BinaryReader reader(bytes);
  const int64_t word = type.length == 8   ? reader.Read<int64_t>()
                       : type.length == 4 ? reader.Read<int32_t>()
                       : type.length == 2 ? reader.Read<int16_t>()
                                          : reader.Read<int8_t>();
  reader.Finish();
  return Value::Int(word);
}

void SendWord(Value value, const Type& type, Context& /*context*/, std::string& out) {
  out.append(BytesOf(SwapBytes(value.AsInt())).substr(8 - type.length));
}

std::string ToText(Value value, const Type& type, Context& context) {
  std::string text;
  type.Print(value, context, text);
  return text;
}

Value CastValue(Value value, Oid source, Oid target, Context& context) {
  const Function* cast =
      FindCoercion(*context.registry, *context.types, source, target, CastContext::kExplicit)
          .value_or(Coercion{})
          .function;
  const CallSite site{.argument_types = {&source, 1}, .result_type = target};
  return cast == nullptr ? value : cast->scalar(Call{context, site, {&value, 1}});
}

std::string_view CastToText(Value value, const Type& type, Context& context) {
  return CastValue(value, type.oid, oid::kText, context).AsBytes();
}

void CheckDomains(const Type& type, Value value, Context& context) {
  for (const Type* level = &type; level->is_domain(); level = &context.TypeOf(level->base)) {
    context.domains->CheckDomain(*level, value);
  }
}

void StateBuffer::Append(std::string_view bytes, Arena& arena) {
  if (bytes.empty()) return;
  const size_t needed = size_ + bytes.size();
  if (needed > capacity_) {
    CheckValueSize(needed);
    capacity_ = std::clamp<size_t>(size_t{capacity_} * 2, needed, kMaxValueBytes);
    char* larger = arena.Allocate(capacity_);
    std::copy_n(data_, size_, larger);
    data_ = larger;
  }
  // The bytes may be this buffer's own.
  std::memmove(data_ + size_, bytes.data(), bytes.size());
  size_ = needed;
}

RowSource* ListRows(std::span<const Value> values, Arena& arena) {
  const std::span<Value> copy = arena.NewArray<Value>(values.size());
  std::copy(values.begin(), values.end(), copy.begin());
  return arena.New<ListSource>(copy);
}

std::optional<std::span<TypedValue>> VariadicArguments(const Call& call, size_t first) {
  if (!call.site.variadic_array) {
    const std::span<TypedValue> result = call.arena().NewArray<TypedValue>(call.size() - first);
    for (size_t i = 0; i < result.size(); ++i) {
      result[i] = {call[first + i], &call.TypeOf(first + i)};
    }
    return result;
  }
  if (call[first].is_null()) return std::nullopt;
  const ArrayView array(call[first]);
  const Type& element = call.context.TypeOf(array.element_type());
  const std::span<TypedValue> result = call.arena().NewArray<TypedValue>(array.size());
  for (size_t i = 0; i < result.size(); ++i) result[i] = {array[i], &element};
  return result;
}

Value Identity(const Call& call) { return call[0]; }

}  // namespace throngdb::builtin
