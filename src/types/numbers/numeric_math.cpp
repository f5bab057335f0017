// Roots, logarithms and powers of numerics. Each picks its result's scale as PostgreSQL does, works
// in GMP floats with digits to spare, and rounds once.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "types/core/builtin.h"
#include "types/numbers/decimal.h"
#include "types/numbers/gmp_memory.h"

namespace throngdb::builtin {
namespace {

// e to a greater power than this overflows.
constexpr double kMaxExponent = 6000;

int ResultScale(int leading_exponent, std::initializer_list<Value> inputs) {
  int scale = kMinSignificantDigits - leading_exponent;
  for (const Value input : inputs) scale = std::max(scale, ScaleOf(input));
  return std::min(scale, kMaxResultScale);
}

mp_bitcnt_t BitsFor(int digits) { return 4 * std::max(digits, 0) + 256; }

mpf_class ToReal(Value numeric, mp_bitcnt_t bits) {
  mpf_class real(Unpack(numeric).coefficient, bits);
  real /= mpf_class(PowerOfTen(ScaleOf(numeric)), bits);
  return real;
}

Value FromReal(mpf_class real, int scale, Arena& arena) {
  real *= mpf_class(PowerOfTen(scale), real.get_prec());
  real += sgn(real) * 0.5;
  return Pack({mpz_class(real), scale}, arena);
}

// The binary exponent of a number that is not zero.
int64_t BinaryExponent(const mpf_class& real) {
  long exponent = 0;  // GMP's type.
  mpf_get_d_2exp(&exponent, real.get_mpf_t());
  return exponent;
}

bool IsNegligible(const mpf_class& term, const mpf_class& sum) {
  return term == 0 ||
         BinaryExponent(sum) - BinaryExponent(term) > static_cast<int64_t>(sum.get_prec());
}

// Called for each term of a series, of which a wide one has thousands.
void GiveWayInSeries(const mpf_class& sum) {
  constexpr mp_bitcnt_t kWideBits = 4096;
  if (sum.get_prec() >= kWideBits) GiveWayInArithmetic();
}

// Halves x until the Taylor series is short, then squares the sum as often.
mpf_class RealExp(mpf_class x) {
  const int64_t halvings = std::max<int64_t>(BinaryExponent(x) + 32, 0);
  x >>= halvings;
  mpf_class sum(1, x.get_prec());
  mpf_class term(x);
  for (unsigned n = 2; !IsNegligible(term, sum); ++n) {
    sum += term;
    term *= x;
    term /= n;
    GiveWayInSeries(sum);
  }
  for (int64_t i = 0; i < halvings; ++i) sum *= sum;
  return sum;
}

// Takes square roots until x is near 1, then sums the series of 2 atanh((x - 1) / (x + 1)).
mpf_class RealLn(mpf_class x) {
  int roots = 0;
  for (; x > 1.0001 || x < 0.9999; ++roots) {
    x = sqrt(x);
    GiveWayInSeries(x);
  }
  mpf_class power((x - 1) / (x + 1), x.get_prec());
  const mpf_class square(power * power, x.get_prec());
  mpf_class sum(power);
  for (unsigned n = 3; !IsNegligible(power, sum); n += 2) {
    power *= square;
    sum += power / n;
    GiveWayInSeries(sum);
  }
  sum <<= roots + 1;
  return sum;
}

// Roughly the power of ten of the first digit of ln(x).
int LnExponent(Value x, Arena& arena) {
  const double approximate = NumericToFloat(x);
  if (approximate >= 0.9 && approximate <= 1.1) {
    const Value excess = SubtractNumerics(x, MakeNumeric(1, 0, arena), arena);
    return SignOf(excess) == 0 ? 0 : LeadingExponent(excess);
  }
  return static_cast<int>(std::log10(std::abs(RealLn(ToReal(x, BitsFor(0))).get_d())));
}

Value FromFloat(double number, Arena& arena) { return NumericFromFloat(number, 15, arena); }

// A float on the same side of -1, 0 and 1 as the numeric: all that matters beside an infinity.
double Representative(Value x, Arena& arena) {
  if (!IsFinite(x) || SignOf(x) == 0) return NumericToFloat(x);
  const int order = kNumericOrdering.compare(SignOf(x) < 0 ? NegateNumeric(x, arena) : x,
                                             MakeNumeric(1, 0, arena));
  return SignOf(x) * (order < 0 ? 0.5 : order == 0 ? 1 : 2);
}

Value NumericSqrt(const Call& call) {
  if (SignOf(call[0]) < 0) {
    throw Error(sqlstate::kInvalidArgumentForPowerFunction,
                "cannot take square root of a negative number");
  }
  if (!IsFinite(call[0])) return call[0];
  const int scale = ResultScale(2 * LeadingGroupOf(call[0]).weight + 1, {call[0]});
  return SqrtToScale(call[0], scale, call.arena());
}

Value NumericExp(const Call& call) {
  const double x = NumericToFloat(call[0]);
  if (!IsFinite(call[0])) return FromFloat(std::exp(x), call.arena());
  if (x >= kMaxExponent) throw NumericOverflow();
  if (x <= -kMaxExponent) return MakeNumeric(0, kMaxResultScale, call.arena());
  const auto exponent = static_cast<int>(x * std::numbers::log10e);
  const int scale = ResultScale(exponent, {call[0]});
  return FromReal(RealExp(ToReal(call[0], BitsFor(scale + exponent))), scale, call.arena());
}

void CheckLogarithm(Value x) {
  if (SignOf(x) <= 0) throw BadLogarithm(SignOf(x) == 0);
}

Value Ln(const Call& call) {
  CheckLogarithm(call[0]);
  if (!IsFinite(call[0])) return call[0];
  const int scale = ResultScale(LnExponent(call[0], call.arena()), {call[0]});
  return FromReal(RealLn(ToReal(call[0], BitsFor(scale))), scale, call.arena());
}

Value Log(const Call& call) {
  Arena& arena = call.arena();
  const Value base = call.size() == 2 ? call[0] : MakeNumeric(10, 0, arena);
  const Value x = call[call.size() - 1];
  if (KindOf(base) == NumericKind::kNaN) return base;
  if (KindOf(x) == NumericKind::kNaN) return x;
  CheckLogarithm(base);
  CheckLogarithm(x);
  if (!IsFinite(base)) return IsFinite(x) ? MakeNumeric(0, 0, arena) : FromFloat(NAN, arena);
  if (!IsFinite(x)) return x;
  if (Representative(base, arena) == 1) throw DivisionByZero();
  const int scale = ResultScale(LnExponent(x, arena) - LnExponent(base, arena), {base, x});
  const mp_bitcnt_t bits = BitsFor(scale + 2 * ScaleOf(base));
  mpf_class result = RealLn(ToReal(x, bits));
  result /= RealLn(ToReal(base, bits));
  return FromReal(result, scale, arena);
}

Value IntegerPower(Value base, int64_t exponent, Arena& arena) {
  constexpr uint64_t kMaxExactBits = 1 << 20;
  const int scale = ResultScale(0, {base});
  const uint64_t count = Magnitude(exponent);
  const Decimal decimal = Unpack(base);
  const uint64_t bits = mpz_sizeinbase(decimal.coefficient.get_mpz_t(), 2) + 4 * decimal.scale;
  if (count * bits <= kMaxExactBits) {
    mpz_class numerator;
    mpz_pow_ui(numerator.get_mpz_t(), decimal.coefficient.get_mpz_t(), count);
    mpz_class denominator = PowerOfTen(static_cast<int>(decimal.scale * count));
    if (exponent < 0) numerator.swap(denominator);
    numerator *= PowerOfTen(scale);
    return Pack({DivideRounding(numerator, denominator, Rounding::kHalfAway), scale}, arena);
  }
  if (SignOf(base) == 0) return MakeNumeric(0, scale, arena);
  const double digits = RealLn(abs(ToReal(base, BitsFor(0)))).get_d() * std::numbers::log10e *
                        static_cast<double>(exponent);
  if (digits > kMaxIntegerDigits) throw NumericOverflow();
  if (digits < -scale - 1) return MakeNumeric(0, scale, arena);
  mpf_class result = ToReal(base, BitsFor(scale + static_cast<int>(digits)));
  mpf_pow_ui(result.get_mpf_t(), result.get_mpf_t(), count);
  if (exponent < 0) result = 1 / result;
  return FromReal(result, scale, arena);
}

Value NumericPower(const Call& call) {
  Arena& arena = call.arena();
  const Value base = call[0];
  const Value exponent = TrimScale(call[1], arena);
  const bool integral = ScaleOf(exponent) == 0;
  if (SignOf(base) == 0 && SignOf(exponent) < 0) throw BadPower(true);
  if (SignOf(base) < 0 && !integral) throw BadPower(false);
  const bool negative =
      SignOf(base) < 0 && IsFinite(exponent) && Unpack(exponent).coefficient % 2 != 0;
  if (!IsFinite(base) || !IsFinite(exponent)) {
    if (SignOf(base) < 0 && KindOf(exponent) == NumericKind::kNaN) return exponent;
    const double size =
        std::pow(std::abs(Representative(base, arena)), Representative(exponent, arena));
    return FromFloat(negative ? -size : size, arena);
  }
  const std::optional<int64_t> count = SmallCoefficient(exponent);
  if (integral && count && FitsInt32(*count)) return IntegerPower(base, *count, arena);
  if (SignOf(base) == 0) return MakeNumeric(0, kMinSignificantDigits, arena);

  const auto logarithm = [&](int digits) {
    const mp_bitcnt_t bits = BitsFor(digits + ScaleOf(base));
    return mpf_class(RealLn(abs(ToReal(base, bits))) * ToReal(exponent, bits), bits);
  };
  const mpf_class estimate = logarithm(0);
  if (estimate >= kMaxExponent) throw NumericOverflow();
  if (estimate <= -kMaxExponent) return MakeNumeric(0, kMaxResultScale, arena);
  const auto leading = static_cast<int>(estimate.get_d() * std::numbers::log10e);
  const int scale = ResultScale(leading, {base, call[1]});
  const Value size = FromReal(RealExp(logarithm(scale + leading)), scale, arena);
  return negative ? NegateNumeric(size, arena) : size;
}

constexpr FunctionEntry kNumericMathFunctions[] = {
    {"sqrt(numeric) numeric", NumericSqrt},
    {"exp(numeric) numeric", NumericExp},
    {"ln(numeric) numeric", Ln},
    {"log(numeric) numeric", Log},
    {"log10(numeric) numeric", Log},
    {"log(numeric, numeric) numeric", Log},
    {"^(numeric, numeric) numeric", NumericPower},
    {"pow(numeric, numeric) numeric", NumericPower},
    {"power(numeric, numeric) numeric", NumericPower},
};

}  // namespace

Value SqrtToScale(Value numeric, int scale, Arena& arena) {
  const Decimal root{sqrt(AtScale(Unpack(numeric), 2 * (scale + 1), Rounding::kTowardZero)),
                     scale + 1};
  return Pack({AtScale(root, scale), scale}, arena);
}

void AddNumericMath(Registry& registry) { registry.Add(kNumericMathFunctions); }

}  // namespace throngdb::builtin
