// Exact arithmetic on numerics, and their casts.

#include <algorithm>
#include <cmath>

#include "types/core/builtin.h"
#include "types/numbers/decimal.h"

namespace throngdb::builtin {
namespace {

bool IsNaN(Value numeric) { return KindOf(numeric) == NumericKind::kNaN; }
Value NaN(Arena& arena) { return SpecialNumeric(NumericKind::kNaN, arena); }

// Zero stands for the undefined product of zero and an infinity.
Value SignedInfinity(int sign, Arena& arena) {
  if (sign == 0) return NaN(arena);
  return SpecialNumeric(sign < 0 ? NumericKind::kMinusInfinity : NumericKind::kInfinity, arena);
}

Int128 DivideSmall(Int128 dividend, Int128 divisor, Rounding rounding) {
  const Int128 quotient = dividend / divisor;
  const Int128 remainder = dividend % divisor;
  if (remainder == 0 || rounding == Rounding::kTowardZero) return quotient;
  const int sign = (dividend < 0) == (divisor < 0) ? 1 : -1;
  const auto size = [](Int128 number) { return number < 0 ? -number : number; };
  const bool away = rounding == Rounding::kHalfAway ? 2 * size(remainder) >= size(divisor)
                                                    : (rounding == Rounding::kFloor) == (sign < 0);
  return away ? quotient + sign : quotient;
}

Value DivideToScale(Value left, Value right, std::optional<int> scale, Rounding rounding,
                    Arena& arena) {
  if (IsNaN(left) || IsNaN(right) || (!IsFinite(left) && !IsFinite(right))) return NaN(arena);
  if (SignOf(right) == 0) throw DivisionByZero();
  if (!IsFinite(left)) return SignedInfinity(SignOf(left) * SignOf(right), arena);
  if (!IsFinite(right)) return MakeNumeric(0, 0, arena);
  if (!scale) {
    const LeadingGroup a = LeadingGroupOf(left);
    const LeadingGroup b = LeadingGroupOf(right);
    const int weight = a.weight - b.weight - (a.digits <= b.digits ? 1 : 0);
    scale = std::min(std::max({kMinSignificantDigits - 4 * weight, ScaleOf(left), ScaleOf(right)}),
                     kMaxResultScale);
  }
  const int shift = *scale + ScaleOf(right) - ScaleOf(left);
  const std::optional<int64_t> a = SmallCoefficient(left);
  const std::optional<int64_t> b = SmallCoefficient(right);
  const std::optional<int64_t> power = SmallPowerOfTen(shift);
  if (a && b && power && shift >= 0) {
    return MakeNumeric(DivideSmall(Int128{*a} * *power, *b, rounding), *scale, arena);
  }
  const mpz_class dividend = Unpack(left).coefficient * PowerOfTen(std::max(shift, 0));
  const mpz_class divisor = Unpack(right).coefficient * PowerOfTen(std::max(-shift, 0));
  return Pack({DivideRounding(dividend, divisor, rounding), *scale}, arena);
}

Value NumericAdd(const Call& call) { return AddNumerics(call[0], call[1], call.arena()); }
Value NumericSubtract(const Call& call) { return SubtractNumerics(call[0], call[1], call.arena()); }
Value NumericMultiply(const Call& call) { return MultiplyNumerics(call[0], call[1], call.arena()); }
Value NumericDivide(const Call& call) { return DivideNumerics(call[0], call[1], call.arena()); }
Value NumericNegate(const Call& call) { return NegateNumeric(call[0], call.arena()); }
Value NumericIncrement(const Call& call) {
  return AddNumerics(call[0], MakeNumeric(1, 0, call.arena()), call.arena());
}
Value NumericAbsolute(const Call& call) {
  return SignOf(call[0]) < 0 ? NumericNegate(call) : call[0];
}

Value Quotient(const Call& call) {
  return DivideToScale(call[0], call[1], 0, Rounding::kTowardZero, call.arena());
}

Value NumericModulo(const Call& call) {
  return RemainderOfNumerics(call[0], call[1], call.arena());
}

template <void (*Compute)(mpz_ptr, mpz_srcptr, mpz_srcptr)>
Value CommonFactor(const Call& call) {
  if (!IsFinite(call[0]) || !IsFinite(call[1])) return NaN(call.arena());
  Decimal result{{}, std::max(ScaleOf(call[0]), ScaleOf(call[1]))};
  Compute(result.coefficient.get_mpz_t(), AtScale(Unpack(call[0]), result.scale).get_mpz_t(),
          AtScale(Unpack(call[1]), result.scale).get_mpz_t());
  return Pack(result, call.arena());
}

Value NumericSign(const Call& call) {
  return IsNaN(call[0]) ? call[0] : MakeNumeric(SignOf(call[0]), 0, call.arena());
}

template <Rounding Mode>
Value Round(const Call& call) {
  const int64_t scale = call.size() == 1 ? 0 : call.Int(1);
  return RoundNumeric(call[0], std::clamp<int64_t>(scale, -kMaxIntegerDigits - 1, kMaxScale), Mode,
                      call.arena());
}

Value Scale(const Call& call) {
  return IsFinite(call[0]) ? Value::Int(ScaleOf(call[0])) : Value::Null();
}

Value MinScale(const Call& call) {
  return IsFinite(call[0]) ? Value::Int(ScaleOf(TrimScale(call[0], call.arena()))) : Value::Null();
}

Value NumericTrim(const Call& call) { return TrimScale(call[0], call.arena()); }

Value Factorial(const Call& call) {
  constexpr int64_t kLargestThatFits = 32177;
  if (call.Int(0) < 0) {
    throw Error(sqlstate::kNumericValueOutOfRange, "factorial of a negative number is undefined");
  }
  if (call.Int(0) > kLargestThatFits) throw NumericOverflow();
  return Pack({mpz_class::factorial(call.Int(0)), 0}, call.arena());
}

Value NumericWidthBucket(const Call& call) {
  Arena& arena = call.arena();
  const int64_t count = call.Int(3);
  const int direction = ThreeWay(kNumericOrdering.compare(call[2], call[1]), 0);
  CheckBuckets(count, IsNaN(call[0]) || IsNaN(call[1]) || IsNaN(call[2]),
               !IsFinite(call[1]) || !IsFinite(call[2]), direction == 0);
  if (direction * kNumericOrdering.compare(call[0], call[1]) < 0) return Value::Int(0);
  if (direction * kNumericOrdering.compare(call[0], call[2]) >= 0) {
    return CheckedInteger(count + 1, oid::kInt4);
  }
  const Value minus_low = NegateNumeric(call[1], arena);
  const Value scaled =
      MultiplyNumerics(AddNumerics(call[0], minus_low, arena, DigitLimit::kIntermediate),
                       MakeNumeric(count, 0, arena), arena, DigitLimit::kIntermediate);
  const Value width = AddNumerics(call[2], minus_low, arena, DigitLimit::kIntermediate);
  const Value bucket = DivideToScale(scaled, width, 0, Rounding::kFloor, arena);
  return Value::Int(NumericToInteger(bucket, oid::kInt4, arena).AsInt() + 1);
}

class NumericSeries final : public RowSource {
 public:
  NumericSeries(Value first, Value last, Value step)
      : next_(first.AsBytes()), last_(last), step_(step) {}

  bool Next(Context& context, std::span<Value> row) override {
    if (ended_ || IsBeyond(Value::Bytes(next_), last_)) return false;
    Arena& arena = *context.arena;
    row[0] = arena.Copy(Value::Bytes(next_));
    // A step away from zero could overflow, so the last one is not taken.
    ended_ =
        SignOf(row[0]) == SignOf(step_) && IsBeyond(row[0], SubtractNumerics(last_, step_, arena));
    if (!ended_) next_ = AddNumerics(row[0], step_, arena).AsBytes();
    return true;
  }

 private:
  bool IsBeyond(Value number, Value limit) const {
    return SignOf(step_) * kNumericOrdering.compare(number, limit) > 0;
  }

  std::string next_;
  Value last_;
  Value step_;
  bool ended_ = false;
};

RowSource* NumericGenerateSeries(const Call& call) {
  constexpr const char* kNames[] = {"start value", "stop value", "step size"};
  for (size_t i = 0; i < call.size(); ++i) {
    if (IsFinite(call[i])) continue;
    throw Error(sqlstate::kInvalidParameterValue, "{} cannot be {}", kNames[i],
                IsNaN(call[i]) ? "NaN" : "infinity");
  }
  const Value step = call.size() > 2 ? call[2] : MakeNumeric(1, 0, call.arena());
  if (SignOf(step) == 0) {
    throw Error(sqlstate::kInvalidParameterValue, "step size cannot equal zero");
  }
  return call.arena().New<NumericSeries>(call[0], call[1], step);
}

Value NumericFromInteger(const Call& call) { return MakeNumeric(call.Int(0), 0, call.arena()); }
Value FromFloat4(const Call& call) { return NumericFromFloat(call.Float(0), 6, call.arena()); }
Value FromFloat8(const Call& call) { return NumericFromFloat(call.Float(0), 15, call.arena()); }

Value NumericIntegerCast(const Call& call) {
  return NumericToInteger(call[0], CastTarget(call).oid, call.arena());
}

Value ToFloat(const Call& call) {
  const Type& target = CastTarget(call);
  if (target.oid == oid::kFloat8 && SmallCoefficient(call[0]) &&
      SmallPowerOfTen(ScaleOf(call[0]))) {
    return Value::Float(NumericToFloat(call[0]));
  }
  std::string text;
  AppendNumeric(call[0], text);
  return target.Parse(text, call.context);
}

constexpr FunctionEntry kNumericFunctions[] = {
    {"+(numeric, numeric) numeric", NumericAdd},
    {"-(numeric, numeric) numeric", NumericSubtract},
    {"*(numeric, numeric) numeric", NumericMultiply},
    {"/(numeric, numeric) numeric", NumericDivide},
    {"%(numeric, numeric) numeric", NumericModulo},
    {"mod(numeric, numeric) numeric", NumericModulo},
    {"div(numeric, numeric) numeric", Quotient},
    {"+(numeric) numeric", Identity},
    {"-(numeric) numeric", NumericNegate},
    {"@(numeric) numeric", NumericAbsolute},
    {"abs(numeric) numeric", NumericAbsolute},
    {"numeric_inc(numeric) numeric", NumericIncrement},
    {"sign(numeric) numeric", NumericSign},
    {"round(numeric) numeric", Round<Rounding::kHalfAway>},
    {"round(numeric, int4) numeric", Round<Rounding::kHalfAway>},
    {"trunc(numeric) numeric", Round<Rounding::kTowardZero>},
    {"trunc(numeric, int4) numeric", Round<Rounding::kTowardZero>},
    {"floor(numeric) numeric", Round<Rounding::kFloor>},
    {"ceil(numeric) numeric", Round<Rounding::kCeiling>},
    {"ceiling(numeric) numeric", Round<Rounding::kCeiling>},
    {"scale(numeric) int4", Scale},
    {"min_scale(numeric) int4", MinScale},
    {"trim_scale(numeric) numeric", NumericTrim},
    {"gcd(numeric, numeric) numeric", CommonFactor<mpz_gcd>},
    {"lcm(numeric, numeric) numeric", CommonFactor<mpz_lcm>},
    {"factorial(int8) numeric", Factorial},
    {"width_bucket(numeric, numeric, numeric, int4) int4", NumericWidthBucket},
    {"generate_series(numeric, numeric) setof numeric", NumericGenerateSeries},
    {"generate_series(numeric, numeric, numeric) setof numeric", NumericGenerateSeries},
};

constexpr CastEntry kNumericCasts[] = {
    {"int2|int4|int8 -> numeric implicit", NumericFromInteger},
    {"float4 -> numeric assignment", FromFloat4},
    {"float8 -> numeric assignment", FromFloat8},
    {"numeric -> int2|int4|int8 assignment", NumericIntegerCast},
    {"numeric -> float4|float8 implicit", ToFloat},
};

}  // namespace

mpz_class PowerOfTen(int exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

mpz_class DivideRounding(const mpz_class& dividend, const mpz_class& divisor, Rounding rounding) {
  mpz_class quotient;
  if (rounding == Rounding::kFloor) {
    mpz_fdiv_q(quotient.get_mpz_t(), dividend.get_mpz_t(), divisor.get_mpz_t());
  } else if (rounding == Rounding::kCeiling) {
    mpz_cdiv_q(quotient.get_mpz_t(), dividend.get_mpz_t(), divisor.get_mpz_t());
  } else if (rounding == Rounding::kTowardZero) {
    quotient = dividend / divisor;
  } else {
    quotient = (2 * dividend + sgn(dividend) * abs(divisor)) / (2 * divisor);
  }
  return quotient;
}

mpz_class AtScale(const Decimal& decimal, int scale, Rounding rounding) {
  if (scale >= decimal.scale) return decimal.coefficient * PowerOfTen(scale - decimal.scale);
  return DivideRounding(decimal.coefficient, PowerOfTen(decimal.scale - scale), rounding);
}

Value NegateNumeric(Value numeric, Arena& arena) {
  if (const std::optional<int64_t> small = SmallCoefficient(numeric)) {
    return MakeNumeric(-Int128{*small}, ScaleOf(numeric), arena);
  }
  if (IsNaN(numeric)) return numeric;
  if (!IsFinite(numeric)) return SignedInfinity(-SignOf(numeric), arena);
  return Pack({-Unpack(numeric).coefficient, ScaleOf(numeric)}, arena, DigitLimit::kIntermediate);
}

Value AddNumerics(Value left, Value right, Arena& arena, DigitLimit digit_limit) {
  if (const auto aligned = AlignSmall(left, right)) {
    return MakeNumeric(aligned->left + aligned->right, aligned->scale, arena);
  }
  if (!IsFinite(left)) return IsFinite(right) || KindOf(left) == KindOf(right) ? left : NaN(arena);
  if (!IsFinite(right)) return right;
  const int scale = std::max(ScaleOf(left), ScaleOf(right));
  return Pack({AtScale(Unpack(left), scale) + AtScale(Unpack(right), scale), scale}, arena,
              digit_limit);
}

Value SubtractNumerics(Value left, Value right, Arena& arena) {
  return AddNumerics(left, NegateNumeric(right, arena), arena);
}

Value MultiplyNumerics(Value left, Value right, Arena& arena, DigitLimit digit_limit) {
  const int scale = ScaleOf(left) + ScaleOf(right);
  const std::optional<int64_t> a = SmallCoefficient(left);
  const std::optional<int64_t> b = SmallCoefficient(right);
  if (a && b && scale <= kMaxScale) return MakeNumeric(Int128{*a} * *b, scale, arena);
  if (IsNaN(left) || IsNaN(right)) return NaN(arena);
  if (!IsFinite(left) || !IsFinite(right)) {
    return SignedInfinity(SignOf(left) * SignOf(right), arena);
  }
  const Decimal product{Unpack(left).coefficient * Unpack(right).coefficient, scale};
  const int kept = digit_limit == DigitLimit::kOfType ? std::min(scale, kMaxScale) : scale;
  return Pack({AtScale(product, kept), kept}, arena, digit_limit);
}

Value DivideNumerics(Value left, Value right, Arena& arena) {
  return DivideToScale(left, right, std::nullopt, Rounding::kHalfAway, arena);
}

Value RemainderOfNumerics(Value left, Value right, Arena& arena) {
  if (IsNaN(left) || IsNaN(right)) return NaN(arena);
  if (SignOf(right) == 0) throw DivisionByZero();
  if (!IsFinite(left)) return NaN(arena);
  if (!IsFinite(right)) return left;
  if (const auto aligned = AlignSmall(left, right)) {
    return MakeNumeric(aligned->left % aligned->right, aligned->scale, arena);
  }
  const int scale = std::max(ScaleOf(left), ScaleOf(right));
  return Pack({AtScale(Unpack(left), scale) % AtScale(Unpack(right), scale), scale}, arena);
}

Value RoundNumeric(Value numeric, int scale, Rounding rounding, Arena& arena) {
  const int added = scale - ScaleOf(numeric);
  if (added == 0 || !IsFinite(numeric)) return numeric;
  const std::optional<int64_t> small = SmallCoefficient(numeric);
  const std::optional<int64_t> power = SmallPowerOfTen(std::abs(added));
  if (small && power && scale >= 0) {
    return MakeNumeric(added > 0 ? Int128{*small} * *power : DivideSmall(*small, *power, rounding),
                       scale, arena);
  }
  Decimal rounded{AtScale(Unpack(numeric), scale, rounding), scale};
  if (scale < 0) rounded = {AtScale(rounded, 0), 0};
  return Pack(rounded, arena);
}

Value TrimScale(Value numeric, Arena& arena) {
  if (!IsFinite(numeric)) return numeric;
  if (SignOf(numeric) == 0) return MakeNumeric(0, 0, arena);
  mpz_class coefficient = Unpack(numeric).coefficient;
  const int zeros = static_cast<int>(
      mpz_remove(coefficient.get_mpz_t(), coefficient.get_mpz_t(), mpz_class(10).get_mpz_t()));
  return RoundNumeric(numeric, std::max(ScaleOf(numeric) - zeros, 0), Rounding::kTowardZero, arena);
}

Value NumericToInteger(Value numeric, Oid type, Arena& arena) {
  if (!IsFinite(numeric)) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot convert {} to {}",
                IsNaN(numeric) ? "NaN" : "infinity", BuiltinType(type).sql_name);
  }
  const auto rounded = SmallCoefficient(RoundNumeric(numeric, 0, Rounding::kHalfAway, arena));
  if (!rounded) throw IntegerOutOfRange(type);
  return CheckedInteger(*rounded, type);
}

void AddNumericFunctions(Registry& registry) {
  registry.Add(kNumericFunctions);
  registry.Add(kNumericCasts);
}

}  // namespace throngdb::builtin
