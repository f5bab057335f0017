// The numeric type: its layout, its text and binary forms, and its order.
//
// A value is a tag byte, a 16-bit scale and a coefficient. The coefficient is an int64 if it fits,
// and otherwise the little-endian bytes of its magnitude.

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "types/core/builtin.h"
#include "types/numbers/decimal.h"
#include "types/numbers/digits.h"
#include "types/numbers/gmp_memory.h"

namespace throngdb::builtin {
namespace {

// The first four are `NumericKind`'s.
enum class Tag : uint8_t { kMinusInfinity, kSmall, kInfinity, kNaN, kWide, kWideNegative };

constexpr size_t kHeaderBytes = 3;
constexpr int kSmallDigits = 18;

// The sign field of the binary form.
constexpr uint16_t kWireNegative = 0x4000;
constexpr uint16_t kWireNaN = 0xC000;
constexpr uint16_t kWireInfinity = 0xD000;
constexpr uint16_t kWireMinusInfinity = 0xF000;

Tag TagOf(Value numeric) { return static_cast<Tag>(numeric.AsBytes()[0]); }

char* AllocateNumeric(Tag tag, int scale, size_t coefficient_bytes, Arena& arena) {
  char* bytes = arena.Allocate(kHeaderBytes + coefficient_bytes);
  bytes[0] = static_cast<char>(tag);
  Put(bytes + 1, static_cast<uint16_t>(scale));
  return bytes;
}

// The decimal digits of a finite numeric's coefficient, with no sign.
class Digits {
 public:
  explicit Digits(Value numeric) {
    if (const std::optional<int64_t> small = SmallCoefficient(numeric)) {
      view_ = {buffer_, std::to_chars(buffer_, std::end(buffer_), Magnitude(*small)).ptr};
    } else {
      wide_ = mpz_class(abs(Unpack(numeric).coefficient)).get_str();
      view_ = wide_;
    }
  }
  Digits(const Digits&) = delete;
  Digits& operator=(const Digits&) = delete;

  std::string_view view() const { return view_; }
  int size() const { return static_cast<int>(view_.size()); }
  std::string_view significant() const { return view_.substr(0, view_.find_last_not_of('0') + 1); }

 private:
  char buffer_[20];
  std::string wide_;
  std::string_view view_;
};

// (whole digits, then fraction digits) * 10^exponent.
Value FromDigits(bool negative, std::string_view whole, std::string_view fraction, int64_t exponent,
                 Arena& arena) {
  const int64_t scale = static_cast<int64_t>(fraction.size()) - exponent;
  ConsumeWhile(whole, [](char c) { return c == '0'; });
  if (whole.empty()) ConsumeWhile(fraction, [](char c) { return c == '0'; });
  const auto digits = static_cast<int64_t>(whole.size() + fraction.size());
  if (scale > kMaxScale || (digits > 0 && digits - scale > kMaxIntegerDigits)) {
    throw NumericOverflow();
  }
  if (digits == 0) return MakeNumeric(0, std::max<int64_t>(scale, 0), arena);
  if (digits <= kSmallDigits && scale >= 0) {
    int64_t coefficient = 0;
    for (const char c : whole) coefficient = coefficient * 10 + (c - '0');
    for (const char c : fraction) coefficient = coefficient * 10 + (c - '0');
    return MakeNumeric(negative ? -coefficient : coefficient, scale, arena);
  }
  Decimal decimal{mpz_class(std::string(whole).append(fraction), 10), static_cast<int>(scale)};
  if (negative) decimal.coefficient = -decimal.coefficient;
  if (scale < 0) decimal = {AtScale(decimal, 0), 0};
  return Pack(decimal, arena);
}

Value FromDigitsInBase(bool negative, std::string_view digits, int base, Arena& arena) {
  ConsumeWhile(digits, [](char c) { return c == '0'; });
  if (digits.empty()) return MakeNumeric(0, 0, arena);
  if (static_cast<double>(digits.size() - 1) * std::log10(base) > kMaxIntegerDigits)
    throw NumericOverflow();
  return Pack({mpz_class((negative ? "-" : "") + std::string(digits), base)}, arena);
}

Value NumericParse(std::string_view text, const Type& /*type*/, Context& context) {
  return ParseNumeric(text, *context.arena);
}

void NumericPrint(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  AppendNumeric(value, out);
}

// The binary form holds digits in base 10,000, and the power of that base of the first one.
Value NumericReceive(std::string_view bytes, const Type& type, Context& context) {
  BinaryReader reader(bytes);
  const auto count = reader.Read<uint16_t>();
  const auto weight = reader.Read<int16_t>();
  const auto sign = reader.Read<uint16_t>();
  const auto scale = reader.Read<uint16_t>();
  std::string digits = "0";
  for (int i = 0; i < count; ++i) {
    const auto digit = reader.Read<uint16_t>();
    if (digit > 9999) throw InvalidBinary(type.name);
    AppendInt(digit, digits, 4);
  }
  reader.Finish();

  Arena& arena = *context.arena;
  if (sign == kWireNaN) return SpecialNumeric(NumericKind::kNaN, arena);
  if (sign == kWireInfinity) return SpecialNumeric(NumericKind::kInfinity, arena);
  if (sign == kWireMinusInfinity) return SpecialNumeric(NumericKind::kMinusInfinity, arena);
  if ((sign != 0 && sign != kWireNegative) || scale > kMaxScale) throw InvalidBinary(type.name);
  digits.resize(std::max(1, 1 + 4 * (weight + 1) + scale), '0');
  return FromDigits(sign == kWireNegative, digits, "", -scale, arena);
}

void NumericSend(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  const auto header = [&](int count, int weight, int sign, int scale) {
    for (const int field : {count, weight, sign, scale}) AppendBigEndian<uint16_t>(out, field);
  };
  const NumericKind kind = KindOf(value);
  if (kind == NumericKind::kNaN) return header(0, 0, kWireNaN, 0);
  if (kind == NumericKind::kInfinity) return header(0, 0, kWireInfinity, 0);
  if (kind == NumericKind::kMinusInfinity) return header(0, 0, kWireMinusInfinity, 0);
  if (SignOf(value) == 0) return header(0, 0, 0, ScaleOf(value));

  const Digits all(value);
  const std::string_view digits = all.significant();
  const int exponent = all.size() - ScaleOf(value) - 1;
  const int padding = 3 - static_cast<int>(FloorModulo(exponent, 4));
  const int count = (padding + static_cast<int>(digits.size()) + 3) / 4;
  header(count, FloorDivide(exponent, 4), SignOf(value) < 0 ? kWireNegative : 0, ScaleOf(value));
  for (int group = 0; group < count; ++group) {
    int number = 0;
    for (int i = 4 * group - padding; i < 4 * (group + 1) - padding; ++i) {
      number = number * 10 + (i >= 0 && i < std::ssize(digits) ? digits[i] - '0' : 0);
    }
    AppendBigEndian<uint16_t>(out, number);
  }
}

int NumericCompare(Value left, Value right) {
  if (const auto aligned = AlignSmall(left, right)) return ThreeWay(aligned->left, aligned->right);
  if (!IsFinite(left) || !IsFinite(right)) return ThreeWay(KindOf(left), KindOf(right));
  const int scale = std::max(ScaleOf(left), ScaleOf(right));
  return cmp(AtScale(Unpack(left), scale), AtScale(Unpack(right), scale));
}

uint64_t NumericHash(Value value) {
  if (!IsFinite(value) || SignOf(value) == 0) return MixHash(Raw(KindOf(value)));
  const Digits digits(value);
  return CombineHashes(HashBytes(digits.significant()),
                       (digits.size() - ScaleOf(value)) * 2 + (SignOf(value) < 0 ? 1 : 0));
}

// A class, then the exponent and pairs of digits, which are inverted for a negative number.
void NumericAppendKey(Value value, std::string& out) {
  const int sign = IsFinite(value) ? SignOf(value) : 0;
  out += static_cast<char>(4 * Raw(KindOf(value)) + sign + 1);
  if (sign == 0) return;
  const size_t start = out.size();
  const Digits all(value);
  const std::string_view digits = all.significant();
  AppendIntegerKey(all.size() - ScaleOf(value), out);
  for (size_t i = 0; i < digits.size(); i += 2) {
    const int second = i + 1 < digits.size() ? digits[i + 1] - '0' : 0;
    out += static_cast<char>(1 + (digits[i] - '0') * 10 + second);
  }
  out += '\0';
  for (size_t i = start; sign < 0 && i < out.size(); ++i) out[i] = static_cast<char>(~out[i]);
}

int PrecisionIn(int32_t typmod) { return (typmod - kTypmodOffset) >> 16; }

// The scale is an 11-bit signed number.
int ScaleIn(int32_t typmod) { return (((typmod - kTypmodOffset) & 0x7FF) ^ 0x400) - 0x400; }

int32_t NumericEncodeTypmod(std::span<const int32_t> modifiers, const Type& /*type*/) {
  if (modifiers.size() > 2) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid NUMERIC type modifier");
  }
  const int32_t precision = modifiers[0];
  const int32_t scale = modifiers.size() == 2 ? modifiers[1] : 0;
  if (precision < 1 || precision > 1000) {
    throw Error(sqlstate::kInvalidParameterValue, "NUMERIC precision {} must be between 1 and 1000",
                precision);
  }
  if (scale < -1000 || scale > 1000) {
    throw Error(sqlstate::kInvalidParameterValue, "NUMERIC scale {} must be between -1000 and 1000",
                scale);
  }
  return (precision << 16 | (scale & 0x7FF)) + kTypmodOffset;
}

void NumericPrintTypmod(int32_t typmod, std::string& out) {
  out += fmt::format("({},{})", PrecisionIn(typmod), ScaleIn(typmod));
}

Value NumericApplyTypmod(Value value, int32_t typmod, bool /*is_explicit*/, Arena& arena) {
  if (typmod < kTypmodOffset || KindOf(value) == NumericKind::kNaN) return value;
  const int scale = ScaleIn(typmod);
  const int whole_digits = PrecisionIn(typmod) - scale;
  const auto overflow = [&](std::string_view reason) {
    return Error(sqlstate::kNumericValueOutOfRange, "numeric field overflow")
        .Detail(fmt::format("A field with precision {}, scale {} {}.", PrecisionIn(typmod), scale,
                            reason));
  };
  if (!IsFinite(value)) throw overflow("cannot hold an infinite value");
  value = RoundNumeric(value, scale, Rounding::kHalfAway, arena);
  if (SignOf(value) != 0 && LeadingExponent(value) >= whole_digits) {
    throw overflow("must round to an absolute value less than " +
                   (whole_digits == 0 ? "1" : fmt::format("10^{}", whole_digits)));
  }
  return value;
}

}  // namespace

const Codec kNumericCodec = {NumericParse, NumericPrint, NumericReceive, NumericSend};
const Ordering kNumericOrdering = {NumericCompare, NumericHash, NumericAppendKey};
const TypmodRules kNumericTypmod = {NumericEncodeTypmod, NumericPrintTypmod, NumericApplyTypmod};

NumericKind KindOf(Value numeric) {
  const Tag tag = TagOf(numeric);
  return tag >= Tag::kWide ? NumericKind::kFinite : static_cast<NumericKind>(tag);
}

int SignOf(Value numeric) {
  if (const auto small = SmallCoefficient(numeric)) return ThreeWay<int64_t>(*small, 0);
  return TagOf(numeric) == Tag::kMinusInfinity || TagOf(numeric) == Tag::kWideNegative ? -1 : 1;
}

int ScaleOf(Value numeric) { return Load<uint16_t>(numeric.AsBytes().data() + 1); }

std::optional<int64_t> SmallCoefficient(Value numeric) {
  if (TagOf(numeric) != Tag::kSmall) return std::nullopt;
  return Load<int64_t>(numeric.AsBytes().data() + kHeaderBytes);
}

std::optional<int64_t> SmallPowerOfTen(int exponent) {
  if (exponent > kSmallDigits) return std::nullopt;
  int64_t power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

std::optional<Aligned> AlignSmall(Value left, Value right) {
  const std::optional<int64_t> a = SmallCoefficient(left);
  const std::optional<int64_t> b = SmallCoefficient(right);
  const int difference = ScaleOf(left) - ScaleOf(right);
  const std::optional<int64_t> factor = SmallPowerOfTen(std::abs(difference));
  if (!a || !b || !factor) return std::nullopt;
  if (difference >= 0) return Aligned{*a, Int128{*b} * *factor, ScaleOf(left)};
  return Aligned{Int128{*a} * *factor, *b, ScaleOf(right)};
}

Value SpecialNumeric(NumericKind kind, Arena& arena) {
  return Value::Bytes({AllocateNumeric(static_cast<Tag>(kind), 0, 0, arena), kHeaderBytes});
}

Value MakeNumeric(Int128 coefficient, int scale, Arena& arena) {
  if (coefficient == static_cast<int64_t>(coefficient)) {
    char* bytes = AllocateNumeric(Tag::kSmall, scale, 8, arena);
    Put(bytes + kHeaderBytes, static_cast<int64_t>(coefficient));
    return Value::Bytes({bytes, kHeaderBytes + 8});
  }
  char* bytes =
      AllocateNumeric(coefficient < 0 ? Tag::kWideNegative : Tag::kWide, scale, 16, arena);
  Put(bytes + kHeaderBytes, coefficient < 0 ? -coefficient : coefficient);
  size_t size = kHeaderBytes + 16;
  while (bytes[size - 1] == 0) --size;
  return Value::Bytes({bytes, size});
}

Decimal Unpack(Value numeric) {
  Decimal decimal{{}, ScaleOf(numeric)};
  if (const std::optional<int64_t> small = SmallCoefficient(numeric)) {
    decimal.coefficient = *small;
    return decimal;
  }
  const std::string_view magnitude = numeric.AsBytes().substr(kHeaderBytes);
  mpz_import(decimal.coefficient.get_mpz_t(), magnitude.size(), -1, 1, 0, 0, magnitude.data());
  if (TagOf(numeric) == Tag::kWideNegative) decimal.coefficient = -decimal.coefficient;
  return decimal;
}

Value Pack(const Decimal& decimal, Arena& arena, DigitLimit digit_limit) {
  GiveWayAfterWideArithmetic();
  const mpz_class& coefficient = decimal.coefficient;
  if (coefficient.fits_slong_p()) return MakeNumeric(coefficient.get_si(), decimal.scale, arena);
  // GMP's count of digits may be one too many.
  const int limit = kMaxIntegerDigits + decimal.scale;
  if (digit_limit == DigitLimit::kOfType &&
      mpz_sizeinbase(coefficient.get_mpz_t(), 10) > static_cast<size_t>(limit) &&
      abs(coefficient) >= PowerOfTen(limit)) {
    throw NumericOverflow();
  }
  const size_t size = mpz_sizeinbase(coefficient.get_mpz_t(), 256);
  char* bytes = AllocateNumeric(coefficient < 0 ? Tag::kWideNegative : Tag::kWide, decimal.scale,
                                size, arena);
  mpz_export(bytes + kHeaderBytes, nullptr, -1, 1, 0, 0, coefficient.get_mpz_t());
  return Value::Bytes({bytes, kHeaderBytes + size});
}

Error NumericOverflow() {
  return Error(sqlstate::kNumericValueOutOfRange, "value overflows numeric format");
}

int LeadingExponent(Value numeric) { return Digits(numeric).size() - ScaleOf(numeric) - 1; }

LeadingGroup LeadingGroupOf(Value numeric) {
  if (SignOf(numeric) == 0) return {};
  const Digits digits(numeric);
  const int exponent = digits.size() - ScaleOf(numeric) - 1;
  LeadingGroup group{static_cast<int>(FloorDivide(exponent, 4)), 0};
  for (int i = 0; i <= FloorModulo(exponent, 4); ++i) {
    group.digits = group.digits * 10 + (i < digits.size() ? digits.view()[i] - '0' : 0);
  }
  return group;
}

Value ParseNumeric(std::string_view text, Arena& arena) {
  std::string_view rest = TrimSpace(text);
  if (EqualsIgnoringCase(rest, "nan")) return SpecialNumeric(NumericKind::kNaN, arena);
  const bool negative = Consume(rest, "-");
  if (!negative) Consume(rest, "+");
  if (EqualsIgnoringCase(rest, "infinity") || EqualsIgnoringCase(rest, "inf")) {
    return SpecialNumeric(negative ? NumericKind::kMinusInfinity : NumericKind::kInfinity, arena);
  }
  std::string joined[3];
  const int base = ConsumeBasePrefix(rest);
  const std::string_view whole = ConsumeDigitGroups(rest, base, joined[0]);
  if (base != 10) {
    if (whole.empty() || !rest.empty()) throw InvalidInput("numeric", text);
    return FromDigitsInBase(negative, whole, base, arena);
  }
  const std::string_view fraction =
      Consume(rest, ".") ? ConsumeDigitGroups(rest, base, joined[1]) : "";
  if (whole.empty() && fraction.empty()) throw InvalidInput("numeric", text);
  int64_t exponent = 0;
  if (Consume(rest, "e") || Consume(rest, "E")) {
    const bool negative_exponent = Consume(rest, "-");
    if (!negative_exponent) Consume(rest, "+");
    std::string_view digits = ConsumeDigitGroups(rest, base, joined[2]);
    if (digits.empty()) throw InvalidInput("numeric", text);
    ConsumeWhile(digits, [](char c) { return c == '0'; });
    for (const char c : digits) {
      exponent = exponent * 10 + (c - '0');
      if (exponent >= INT32_MAX / 2) throw NumericOverflow();
    }
    if (negative_exponent) exponent = -exponent;
  }
  if (!rest.empty()) throw InvalidInput("numeric", text);
  return FromDigits(negative, whole, fraction, exponent, arena);
}

void AppendNumeric(Value numeric, std::string& out) {
  if (SignOf(numeric) < 0) out += '-';
  if (!IsFinite(numeric)) {
    out += KindOf(numeric) == NumericKind::kNaN ? "NaN" : "Infinity";
    return;
  }
  const Digits digits(numeric);
  const int scale = ScaleOf(numeric);
  const int whole = std::max(digits.size() - scale, 0);
  out += whole == 0 ? "0" : digits.view().substr(0, whole);
  if (scale == 0) return;
  out += '.';
  out.append(std::max(scale - digits.size(), 0), '0').append(digits.view().substr(whole));
}

Value NumericFromFloat(double number, int digits, Arena& arena) {
  if (std::isnan(number)) return SpecialNumeric(NumericKind::kNaN, arena);
  char text[32];
  char* end = std::to_chars(text, std::end(text), number, std::chars_format::general, digits).ptr;
  return ParseNumeric({text, end}, arena);
}

double NumericToFloat(Value numeric) {
  // Two exact operands give a correctly rounded quotient.
  const std::optional<int64_t> small = SmallCoefficient(numeric);
  const std::optional<int64_t> power = SmallPowerOfTen(ScaleOf(numeric));
  if (small && power && Magnitude(*small) < uint64_t{1} << 53) {
    return static_cast<double>(*small) / static_cast<double>(*power);
  }
  std::string text;
  AppendNumeric(numeric, text);
  double result = 0;
  fast_float::from_chars(text.data(), text.data() + text.size(), result);
  return result;
}

}  // namespace throngdb::builtin
