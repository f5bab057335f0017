// float4 and float8.

#include <fast_float/fast_float.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numbers>

#include "types/core/builtin.h"
#include "types/numbers/numbers.h"

namespace throngdb::builtin {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

Error Underflow() {
  return Error(sqlstate::kNumericValueOutOfRange, "value out of range: underflow");
}

Error InputOutOfRange() {
  return Error(sqlstate::kNumericValueOutOfRange, "input is out of range");
}

template <typename Float>
double ParseAs(std::string_view text, const Type& type) {
  const auto out_of_range = [&] {
    return Error(sqlstate::kNumericValueOutOfRange, "\"{}\" is out of range for type {}",
                 TrimSpace(text), type.sql_name);
  };
  std::string_view number = TrimSpace(text);
  if (number.starts_with('+') && !number.starts_with("+-")) number.remove_prefix(1);
  Float result = 0;
  if (const std::string_view size = number.substr(number.starts_with('-') ? 1 : 0);
      size.size() > 2 && StartsWithIgnoringCase(size, "0x") &&
      (HexValue(size[2]) >= 0 || size[2] == '.')) {
    const auto [end, error] =
        std::from_chars(size.begin() + 2, size.end(), result, std::chars_format::hex);
    if (error == std::errc::result_out_of_range) throw out_of_range();
    if (error != std::errc() || end != size.end()) throw InvalidInput(type.sql_name, text);
    return number.starts_with('-') ? -result : result;
  }
  const auto [end, error] = fast_float::from_chars(number.begin(), number.end(), result);
  if (error == std::errc::invalid_argument || end != number.end()) {
    throw InvalidInput(type.sql_name, text);
  }
  if (result == 0 || std::isinf(result)) {
    ConsumeWhile(number, [](char c) { return c == '-' || c == '0' || c == '.'; });
    if (!number.empty() && IsDigit(number[0])) throw out_of_range();
  }
  return result;
}

Value ParseFloat(std::string_view text, const Type& type, Context& /*context*/) {
  return Value::Float(type.oid == oid::kFloat4 ? ParseAs<float>(text, type)
                                               : ParseAs<double>(text, type));
}

// Whether a number in scientific notation lies just halfway between two floats.
template <typename Float>
bool IsBetweenFloats(std::string_view text) {
  constexpr int kHalfwayBits = std::numeric_limits<Float>::digits + 1;
  const size_t mark = text.find('e');
  if (text[mark + 1] == '-') return false;
  int fives = 0;
  std::from_chars(text.begin() + mark + 2, text.end(), fives);
  uint64_t odd_part = 0;
  ++fives;
  for (const char c : text.substr(0, mark)) {
    if (!IsDigit(c)) continue;
    odd_part = odd_part * 10 + (c - '0');
    --fives;
  }
  if (fives < 0) return false;
  odd_part >>= std::countr_zero(odd_part);
  for (; fives > 0 && std::bit_width(odd_part) <= kHalfwayBits; --fives) odd_part *= 5;
  return std::bit_width(odd_part) == kHalfwayBits;
}

template <typename Float>
void PrintAs(Float number, int extra_digits, std::string& out) {
  constexpr int kDigits = std::numeric_limits<Float>::digits10;
  if (!std::isfinite(number)) {
    out += std::isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity";
    return;
  }
  char text[40];
  if (extra_digits <= 0) {
    const int digits = std::max(1, kDigits + extra_digits);
    out.append(text,
               std::to_chars(text, std::end(text), number, std::chars_format::general, digits).ptr);
    return;
  }
  const double size = std::abs(number);
  const bool plain = size == 0 || (size >= Float{1e-4} && size < (kDigits == 6 ? 1e6 : 1e15));
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  char* end = std::to_chars(text, std::end(text), number, format).ptr;
  // The shortest text may read back only by the rule for ties, which PostgreSQL does not rely on.
  if (!plain && IsBetweenFloats<Float>({text, end})) {
    Float read_back = 0;
    for (int places = 0; read_back != number || IsBetweenFloats<Float>({text, end}); ++places) {
      end = std::to_chars(text, std::end(text), number, format, places).ptr;
      fast_float::from_chars(text, end, read_back);
    }
  }
  out.append(text, end);
}

void PrintFloat(Value value, const Type& type, Context& context, std::string& out) {
  if (type.oid == oid::kFloat4) {
    PrintAs(static_cast<float>(value.AsFloat()), context.settings.extra_float_digits, out);
  } else {
    PrintAs(value.AsFloat(), context.settings.extra_float_digits, out);
  }
}

Value ReceiveFloat(std::string_view bytes, const Type& type, Context& context) {
  const Value bits = ReceiveWord(bytes, type, context);
  if (type.oid == oid::kFloat8) return bits;
  return Value::Float(std::bit_cast<float>(static_cast<int32_t>(bits.AsInt())));
}

void SendFloat(Value value, const Type& type, Context& context, std::string& out) {
  if (type.oid == oid::kFloat4) {
    value = Value::Int(std::bit_cast<int32_t>(static_cast<float>(value.AsFloat())));
  }
  SendWord(value, type, context, out);
}

// Rounds to the result type. It is an error to reach infinity from finite arguments.
Value FloatResult(const Call& call, double result, bool zero_is_valid = true) {
  if (call.site.result_type == oid::kFloat4) result = static_cast<float>(result);
  if (std::isinf(result)) {
    CheckedFloat(result, std::isinf(call.Float(0)) || std::isinf(call.Float(call.size() - 1)));
  }
  if (result == 0 && !zero_is_valid) throw Underflow();
  return Value::Float(result);
}

Value FloatAdd(const Call& call) { return FloatResult(call, call.Float(0) + call.Float(1)); }
Value FloatSubtract(const Call& call) { return FloatResult(call, call.Float(0) - call.Float(1)); }

Value FloatMultiply(const Call& call) {
  return FloatResult(call, call.Float(0) * call.Float(1), call.Float(0) == 0 || call.Float(1) == 0);
}

Value FloatDivide(const Call& call) {
  if (std::isnan(call.Float(0))) return call[0];
  if (call.Float(1) == 0) throw DivisionByZero();
  return FloatResult(call, call.Float(0) / call.Float(1),
                     call.Float(0) == 0 || std::isinf(call.Float(1)));
}

Value FloatNegate(const Call& call) { return Value::Float(-call.Float(0)); }
Value FloatSign(const Call& call) { return Value::Float(ThreeWay(call.Float(0), 0.0)); }
Value Pi(const Call& /*call*/) { return Value::Float(std::numbers::pi); }
Value Degrees(const Call& call) { return FloatResult(call, call.Float(0) / kRadiansPerDegree); }
Value Radians(const Call& call) {
  return FloatResult(call, call.Float(0) * kRadiansPerDegree, call.Float(0) == 0);
}
Value Atan2(const Call& call) { return Value::Float(std::atan2(call.Float(0), call.Float(1))); }

template <double (*Compute)(double)>
Value Unrestricted(const Call& call) {
  return Value::Float(Compute(call.Float(0)));
}

// For a function that answers NaN outside its domain.
template <double (*Compute)(double)>
Value Restricted(const Call& call) {
  const double result = Compute(call.Float(0));
  if (std::isnan(result) && !std::isnan(call.Float(0))) throw InputOutOfRange();
  return Value::Float(result);
}

double Cotangent(double angle) { return 1 / std::tan(angle); }

// In degrees. The extra precision, and folding into one quadrant, make sind(30) exactly 0.5.
constexpr long double kExactRadiansPerDegree = std::numbers::pi_v<long double> / 180;

long double SineOfDegrees(double angle, int quarter_turns) {
  int quadrant = 0;
  const long double rest = std::remquo(angle, 90.0, &quadrant) * kExactRadiansPerDegree;
  quadrant = (quadrant + quarter_turns) & 3;
  const long double size = quadrant % 2 == 0 ? std::sin(rest) : std::cos(rest);
  return (quadrant < 2 ? size : -size) + 0.0L;  // Adding zero turns -0 into 0.
}

double Sind(double angle) { return static_cast<double>(SineOfDegrees(angle, 0)); }
double Cosd(double angle) { return static_cast<double>(SineOfDegrees(angle, 1)); }
double Tand(double angle) {
  return static_cast<double>(SineOfDegrees(angle, 0) / SineOfDegrees(angle, 1)) + 0.0;
}
double Cotd(double angle) {
  return static_cast<double>(SineOfDegrees(angle, 1) / SineOfDegrees(angle, 0)) + 0.0;
}
double InDegrees(long double radians) {
  return static_cast<double>(radians / kExactRadiansPerDegree);
}
double Asind(double sine) { return InDegrees(asinl(sine)); }
double Acosd(double cosine) { return InDegrees(acosl(cosine)); }
double Atand(double tangent) { return InDegrees(atanl(tangent)); }
Value Atan2d(const Call& call) {
  return Value::Float(InDegrees(atan2l(call.Float(0), call.Float(1))));
}

Value FloatSqrt(const Call& call) {
  if (call.Float(0) < 0) {
    throw Error(sqlstate::kInvalidArgumentForPowerFunction,
                "cannot take square root of a negative number");
  }
  return Value::Float(std::sqrt(call.Float(0)));
}

Value FloatExp(const Call& call) {
  return FloatResult(call, std::exp(call.Float(0)), std::isinf(call.Float(0)));
}

template <double (*Compute)(double)>
Value Logarithm(const Call& call) {
  if (call.Float(0) <= 0) throw BadLogarithm(call.Float(0) == 0);
  return Value::Float(Compute(call.Float(0)));
}

Value FloatPower(const Call& call) {
  const double base = call.Float(0);
  const double exponent = call.Float(1);
  if (base == 0 && exponent < 0) throw BadPower(true);
  if (base < 0 && !std::isnan(exponent) && std::floor(exponent) != exponent) throw BadPower(false);
  return FloatResult(call, std::pow(base, exponent),
                     base == 0 || std::isinf(base) || std::isinf(exponent));
}

// It has no value at the integers that are not positive, nor at -infinity.
Value Gamma(const Call& call) {
  const double result = std::tgamma(call.Float(0));
  if (std::isnan(call.Float(0)) || call.Float(0) == HUGE_VAL) return call[0];
  return FloatResult(call, CheckedFloat(std::isnan(result) ? HUGE_VAL : result, false), false);
}

Value LogGamma(const Call& call) {
  int sign = 0;
  return Value::Float(CheckedFloat(lgamma_r(call.Float(0), &sign), std::isinf(call.Float(0))));
}

Value FloatWidthBucket(const Call& call) {
  const double operand = call.Float(0);
  const double low = call.Float(1);
  const double high = call.Float(2);
  const int64_t count = call.Int(3);
  CheckBuckets(count, std::isnan(operand) || std::isnan(low) || std::isnan(high),
               std::isinf(low) || std::isinf(high), low == high);
  if (low < high ? operand < low : operand > low) return Value::Int(0);
  if (low < high ? operand >= high : operand <= high) return CheckedInteger(count + 1, oid::kInt4);
  // Halving keeps the differences finite.
  const double share = (operand / 2 - low / 2) / (high / 2 - low / 2);
  const double bucket = std::fmin(static_cast<double>(count) * share, count - 1);
  return Value::Int(static_cast<int64_t>(bucket) + 1);
}

Value ToFloat4(const Call& call) {
  const double narrow = CheckedFloat(static_cast<float>(call.Float(0)), std::isinf(call.Float(0)));
  if (narrow == 0 && call.Float(0) != 0) throw Underflow();
  return Value::Float(narrow);
}

Value IntegerToFloat4(const Call& call) { return Value::Float(static_cast<float>(call.Int(0))); }
Value IntegerToFloat8(const Call& call) { return Value::Float(static_cast<double>(call.Int(0))); }

Value FloatToInteger(const Call& call) {
  const Oid type = CastTarget(call).oid;
  const double rounded = std::rint(call.Float(0));
  if (!(std::abs(rounded) < 1e19)) throw IntegerOutOfRange(type);
  return CheckedInteger(static_cast<Int128>(rounded), type);
}

constexpr FunctionEntry kFloatFunctions[] = {
    {"+(float4, float4|float8) $2", FloatAdd},
    {"+(float8, float4|float8) float8", FloatAdd},
    {"-(float4, float4|float8) $2", FloatSubtract},
    {"-(float8, float4|float8) float8", FloatSubtract},
    {"*(float4, float4|float8) $2", FloatMultiply},
    {"*(float8, float4|float8) float8", FloatMultiply},
    {"/(float4, float4|float8) $2", FloatDivide},
    {"/(float8, float4|float8) float8", FloatDivide},
    {"+(float4|float8) $1", Identity},
    {"-(float4|float8) $1", FloatNegate},
    {"@(float4|float8) $1", Unrestricted<std::fabs>},
    {"abs(float4|float8) $1", Unrestricted<std::fabs>},
    {"sign(float8) float8", FloatSign},
    {"round(float8) float8", Unrestricted<std::rint>},
    {"trunc(float8) float8", Unrestricted<std::trunc>},
    {"floor(float8) float8", Unrestricted<std::floor>},
    {"ceil(float8) float8", Unrestricted<std::ceil>},
    {"ceiling(float8) float8", Unrestricted<std::ceil>},
    {"|/(float8) float8", FloatSqrt},
    {"sqrt(float8) float8", FloatSqrt},
    {"||/(float8) float8", Unrestricted<std::cbrt>},
    {"cbrt(float8) float8", Unrestricted<std::cbrt>},
    {"exp(float8) float8", FloatExp},
    {"ln(float8) float8", Logarithm<std::log>},
    {"log(float8) float8", Logarithm<std::log10>},
    {"log10(float8) float8", Logarithm<std::log10>},
    {"^(float8, float8) float8", FloatPower},
    {"pow(float8, float8) float8", FloatPower},
    {"power(float8, float8) float8", FloatPower},
    {"pi() float8", Pi},
    {"degrees(float8) float8", Degrees},
    {"radians(float8) float8", Radians},
    {"sin(float8) float8", Restricted<std::sin>},
    {"cos(float8) float8", Restricted<std::cos>},
    {"tan(float8) float8", Restricted<std::tan>},
    {"cot(float8) float8", Restricted<Cotangent>},
    {"asin(float8) float8", Restricted<std::asin>},
    {"acos(float8) float8", Restricted<std::acos>},
    {"atan(float8) float8", Unrestricted<std::atan>},
    {"atan2(float8, float8) float8", Atan2},
    {"sind(float8) float8", Restricted<Sind>},
    {"cosd(float8) float8", Restricted<Cosd>},
    {"tand(float8) float8", Restricted<Tand>},
    {"cotd(float8) float8", Restricted<Cotd>},
    {"asind(float8) float8", Restricted<Asind>},
    {"acosd(float8) float8", Restricted<Acosd>},
    {"atand(float8) float8", Unrestricted<Atand>},
    {"atan2d(float8, float8) float8", Atan2d},
    {"sinh(float8) float8", Unrestricted<std::sinh>},
    {"cosh(float8) float8", Unrestricted<std::cosh>},
    {"tanh(float8) float8", Unrestricted<std::tanh>},
    {"asinh(float8) float8", Unrestricted<std::asinh>},
    {"acosh(float8) float8", Restricted<std::acosh>},
    {"atanh(float8) float8", Restricted<std::atanh>},
    {"erf(float8) float8", Unrestricted<std::erf>},
    {"erfc(float8) float8", Unrestricted<std::erfc>},
    {"gamma(float8) float8", Gamma},
    {"lgamma(float8) float8", LogGamma},
    {"width_bucket(float8, float8, float8, int4) int4", FloatWidthBucket},
};

constexpr CastEntry kFloatCasts[] = {
    {"int2|int4|int8 -> float4 implicit", IntegerToFloat4},
    {"int2|int4|int8 -> float8 implicit", IntegerToFloat8},
    {"float4 -> float8 implicit"},
    {"float8 -> float4 assignment", ToFloat4},
    {"float4|float8 -> int2|int4|int8 assignment", FloatToInteger},
};

}  // namespace

double CheckedFloat(double result, bool infinity_is_valid) {
  if (std::isinf(result) && !infinity_is_valid) {
    throw Error(sqlstate::kNumericValueOutOfRange, "value out of range: overflow");
  }
  return result;
}

Error BadLogarithm(bool of_zero) {
  return Error(sqlstate::kInvalidArgumentForLogarithm, "cannot take logarithm of {}",
               of_zero ? "zero" : "a negative number");
}

Error BadPower(bool of_zero) {
  return Error(sqlstate::kInvalidArgumentForPowerFunction, "{}",
               of_zero ? "zero raised to a negative power is undefined"
                       : "a negative number raised to a non-integer power yields a complex result");
}

void CheckBuckets(int64_t count, bool any_nan, bool infinite_bound, bool equal_bounds) {
  const char* problem = count <= 0       ? "count must be greater than zero"
                        : any_nan        ? "operand, lower bound, and upper bound cannot be NaN"
                        : infinite_bound ? "lower and upper bounds must be finite"
                        : equal_bounds   ? "lower bound cannot equal upper bound"
                                         : nullptr;
  if (problem != nullptr) {
    throw Error(sqlstate::kInvalidArgumentForWidthBucketFunction, "{}", problem);
  }
}

const Codec kFloatCodec = {ParseFloat, PrintFloat, ReceiveFloat, SendFloat};

void AddFloatFunctions(Registry& registry) {
  registry.Add(kFloatFunctions);
  registry.Add(kFloatCasts);
}

}  // namespace throngdb::builtin
