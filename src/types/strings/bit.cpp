// bit and varbit. A value is its text, one '0' or '1' for each bit, so it shares the order of text
// and the functions that cut and search it.

#include <algorithm>

#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/numbers/numbers.h"
#include "types/strings/scanning.h"

namespace throngdb::builtin {
namespace {

void AppendBits(uint64_t word, size_t count, std::string& out) {
  while (count-- > 0) out += (word >> count & 1) != 0 ? '1' : '0';
}

// Binary digits, after an optional B; or hexadecimal ones after an X.
Value BitParse(std::string_view text, const Type& /*type*/, Context& context) {
  const bool is_hex = Consume(text, "x") || Consume(text, "X");
  if (!is_hex && !Consume(text, "b")) Consume(text, "B");
  std::string bits;
  CheckValueSize(text.size() * (is_hex ? 4 : 1));
  Pace pace;
  for (size_t i = 0; i < text.size(); ++i, pace.Step()) {
    const int digit = HexValue(text[i]);
    if (digit < 0 || (!is_hex && digit > 1)) {
      throw Error(sqlstate::kInvalidTextRepresentation, "\"{}\" is not a valid {} digit",
                  text.substr(i, CharacterBytes(text[i])), is_hex ? "hexadecimal" : "binary");
    }
    AppendBits(digit, is_hex ? 4 : 1, bits);
  }
  return Value::Bytes(context.arena->Copy(bits));
}

void BitPrint(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  out += value.AsBytes();
}

Value BitReceive(std::string_view bytes, const Type& type, Context& context) {
  BinaryReader reader(bytes);
  const auto count = reader.Read<uint32_t>();
  if (count > kMaxValueBytes) throw InvalidBinary(type.name);
  std::string bits;
  ForEachPiece(reader.Take((count + 7) / 8), [&](std::string_view piece) {
    for (const unsigned char byte : piece) AppendBits(byte, 8, bits);
  });
  reader.Finish();
  return Value::Bytes(context.arena->Copy(std::string_view(bits).substr(0, count)));
}

void BitSend(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  const std::string_view bits = value.AsBytes();
  AppendBigEndian<int32_t>(out, bits.size());
  Pace pace;
  for (size_t i = 0; i < bits.size(); ++i, pace.Step()) {
    if (i % 8 == 0) out += '\0';
    out.back() = static_cast<char>(out.back() | (bits[i] & 1) << (7 - i % 8));
  }
}

int32_t BitEncodeLength(std::span<const int32_t> modifiers, const Type& type) {
  constexpr int32_t kMaxBits = 80 * 1024 * 1024;
  return CheckedLength(modifiers, type.name, kMaxBits);
}

void BitPrintLength(int32_t typmod, std::string& out) { out += fmt::format("({})", typmod); }

Value FitBit(Value value, int32_t typmod, bool is_explicit, Arena& arena) {
  std::string bits(value.AsBytes());
  if (std::ssize(bits) != typmod && !is_explicit) {
    throw Error(sqlstate::kStringDataLengthMismatch,
                "bit string length {} does not match type bit({})", bits.size(), typmod);
  }
  bits.resize(typmod, '0');
  return Value::Bytes(arena.Copy(bits));
}

Value FitVarbit(Value value, int32_t typmod, bool is_explicit, Arena& /*arena*/) {
  if (std::ssize(value.AsBytes()) > typmod && !is_explicit) {
    throw Error(sqlstate::kStringDataRightTruncation,
                "bit string too long for type bit varying({})", typmod);
  }
  return Value::Bytes(value.AsBytes().substr(0, typmod));
}

// `table` holds the results for 00, 01, 10 and 11.
Value BitBitwise(const Call& call, const char* name, const char* table) {
  std::string bits(call.Bytes(0));
  if (bits.size() != call.Bytes(1).size()) {
    throw Error(sqlstate::kStringDataLengthMismatch, "cannot {} bit strings of different sizes",
                name);
  }
  Pace pace;
  for (size_t i = 0; i < bits.size(); ++i, pace.Step())
    bits[i] = table[(bits[i] & 1) * 2 + (call.Bytes(1)[i] & 1)];
  return JoinBytes({bits}, call.arena());
}

Value BitStringAnd(const Call& call) { return BitBitwise(call, "AND", "0001"); }
Value BitStringOr(const Call& call) { return BitBitwise(call, "OR", "0111"); }
Value BitStringXor(const Call& call) { return BitBitwise(call, "XOR", "0110"); }

template <ScalarFunction Combine>
void FoldBits(StateValue& state, Arena& arena, const Call& call) {
  const Value both[] = {state.value, call[0]};
  state.Set(both[0].is_null() ? both[1] : Combine({call.context, call.site, both}), arena);
}

Value FoldedBits(const StateValue& state, const Call& /*call*/) { return state.value; }

Value BitStringNot(const Call& call) {
  std::string bits;
  ForEachPiece(call.Bytes(0), [&](std::string_view piece) {
    for (const char bit : piece) bits += static_cast<char>(bit ^ 1);
  });
  return JoinBytes({bits}, call.arena());
}

template <int Leftwards>
Value BitShift(const Call& call) {
  const std::string_view bits = call.Bytes(0);
  const std::string zeros(std::min(Magnitude(call.Int(1)), bits.size()), '0');
  if (Leftwards * call.Int(1) > 0)
    return JoinBytes({bits.substr(zeros.size()), zeros}, call.arena());
  return JoinBytes({zeros, bits.substr(0, bits.size() - zeros.size())}, call.arena());
}

Value BitConcatenate(const Call& call) {
  return JoinBytes({call.Bytes(0), call.Bytes(1)}, call.arena());
}
Value BitStringLength(const Call& call) { return Value::Int(call.Bytes(0).size()); }
Value BitOctetLength(const Call& call) { return Value::Int((call.Bytes(0).size() + 7) / 8); }

Value CountOnes(const Call& call) {
  int64_t count = 0;
  ForEachPiece(call.Bytes(0),
               [&](std::string_view piece) { count += std::ranges::count(piece, '1'); });
  return Value::Int(count);
}

size_t BitCheckedIndex(const Call& call) {
  if (call.Int(1) < 0 || call.Int(1) >= std::ssize(call.Bytes(0))) {
    throw Error(sqlstate::kArraySubscriptError, "bit index {} out of valid range (0..{})",
                call.Int(1), std::ssize(call.Bytes(0)) - 1);
  }
  return call.Int(1);
}

Value BitGetBit(const Call& call) { return Value::Int(call.Bytes(0)[BitCheckedIndex(call)] & 1); }

Value BitSetBit(const Call& call) {
  std::string bits(call.Bytes(0));
  bits[BitCheckedIndex(call)] = call.Bool(2) ? '1' : '0';
  if (call.Int(2) != 0 && call.Int(2) != 1)
    throw Error(sqlstate::kInvalidParameterValue, "new bit must be 0 or 1");
  return JoinBytes({bits}, call.arena());
}

// The rightmost bits, with the sign repeated as far as needed.
Value BitFromInteger(const Call& call) {
  const size_t count = std::max(call.site.result_typmod, 1);
  const size_t own = std::min<size_t>(count, 64);
  std::string bits(count - own, call.Int(0) < 0 ? '1' : '0');
  AppendBits(call.Int(0), own, bits);
  return JoinBytes({bits}, call.arena());
}

Value BitToInteger(const Call& call) {
  const Type& target = CastTarget(call);
  if (std::ssize(call.Bytes(0)) > 8 * target.length) throw IntegerOutOfRange(target.oid);
  int64_t word = 0;
  for (const char bit : call.Bytes(0)) word = word << 1 | (bit & 1);
  return Value::Int(target.oid == oid::kInt4 ? static_cast<int32_t>(word) : word);
}

constexpr FunctionEntry kBitFunctions[] = {
    {"&(bit, bit) bit", BitStringAnd},
    {"|(bit, bit) bit", BitStringOr},
    {"#(bit, bit) bit", BitStringXor},
    {"~(bit) bit", BitStringNot},
    {"<<(bit, int4) bit", BitShift<1>},
    {">>(bit, int4) bit", BitShift<-1>},
    {"||(varbit, varbit) varbit", BitConcatenate},
    {"length(bit) int4", BitStringLength},
    {"bit_length(bit) int4", BitStringLength},
    {"octet_length(bit) int4", BitOctetLength},
    {"bit_and(bit) bit", &kAggregate<StateValue, FoldBits<BitStringAnd>, FoldedBits>},
    {"bit_or(bit) bit", &kAggregate<StateValue, FoldBits<BitStringOr>, FoldedBits>},
    {"bit_xor(bit) bit", &kAggregate<StateValue, FoldBits<BitStringXor>, FoldedBits>},
    {"bit_count(bit) int8", CountOnes},
    {"get_bit(bit, int4) int4", BitGetBit},
    {"set_bit(bit, int4, int4) bit", BitSetBit},
};

constexpr CastEntry kBitCasts[] = {
    {"bit -> varbit implicit"},
    {"varbit -> bit implicit"},
    {"int4|int8 -> bit explicit", BitFromInteger},
    {"bit -> int4|int8 explicit", BitToInteger},
};

}  // namespace

const Codec kBitCodec = {BitParse, BitPrint, BitReceive, BitSend};
const TypmodRules kBitTypmod = {BitEncodeLength, BitPrintLength, FitBit};
const TypmodRules kVarbitTypmod = {BitEncodeLength, BitPrintLength, FitVarbit};

void AddBitFunctions(Registry& registry) {
  registry.Add(kBitFunctions);
  registry.Add(kBitCasts);
}

}  // namespace throngdb::builtin
