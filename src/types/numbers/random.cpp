#include "types/numbers/random.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "types/core/builtin.h"
#include "types/numbers/decimal.h"

namespace throngdb::builtin {
namespace {

// SplitMix64.
uint64_t RandomBits(Context& context) {
  return MixHash(context.random_state += 0x9E3779B97F4A7C15);
}

// At least 0, and less than 1.
double RandomFraction(Context& context) {
  return std::ldexp(static_cast<double>(RandomBits(context) >> 11), -53);
}

Value RandomFloat(const Call& call) { return Value::Float(RandomFraction(call.context)); }

// By the transform of Box and Muller.
Value RandomNormal(const Call& call) {
  const double radius = std::sqrt(-2 * std::log(1 - RandomFraction(call.context)));
  const double angle = 2 * std::numbers::pi * RandomFraction(call.context);
  return Value::Float(call.Float(0) + call.Float(1) * radius * std::cos(angle));
}

Error BoundsOutOfOrder() {
  return Error(sqlstate::kInvalidParameterValue,
               "lower bound must be less than or equal to upper bound");
}

Value RandomInteger(const Call& call) {
  if (call.Int(0) > call.Int(1)) throw BoundsOutOfOrder();
  const auto low = static_cast<uint64_t>(call.Int(0));
  const uint64_t most = static_cast<uint64_t>(call.Int(1)) - low;
  return Value::Int(static_cast<int64_t>(low + RandomUpTo(most, call.context)));
}

// It has as many decimal places as either bound.
Value RandomNumeric(const Call& call) {
  for (const size_t bound : {0, 1}) {
    if (IsFinite(call[bound])) continue;
    throw Error(sqlstate::kInvalidParameterValue, "{} bound cannot be {}",
                bound == 0 ? "lower" : "upper",
                KindOf(call[bound]) == NumericKind::kNaN ? "NaN" : "infinity");
  }
  const int scale = std::max(ScaleOf(call[0]), ScaleOf(call[1]));
  const mpz_class low = AtScale(Unpack(call[0]), scale);
  const mpz_class most = AtScale(Unpack(call[1]), scale) - low;
  if (most < 0) throw BoundsOutOfOrder();
  const size_t bits = mpz_sizeinbase(most.get_mpz_t(), 2);
  const std::span<uint64_t> words = call.arena().NewArray<uint64_t>((bits + 63) / 64);
  mpz_class drawn;
  do {
    for (uint64_t& word : words) word = RandomBits(call.context);
    mpz_import(drawn.get_mpz_t(), words.size(), -1, sizeof(uint64_t), 0, 0, words.data());
    drawn >>= words.size() * 64 - bits;
  } while (drawn > most);
  return Pack({low + drawn, scale}, call.arena());
}

Value SetSeed(const Call& call) {
  if (!(std::abs(call.Float(0)) <= 1)) {
    throw Error(sqlstate::kInvalidParameterValue,
                "setseed parameter {:g} is out of allowed range [-1,1]", call.Float(0));
  }
  call.context.random_state = call.Int(0);
  return Value::Int(0);
}

constexpr FunctionEntry kRandomFunctions[] = {
    {"random() float8 volatile", RandomFloat},
    {"random(min int4, max int4) int4 volatile", RandomInteger},
    {"random(min int8, max int8) int8 volatile", RandomInteger},
    {"random(min numeric, max numeric) numeric volatile", RandomNumeric},
    {"random_normal(mean float8 = 0, stddev float8 = 1) float8 volatile", RandomNormal},
    {"setseed(float8) void volatile", SetSeed},
};

}  // namespace

uint64_t RandomUpTo(uint64_t most, Context& context) {
  if (most == 0) return 0;
  while (true) {
    const uint64_t drawn = RandomBits(context) >> std::countl_zero(most);
    if (drawn <= most) return drawn;
  }
}

void AddRandomFunctions(Registry& registry) { registry.Add(kRandomFunctions); }

}  // namespace throngdb::builtin
