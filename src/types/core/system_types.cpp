// The types of the catalog and of system columns, and the pseudo-types.

#include <algorithm>
#include <charconv>
#include <cmath>

#include "types/collations/collation.h"
#include "types/core/builtin.h"
#include "types/numbers/numbers.h"

namespace throngdb::builtin {
namespace {

// Takes a number from the front of the text.
template <typename T>
std::optional<T> ConsumeNumber(std::string_view& text, int base = 10) {
  T number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.begin());
  return number;
}

// A negative number wraps around, as it does in a cast from int4.
Value ParseOid(std::string_view text, const Type& type, Context& /*context*/) {
  std::string_view rest = TrimSpace(text);
  Consume(rest, "+");
  int64_t number = 0;
  const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
  if (error == std::errc::invalid_argument || end != rest.end())
    throw InvalidInput(type.name, text);
  if (error != std::errc() || number < INT32_MIN || number > UINT32_MAX) {
    throw Error(sqlstate::kNumericValueOutOfRange, "value \"{}\" is out of range for type {}", text,
                type.name);
  }
  return Value::Int(static_cast<Oid>(number));
}

void PrintUnsigned(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  char digits[20];
  out.append(digits,
             std::to_chars(digits, std::end(digits), static_cast<uint64_t>(value.AsInt())).ptr);
}

Value ReceiveOid(std::string_view bytes, const Type& type, Context& context) {
  return Value::Int(static_cast<Oid>(ReceiveWord(bytes, type, context).AsInt()));
}

// How oid 0 is written. A dash would be the name of an operator.
std::string_view NoObject(const Type& type) {
  return type.oid == oid::kRegoper || type.oid == oid::kRegoperator ? "0" : "-";
}

Value ParseReg(std::string_view text, const Type& type, Context& context) {
  if (text == NoObject(type)) return Value::Int(0);
  if (!text.empty() && std::ranges::all_of(text, IsDigit)) {
    return BuiltinType(oid::kOid).Parse(text, context);
  }
  return Value::Int(context.FindObject(type.oid, text));
}

void PrintReg(Value value, const Type& type, Context& context, std::string& out) {
  const std::string name = value.AsInt() == 0 ? std::string(NoObject(type))
                                              : context.ObjectName(type.oid, value.AsInt());
  if (name.empty()) AppendInt(value.AsInt(), out);
  out += name;
}

Value ParseTid(std::string_view text, const Type& type, Context& /*context*/) {
  std::string_view rest = TrimSpace(text);
  const auto number_after = [&](std::string_view mark, int64_t least, int64_t most) {
    if (!Consume(rest, mark)) throw InvalidInput(type.name, text);
    ConsumeWhile(rest, IsSpace);
    Consume(rest, "+");
    const std::optional<int64_t> number = ConsumeNumber<int64_t>(rest);
    if (!number || *number < least || *number > most) throw InvalidInput(type.name, text);
    return *number;
  };
  // A negative page wraps around, as an oid does.
  const PageNo page{static_cast<uint32_t>(number_after("(", INT32_MIN, UINT32_MAX))};
  const auto slot = static_cast<uint16_t>(number_after(",", 0, UINT16_MAX));
  if (rest != ")") throw InvalidInput(type.name, text);
  return Value::Int(Raw(MakeRowId(page, slot)));
}

void PrintTid(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  const auto row = static_cast<RowId>(value.AsInt());
  out += fmt::format("({},{})", Raw(PageOf(row)), SlotOf(row));
}

Value ReceiveTid(std::string_view bytes, const Type& /*type*/, Context& /*context*/) {
  BinaryReader reader(bytes);
  const PageNo page{reader.Read<uint32_t>()};
  const RowId row = MakeRowId(page, reader.Read<uint16_t>());
  reader.Finish();
  return Value::Int(Raw(row));
}

// xid, xid8 and cid: a number as C writes it, which wraps around if it is negative.
Value ParseXid(std::string_view text, const Type& type, Context& /*context*/) {
  std::string_view rest = TrimSpace(text);
  const bool negative = Consume(rest, "-");
  if (!negative) Consume(rest, "+");
  const int base = Consume(rest, "0x") || Consume(rest, "0X") ? 16 : rest.starts_with('0') ? 8 : 10;
  const auto size = ConsumeNumber<uint64_t>(rest, base);
  if (!size || !rest.empty()) throw InvalidInput(type.name, text);
  const uint64_t number = negative ? 0 - *size : *size;
  return Value::Int(type.oid == oid::kXid8 ? number : static_cast<uint32_t>(number));
}

Value ReceiveXid(std::string_view bytes, const Type& type, Context& context) {
  return (type.oid == oid::kXid8 ? ReceiveWord : ReceiveOid)(bytes, type, context);
}

Value ParseLsn(std::string_view text, const Type& type, Context& /*context*/) {
  std::string_view rest = text;
  const auto half = [&] {
    constexpr size_t kMostDigits = 8;
    const size_t before = rest.size();
    const std::optional<uint32_t> number = ConsumeNumber<uint32_t>(rest, 16);
    return before - rest.size() <= kMostDigits ? number : std::nullopt;
  };
  const auto high = half();
  const auto low = Consume(rest, "/") ? half() : std::nullopt;
  if (!high || !low || !rest.empty()) throw InvalidInput(type.name, text);
  return Value::Int(uint64_t{*high} << 32 | *low);
}

void PrintLsn(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  const auto position = static_cast<uint64_t>(value.AsInt());
  out += fmt::format("{:X}/{:X}", position >> 32, position & UINT32_MAX);
}

// Held as its text, grantee=privileges/grantor.
Value ParseAclItem(std::string_view text, const Type& /*type*/, Context& /*context*/) {
  if (text.find('=') == std::string_view::npos) {
    throw Error(sqlstate::kInvalidTextRepresentation, "missing \"=\" sign");
  }
  return Value::Bytes(TrimSpace(text));
}

Value NoReceive(std::string_view /*bytes*/, const Type& type, Context& /*context*/) {
  throw Error(sqlstate::kUndefinedFunction, "no binary input function available for type {}",
              type.sql_name);
}

void NoSend(Value /*value*/, const Type& type, Context& /*context*/, std::string& /*out*/) {
  throw Error(sqlstate::kUndefinedFunction, "no binary output function available for type {}",
              type.sql_name);
}

Value ReadVoid(std::string_view /*text*/, const Type& /*type*/, Context& /*context*/) {
  return Value::Int(0);
}

void WriteVoid(Value /*value*/, const Type& /*type*/, Context& /*context*/, std::string& /*out*/) {}

Value ReadPseudo(std::string_view /*text*/, const Type& type, Context& /*context*/) {
  throw Error(sqlstate::kFeatureNotSupported, "cannot accept a value of type {}", type.name);
}

void WritePseudo(Value /*value*/, const Type& type, Context& /*context*/, std::string& /*out*/) {
  throw Error(sqlstate::kFeatureNotSupported, "cannot display a value of type {}", type.name);
}

Value WrapToUnsigned(const Call& call) { return Value::Int(static_cast<uint32_t>(call.Int(0))); }
Value WrapToSigned(const Call& call) { return Value::Int(static_cast<int32_t>(call.Int(0))); }

Value Int8ToOid(const Call& call) {
  if (call.Int(0) != static_cast<Oid>(call.Int(0))) {
    throw Error(sqlstate::kNumericValueOutOfRange, "OID out of range");
  }
  return call[0];
}

Value TextToRegclass(const Call& call) {
  return Value::Int(call.context.FindObject(oid::kRegclass, call.Bytes(0)));
}

// Nothing is compressed. A value of variable length counts a header, as PostgreSQL's do.
Value StoredSize(const Call& call) {
  constexpr int64_t kHeaderBytes = 4;
  if (call.TypeOf(0).length > 0) return Value::Int(call.TypeOf(0).length);
  return Value::Int(kHeaderBytes + (call[0].is_bytes() ? std::ssize(call.Bytes(0)) : 0));
}

Value TypeOfArgument(const Call& call) { return Value::Int(call.site.argument_types[0]); }

Value TypeNameList(const Call& call) {
  std::string names;
  for (const Value type : ArrayView(call[0]).Elements(call.arena())) {
    names += names.empty() ? "" : ", ";
    BuiltinType(oid::kRegtype).Print(type, call.context, names);
  }
  return call.Copy(names);
}

Value CollationOfArgument(const Call& call) {
  if (call.TypeOf(0).collation == oid::kNone && call.TypeOf(0).oid != oid::kUnknown) {
    throw Error(sqlstate::kDatatypeMismatch, "collations are not supported by type {}",
                call.TypeOf(0).sql_name);
  }
  const Oid collation = DeclaredCollation(call.site.collation);
  if (collation == oid::kNone || collation == kIndeterminateCollation) return Value::Null();
  return call.Copy(call.context.ObjectName(oid::kRegcollation, collation));
}

template <bool CountsNulls>
Value CountArguments(const Call& call) {
  const auto arguments = VariadicArguments(call, 0);
  if (!arguments) return Value::Null();
  return Value::Int(std::ranges::count_if(*arguments, [](const TypedValue& argument) {
    return argument.value.is_null() == CountsNulls;
  }));
}

Value LsnDifference(const Call& call) {
  return MakeNumeric(
      Int128{static_cast<uint64_t>(call.Int(0))} - static_cast<uint64_t>(call.Int(1)), 0,
      call.arena());
}

Value LsnAt(Value position, Arena& arena) {
  std::string text;
  AppendNumeric(RoundNumeric(position, 0, Rounding::kHalfAway, arena), text);
  std::string_view digits = text;
  const std::optional<uint64_t> moved = ConsumeNumber<uint64_t>(digits);
  if (!moved) throw Error(sqlstate::kInvalidParameterValue, "pg_lsn out of range");
  return Value::Int(*moved);
}

Value NumericToLsn(const Call& call) {
  if (IsFinite(call[0])) return LsnAt(call[0], call.arena());
  throw Error(sqlstate::kFeatureNotSupported, "cannot convert {} to pg_lsn",
              KindOf(call[0]) == NumericKind::kNaN ? "NaN" : "infinity");
}

Value MovedLsn(Value position, Value bytes, Arena& arena) {
  if (!IsFinite(bytes)) throw Unsupported("moving a pg_lsn by a number that is not finite");
  const Value start = MakeNumeric(static_cast<uint64_t>(position.AsInt()), 0, arena);
  return LsnAt(AddNumerics(start, bytes, arena), arena);
}

template <size_t Position>
Value LsnPlusBytes(const Call& call) {
  return MovedLsn(call[Position], call[1 - Position], call.arena());
}

Value LsnMinusBytes(const Call& call) {
  return MovedLsn(call[0], NegateNumeric(call[1], call.arena()), call.arena());
}

Value EncodingToName(const Call& call) {
  return Value::Bytes(NameOfEncodingNumber(static_cast<int>(call.Int(0))));
}

Value NameToEncoding(const Call& call) { return Value::Int(EncodingNumber(call.Bytes(0))); }

Value DatabaseEncoding(const Call& /*call*/) { return Value::Bytes(EncodingName(Encoding::kUtf8)); }

constexpr std::string_view kSizeUnits[] = {"bytes", "kB", "MB", "GB", "TB", "PB"};

// Moves to the next unit once the size would round to 10,240 of this one.
Value SizePretty(const Call& call) {
  Arena& arena = call.arena();
  const Value one_in_1024 = MakeNumeric(9765625, 10, arena);  // A division would round.
  Value exact = call[0].is_bytes() ? call[0] : MakeNumeric(call.Int(0), 0, arena);
  Value size = exact;
  size_t unit = 0;
  for (; unit + 1 < std::size(kSizeUnits) && !(std::abs(NumericToFloat(size)) < 10240); ++unit) {
    exact = MultiplyNumerics(exact, one_in_1024, arena);
    size = RoundNumeric(exact, 0, Rounding::kHalfAway, arena);
  }
  std::string text;
  AppendNumeric(size, text);
  return call.Copy(text.append(" ").append(kSizeUnits[unit]));
}

Value SizeBytes(const Call& call) {
  const std::string_view text = TrimSpace(call.Bytes(0));
  std::string_view rest = text;
  const auto skip_sign = [&] { return Consume(rest, "-") || Consume(rest, "+"); };
  skip_sign();
  size_t digits = ConsumeWhile(rest, IsDigit).size();
  if (Consume(rest, ".")) digits += ConsumeWhile(rest, IsDigit).size();
  if (Consume(rest, "e") || Consume(rest, "E")) {
    skip_sign();
    if (ConsumeWhile(rest, IsDigit).empty()) digits = 0;
  }
  const std::string_view unit = TrimSpace(rest);
  Arena& arena = call.arena();
  for (size_t i = 0; digits > 0 && i < std::size(kSizeUnits); ++i) {
    if (!unit.empty() && !EqualsIgnoringCase(unit, kSizeUnits[i])) continue;
    const Value size =
        MultiplyNumerics(ParseNumeric(text.substr(0, text.size() - rest.size()), arena),
                         MakeNumeric(int64_t{1} << 10 * i, 0, arena), arena);
    return NumericToInteger(size, oid::kInt8, arena);
  }
  throw Error(sqlstate::kInvalidParameterValue, "invalid size: \"{}\"", call.Bytes(0));
}

constexpr FunctionEntry kSystemFunctions[] = {
    {"pg_column_size(any) int4 stable", StoredSize},
    {"pg_typeof(any) regtype stable nonstrict", TypeOfArgument},
    {"pg_collation_for(any) text stable nonstrict", CollationOfArgument},
    {"oidvectortypes(oidvector) text stable", TypeNameList},
    {"num_nulls(variadic any) int4 nonstrict", CountArguments<true>},
    {"num_nonnulls(variadic any) int4 nonstrict", CountArguments<false>},
    {"-(pg_lsn, pg_lsn) numeric", LsnDifference},
    {"+(pg_lsn, numeric) pg_lsn", LsnPlusBytes<0>},
    {"+(numeric, pg_lsn) pg_lsn", LsnPlusBytes<1>},
    {"-(pg_lsn, numeric) pg_lsn", LsnMinusBytes},
    {"pg_lsn(numeric) pg_lsn", NumericToLsn},
    {"pg_wal_lsn_diff(pg_lsn, pg_lsn) numeric", LsnDifference},
    {"pg_encoding_to_char(int4) name stable", EncodingToName},
    {"pg_char_to_encoding(name) int4 stable", NameToEncoding},
    {"getdatabaseencoding() name stable", DatabaseEncoding},
    {"pg_size_pretty(int8|numeric) text", SizePretty},
    {"pg_size_bytes(text) int8", SizeBytes},
};

#define THRONG_REG_TYPES \
  "regproc|regprocedure|regoper|regoperator|regclass|regtype|regnamespace|regrole|regcollation"

constexpr CastEntry kSystemCasts[] = {
    {"int2|int4 -> oid|" THRONG_REG_TYPES " implicit", WrapToUnsigned},
    {"int8 -> oid|" THRONG_REG_TYPES " implicit", Int8ToOid},
    {"oid|" THRONG_REG_TYPES " -> int4 assignment", WrapToSigned},
    {"oid|" THRONG_REG_TYPES " -> int8 assignment"},
    {"oid -> " THRONG_REG_TYPES " implicit"},
    {THRONG_REG_TYPES " -> oid implicit"},
    {"regproc -> regprocedure implicit"},
    {"regprocedure -> regproc implicit"},
    {"regoper -> regoperator implicit"},
    {"regoperator -> regoper implicit"},
    {"text|varchar -> regclass implicit stable", TextToRegclass},
    {"xid8 -> xid explicit", WrapToUnsigned},
};

#undef THRONG_REG_TYPES

}  // namespace

const Codec kOidCodec = {ParseOid, PrintUnsigned, ReceiveOid, SendWord};
const Codec kRegCodec = {ParseReg, PrintReg, ReceiveOid, SendWord};
const Codec kTidCodec = {ParseTid, PrintTid, ReceiveTid, SendWord};
const Codec kXidCodec = {ParseXid, PrintUnsigned, ReceiveXid, SendWord};
const Codec kLsnCodec = {ParseLsn, PrintLsn, ReceiveWord, SendWord};
const Codec kAclItemCodec = {ParseAclItem, PrintText, NoReceive, NoSend};
const Codec kVoidCodec = {ReadVoid, WriteVoid, ReadVoid, WriteVoid};
const Codec kPseudoCodec = {ReadPseudo, WritePseudo, ReadPseudo, WritePseudo};

void AddSystemFunctions(Registry& registry) {
  registry.Add(kSystemFunctions);
  registry.Add(kSystemCasts);
}

}  // namespace throngdb::builtin
