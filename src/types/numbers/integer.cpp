// bool, int2, int4 and int8.

#include <charconv>
#include <numeric>

#include "types/core/builtin.h"
#include "types/numbers/digits.h"
#include "types/numbers/numbers.h"

namespace throngdb::builtin {
namespace {

Value ParseBool(std::string_view text, const Type& type, Context& /*context*/) {
  const std::string_view word = TrimSpace(text);
  const auto abbreviates = [&](std::string_view full, size_t shortest) {
    return word.size() >= shortest && StartsWithIgnoringCase(full, word);
  };
  if (abbreviates("true", 1) || abbreviates("yes", 1) || abbreviates("on", 2) || word == "1") {
    return Value::Bool(true);
  }
  if (abbreviates("false", 1) || abbreviates("no", 1) || abbreviates("off", 2) || word == "0") {
    return Value::Bool(false);
  }
  throw InvalidInput(type.sql_name, text);
}

void PrintBool(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  out += value.AsBool() ? 't' : 'f';
}

Value ReceiveBool(std::string_view bytes, const Type& type, Context& context) {
  return Value::Bool(ReceiveWord(bytes, type, context).AsBool());
}

bool Fits(Int128 number, Oid type) {
  if (type == oid::kInt4) return number == static_cast<int32_t>(number);
  if (type == oid::kInt2) return number == static_cast<int16_t>(number);
  return number == static_cast<int64_t>(number);
}

// Nearly every integer is a few digits and perhaps a minus, which cannot overflow.
std::optional<int64_t> ParseShortInteger(std::string_view text) {
  constexpr size_t kMostDigits = 18;
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  if (text.empty() || text.size() > kMostDigits) return std::nullopt;
  int64_t number = 0;
  for (const char c : text) {
    if (!IsDigit(c)) return std::nullopt;
    number = number * 10 + (c - '0');
  }
  return negative ? -number : number;
}

Value ParseInteger(std::string_view text, const Type& type, Context& /*context*/) {
  if (const auto number = ParseShortInteger(text); number && Fits(*number, type.oid)) {
    return Value::Int(*number);
  }
  std::string_view rest = TrimSpace(text);
  const bool negative = Consume(rest, "-");
  if (!negative) Consume(rest, "+");
  const int base = ConsumeBasePrefix(rest);
  std::string joined;
  const std::string_view digits = ConsumeDigitGroups(rest, base, joined);
  uint64_t magnitude = 0;
  const std::errc error = std::from_chars(digits.begin(), digits.end(), magnitude, base).ec;
  const Int128 number = negative ? -Int128{magnitude} : Int128{magnitude};
  if (error == std::errc::result_out_of_range || !Fits(number, type.oid)) {
    throw Error(sqlstate::kNumericValueOutOfRange, "value \"{}\" is out of range for type {}", text,
                type.sql_name);
  }
  if (digits.empty() || !rest.empty()) throw InvalidInput(type.sql_name, text);
  return Value::Int(static_cast<int64_t>(number));
}

void PrintInteger(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  AppendInt(value.AsInt(), out);
}

// One function serves every width: it works in a wider one, and the result type sets the range.
Value IntegerResult(const Call& call, Int128 number) {
  return CheckedInteger(number, call.site.result_type);
}

Value Narrow(const Call& call) { return CheckedInteger(call.Int(0), CastTarget(call).oid); }
Value IntegerAdd(const Call& call) {
  return IntegerResult(call, Int128{call.Int(0)} + call.Int(1));
}
Value IntegerSubtract(const Call& call) {
  return IntegerResult(call, Int128{call.Int(0)} - call.Int(1));
}
Value IntegerMultiply(const Call& call) {
  return IntegerResult(call, Int128{call.Int(0)} * call.Int(1));
}
Value IntegerNegate(const Call& call) { return IntegerResult(call, -Int128{call.Int(0)}); }
Value IntegerAbsolute(const Call& call) { return IntegerResult(call, Magnitude(call.Int(0))); }

Value IntegerDivide(const Call& call) {
  if (call.Int(1) == 0) throw DivisionByZero();
  return call.Int(1) == -1 ? IntegerNegate(call) : Value::Int(call.Int(0) / call.Int(1));
}

Value IntegerModulo(const Call& call) {
  if (call.Int(1) == 0) throw DivisionByZero();
  return Value::Int(call.Int(1) == -1 ? 0 : call.Int(0) % call.Int(1));
}

Value Gcd(const Call& call) {
  return IntegerResult(call, std::gcd(Magnitude(call.Int(0)), Magnitude(call.Int(1))));
}

Value Lcm(const Call& call) {
  const uint64_t left = Magnitude(call.Int(0));
  const uint64_t right = Magnitude(call.Int(1));
  return IntegerResult(call, left == 0 ? 0 : Int128{left / std::gcd(left, right)} * right);
}

Value BitAnd(const Call& call) { return Value::Int(call.Int(0) & call.Int(1)); }
Value BitOr(const Call& call) { return Value::Int(call.Int(0) | call.Int(1)); }
Value BitXor(const Call& call) { return Value::Int(call.Int(0) ^ call.Int(1)); }
Value BitNot(const Call& call) { return Value::Int(~call.Int(0)); }

int ShiftCount(const Call& call) {
  return static_cast<int>(call.Int(1) & (call.site.result_type == oid::kInt8 ? 63 : 31));
}

Value ShiftLeft(const Call& call) {
  const int64_t shifted = call.Int(0) << ShiftCount(call);
  if (call.site.result_type == oid::kInt2) return Value::Int(static_cast<int16_t>(shifted));
  return Value::Int(call.site.result_type == oid::kInt4 ? static_cast<int32_t>(shifted) : shifted);
}

Value ShiftRight(const Call& call) { return Value::Int(call.Int(0) >> ShiftCount(call)); }

template <int Base>
Value ToBase(const Call& call) {
  const uint64_t mask = call.site.argument_types[0] == oid::kInt4 ? UINT32_MAX : UINT64_MAX;
  char digits[64];
  return call.Copy({digits, std::to_chars(digits, std::end(digits), call.Int(0) & mask, Base).ptr});
}

Value IntegerToBytes(const Call& call) {
  std::string bytes;
  SendWord(call[0], call.context.types->BaseTypeOf(call.site.argument_types[0]), call.context,
           bytes);
  return call.Copy(bytes);
}

// The most significant byte comes first, and missing ones are zero.
Value BytesToInteger(const Call& call) {
  const Type& type = CastTarget(call);
  const std::string_view bytes = call.Bytes(0);
  if (bytes.size() > type.width) throw IntegerOutOfRange(type.oid);
  return ReceiveWord(std::string(type.width - bytes.size(), '\0').append(bytes), type,
                     call.context);
}

Value IntegerToBool(const Call& call) { return Value::Bool(call.Bool(0)); }
Value BoolToText(const Call& call) { return Value::Bytes(call.Bool(0) ? "true" : "false"); }

class IntegerSeries final : public RowSource {
 public:
  IntegerSeries(int64_t first, int64_t last, int64_t step)
      : next_(first), last_(last), step_(step) {}

  bool Next(Context& /*context*/, std::span<Value> row) override {
    if (overflowed_ || (step_ > 0 ? next_ > last_ : next_ < last_)) return false;
    row[0] = Value::Int(next_);
    overflowed_ = __builtin_add_overflow(next_, step_, &next_);
    return true;
  }

 private:
  int64_t next_;
  int64_t last_;
  int64_t step_;
  bool overflowed_ = false;
};

RowSource* IntegerGenerateSeries(const Call& call) {
  const int64_t step = call.size() > 2 ? call.Int(2) : 1;
  if (step == 0) throw Error(sqlstate::kInvalidParameterValue, "step size cannot equal zero");
  return call.arena().New<IntegerSeries>(call.Int(0), call.Int(1), step);
}

constexpr FunctionEntry kIntegerFunctions[] = {
    {"+(int2, int2|int4|int8) $2", IntegerAdd},
    {"+(int4, int2|int4) int4", IntegerAdd},
    {"+(int4, int8) int8", IntegerAdd},
    {"+(int8, int2|int4|int8) int8", IntegerAdd},
    {"-(int2, int2|int4|int8) $2", IntegerSubtract},
    {"-(int4, int2|int4) int4", IntegerSubtract},
    {"-(int4, int8) int8", IntegerSubtract},
    {"-(int8, int2|int4|int8) int8", IntegerSubtract},
    {"*(int2, int2|int4|int8) $2", IntegerMultiply},
    {"*(int4, int2|int4) int4", IntegerMultiply},
    {"*(int4, int8) int8", IntegerMultiply},
    {"*(int8, int2|int4|int8) int8", IntegerMultiply},
    {"/(int2, int2|int4|int8) $2", IntegerDivide},
    {"/(int4, int2|int4) int4", IntegerDivide},
    {"/(int4, int8) int8", IntegerDivide},
    {"/(int8, int2|int4|int8) int8", IntegerDivide},
    {"%(int2, int2) int2", IntegerModulo},
    {"%(int4, int4) int4", IntegerModulo},
    {"%(int8, int8) int8", IntegerModulo},
    {"mod(int2, int2) int2", IntegerModulo},
    {"mod(int4, int4) int4", IntegerModulo},
    {"mod(int8, int8) int8", IntegerModulo},
    {"+(int2|int4|int8) $1", Identity},
    {"-(int2|int4|int8) $1", IntegerNegate},
    {"@(int2|int4|int8) $1", IntegerAbsolute},
    {"abs(int2|int4|int8) $1", IntegerAbsolute},
    {"gcd(int4, int4) int4", Gcd},
    {"gcd(int8, int8) int8", Gcd},
    {"lcm(int4, int4) int4", Lcm},
    {"lcm(int8, int8) int8", Lcm},
    {"&(int2, int2) int2", BitAnd},
    {"&(int4, int4) int4", BitAnd},
    {"&(int8, int8) int8", BitAnd},
    {"|(int2, int2) int2", BitOr},
    {"|(int4, int4) int4", BitOr},
    {"|(int8, int8) int8", BitOr},
    {"#(int2, int2) int2", BitXor},
    {"#(int4, int4) int4", BitXor},
    {"#(int8, int8) int8", BitXor},
    {"~(int2|int4|int8) $1", BitNot},
    {"<<(int2|int4|int8, int4) $1", ShiftLeft},
    {">>(int2|int4|int8, int4) $1", ShiftRight},
    {"to_hex(int4|int8) text", ToBase<16>},
    {"to_oct(int4|int8) text", ToBase<8>},
    {"to_bin(int4|int8) text", ToBase<2>},
    {"generate_series(int4, int4) setof int4 rows series", IntegerGenerateSeries},
    {"generate_series(int4, int4, int4) setof int4", IntegerGenerateSeries},
    {"generate_series(int8, int8) setof int8 rows series", IntegerGenerateSeries},
    {"generate_series(int8, int8, int8) setof int8", IntegerGenerateSeries},
};

constexpr CastEntry kIntegerCasts[] = {
    {"int2 -> int4|int8 implicit"},
    {"int4 -> int8 implicit"},
    {"int8 -> int2|int4 assignment", Narrow},
    {"int4 -> int2 assignment", Narrow},
    {"int4 -> bool explicit", IntegerToBool},
    {"int2|int4|int8 -> bytea explicit", IntegerToBytes},
    {"bytea -> int2|int4|int8 explicit", BytesToInteger},
    {"bool -> int4 explicit"},
    {"bool -> text|varchar|bpchar assignment", BoolToText},
};

}  // namespace

Error IntegerOutOfRange(Oid type) {
  return Error(sqlstate::kNumericValueOutOfRange, "{} out of range", BuiltinType(type).sql_name);
}

Value CheckedInteger(Int128 number, Oid type) {
  if (!Fits(number, type)) throw IntegerOutOfRange(type);
  return Value::Int(static_cast<int64_t>(number));
}

const Codec kBoolCodec = {ParseBool, PrintBool, ReceiveBool, SendWord};
const Codec kIntegerCodec = {ParseInteger, PrintInteger, ReceiveWord, SendWord};

void AddIntegerFunctions(Registry& registry) {
  registry.Add(kIntegerFunctions);
  registry.Add(kIntegerCasts);
}

}  // namespace throngdb::builtin
