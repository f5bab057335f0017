// What the number types offer to each other and to the rest of this layer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "types/core/support.h"

namespace throngdb::builtin {

// Throws 22003 unless the number fits int2, int4 or int8, whichever `type` is.
Value CheckedInteger(Int128 number, Oid type);
Error IntegerOutOfRange(Oid type);

// Throws 22003 for an infinite result of finite operands.
double CheckedFloat(double result, bool infinity_is_valid);

// The errors that float8 and numeric share. If the argument is not zero, it is negative.
Error BadLogarithm(bool of_zero);
Error BadPower(bool of_zero);
void CheckBuckets(int64_t count, bool any_nan, bool infinite_bound, bool equal_bounds);

// In the order in which they sort.
enum class NumericKind : uint8_t { kMinusInfinity, kFinite, kInfinity, kNaN };

enum class Rounding : uint8_t { kHalfAway, kTowardZero, kFloor, kCeiling };

// An intermediate result may have twice the digits that the type allows, on each side of the point.
enum class DigitLimit : uint8_t { kOfType, kIntermediate };

// A numeric is an integer coefficient and a count of decimal places. All of these take any numeric,
// NaN and infinities included.
NumericKind KindOf(Value numeric);
inline bool IsFinite(Value numeric) { return KindOf(numeric) == NumericKind::kFinite; }
int SignOf(Value numeric);
int ScaleOf(Value numeric);

Value SpecialNumeric(NumericKind kind, Arena& arena);
Value MakeNumeric(Int128 coefficient, int scale, Arena& arena);
Value ParseNumeric(std::string_view text, Arena& arena);
void AppendNumeric(Value numeric, std::string& out);

// Keeps this many significant digits.
Value NumericFromFloat(double number, int digits, Arena& arena);
double NumericToFloat(Value numeric);

// Rounds, and throws unless the result fits the integer type.
Value NumericToInteger(Value numeric, Oid type, Arena& arena);

Value NegateNumeric(Value numeric, Arena& arena);
Value AddNumerics(Value left, Value right, Arena& arena,
                  DigitLimit digit_limit = DigitLimit::kOfType);
Value SubtractNumerics(Value left, Value right, Arena& arena);
Value MultiplyNumerics(Value left, Value right, Arena& arena,
                       DigitLimit digit_limit = DigitLimit::kOfType);
Value DivideNumerics(Value left, Value right, Arena& arena);
Value RemainderOfNumerics(Value left, Value right, Arena& arena);

// A negative scale rounds to tens, hundreds and so on.
Value RoundNumeric(Value numeric, int scale, Rounding rounding, Arena& arena);

// The numeric must be finite and not negative.
Value SqrtToScale(Value numeric, int scale, Arena& arena);

// Drops the zeros at the end of the fraction.
Value TrimScale(Value numeric, Arena& arena);

}  // namespace throngdb::builtin
