// The two ways to compute with numerics: in machine words, and with GMP when those are too narrow.
// gmp_memory.h has the rules for code that holds a GMP number.
#pragma once

#include <gmpxx.h>

#include "types/numbers/numbers.h"

namespace throngdb::builtin {

inline constexpr int kMaxIntegerDigits = 131072;
inline constexpr int kMaxScale = 16383;

// An inexact result gets at least this many significant digits, and at most this scale.
inline constexpr int kMinSignificantDigits = 16;
inline constexpr int kMaxResultScale = 1000;

// Each of these gives nothing where 64 bits are too few.
std::optional<int64_t> SmallCoefficient(Value numeric);
std::optional<int64_t> SmallPowerOfTen(int exponent);

// Two coefficients at the greater of their scales, with room to add them.
struct Aligned {
  Int128 left;
  Int128 right;
  int scale;
};
std::optional<Aligned> AlignSmall(Value left, Value right);

// coefficient / 10^scale.
struct Decimal {
  mpz_class coefficient;
  int scale = 0;
};

// The numeric must be finite.
Decimal Unpack(Value numeric);
Value Pack(const Decimal& decimal, Arena& arena, DigitLimit digit_limit = DigitLimit::kOfType);

Error NumericOverflow();
mpz_class PowerOfTen(int exponent);
mpz_class DivideRounding(const mpz_class& dividend, const mpz_class& divisor, Rounding rounding);

// The coefficient that the decimal has at another scale.
mpz_class AtScale(const Decimal& decimal, int scale, Rounding rounding = Rounding::kHalfAway);

// The power of ten of the first digit of a numeric that is finite and not zero.
int LeadingExponent(Value numeric);

// A numeric's first digit in base 10,000. PostgreSQL sets the scale of inexact results by it.
struct LeadingGroup {
  int weight = 0;
  int digits = 0;
};
LeadingGroup LeadingGroupOf(Value numeric);

}  // namespace throngdb::builtin
