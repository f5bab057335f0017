// The types of the catalog and of system columns, and the pseudo-types.

#include <algorithm>
#include <charconv>
#include <cmath>

#include "types/builtin.h"
#include "types/collation.h"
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

Value ParseReg(std::string_view text, const Type& type, Context& context) {
  if (text == "-") return Value::Int(0);
  if (!text.empty() && std::ranges::all_of(text, IsDigit)) {
    return BuiltinType(oid::kOid).Parse(text, context);
  }
  return Value::Int(context.host->FindObject(type.oid, text));
}

void PrintReg(Value value, const Type& type, Context& context, std::string& out) {
  const std::string name =
      value.AsInt() == 0 ? "-" : context.host->ObjectName(type.oid, value.AsInt());
  if (name.empty()) AppendInt(value.AsInt(), out);
  out += name;
}

Value ParseTid(std::string_view text, const Type& type, Context& /*context*/) {
  std::string_view rest = TrimSpace(text);
  const auto page = Consume(rest, "(") ? ConsumeNumber<uint32_t>(rest) : std::nullopt;
  const bool has_comma = Consume(rest, ",");
  ConsumeWhile(rest, IsSpace);
  const auto slot = ConsumeNumber<uint16_t>(rest);
  if (!page || !has_comma || !slot || rest != ")") throw InvalidInput(type.name, text);
  return Value::Int(Raw(MakeRowId(PageNo{*page}, *slot)));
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

Value ParseXid8(std::string_view text, const Type& type, Context& /*context*/) {
  std::string_view rest = TrimSpace(text);
  const auto number = ConsumeNumber<uint64_t>(rest);
  if (!number || !rest.empty()) throw InvalidInput(type.name, text);
  return Value::Int(*number);
}

Value ParseLsn(std::string_view text, const Type& type, Context& /*context*/) {
  std::string_view rest = text;
  const auto high = ConsumeNumber<uint32_t>(rest, 16);
  const auto low = Consume(rest, "/") ? ConsumeNumber<uint32_t>(rest, 16) : std::nullopt;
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
  return Value::Int(call.context.host->FindObject(oid::kRegclass, call.Bytes(0)));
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
  return call.Copy(call.context.host->ObjectName(oid::kRegcollation, collation));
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

Value MovedLsn(Value position, Value bytes, Arena& arena) {
  if (!IsFinite(bytes)) throw Unsupported("moving a pg_lsn by a number that is not finite");
  std::string text;
  const Value start = MakeNumeric(static_cast<uint64_t>(position.AsInt()), 0, arena);
  AppendNumeric(RoundNumeric(AddNumerics(start, bytes, arena), 0, Rounding::kHalfAway, arena),
                text);
  std::string_view digits = text;
  const std::optional<uint64_t> moved = ConsumeNumber<uint64_t>(digits);
  if (!moved) throw Error(sqlstate::kInvalidParameterValue, "pg_lsn out of range");
  return Value::Int(*moved);
}

template <size_t Position>
Value LsnPlusBytes(const Call& call) {
  return MovedLsn(call[Position], call[1 - Position], call.arena());
}

Value LsnMinusBytes(const Call& call) {
  return MovedLsn(call[0], NegateNumeric(call[1], call.arena()), call.arena());
}

Value EncodingToName(const Call& call) {
  return Value::Bytes(EncodingName(static_cast<Encoding>(call.Int(0))));
}

Value NameToEncoding(const Call& call) {
  const std::optional<Encoding> encoding = FindEncoding(call.Bytes(0));
  return Value::Int(encoding ? Raw(*encoding) : -1);
}

Value ClientEncoding(const Call& call) {
  return Value::Bytes(EncodingName(call.context.settings.client_encoding));
}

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
  const size_t split = text.find_last_of("0123456789.") + 1;
  const std::string_view unit = TrimSpace(text.substr(split));
  Arena& arena = call.arena();
  for (size_t i = 0; split > 0 && i < std::size(kSizeUnits); ++i) {
    if (!unit.empty() && !EqualsIgnoringCase(unit, kSizeUnits[i])) continue;
    Value number;
    try {
      number = ParseNumeric(text.substr(0, split), arena);
    } catch (const Error& error) {
      if (error.Is(sqlstate::kInvalidTextRepresentation)) break;
      throw;
    }
    const Value size = MultiplyNumerics(number, MakeNumeric(int64_t{1} << 10 * i, 0, arena), arena);
    return NumericToInteger(size, oid::kInt8, arena);
  }
  throw Error(sqlstate::kInvalidParameterValue, "invalid size: \"{}\"", call.Bytes(0));
}

// Applications derive advisory lock keys from these. The numbers are not PostgreSQL's.
Value HashText(const Call& call) {
  return Value::Int(static_cast<int32_t>(HashBytes(call.Bytes(0))));
}

Value HashTextExtended(const Call& call) {
  return Value::Int(CombineHashes(HashBytes(call.Bytes(0)), call.Int(1)));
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
    {"pg_wal_lsn_diff(pg_lsn, pg_lsn) numeric", LsnDifference},
    {"pg_encoding_to_char(int4) name stable", EncodingToName},
    {"pg_char_to_encoding(name) int4 stable", NameToEncoding},
    {"pg_client_encoding() name stable", ClientEncoding},
    {"getdatabaseencoding() name stable", DatabaseEncoding},
    {"pg_size_pretty(int8|numeric) text", SizePretty},
    {"pg_size_bytes(text) int8", SizeBytes},
    {"hashtext(text) int4", HashText},
    {"hashtextextended(text, int8) int8", HashTextExtended},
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
const Codec kXid8Codec = {ParseXid8, PrintUnsigned, ReceiveWord, SendWord};
const Codec kLsnCodec = {ParseLsn, PrintLsn, ReceiveWord, SendWord};
const Codec kAclItemCodec = {ParseAclItem, PrintText, NoReceive, NoSend};
const Codec kVoidCodec = {ReadVoid, WriteVoid, ReadVoid, WriteVoid};
const Codec kPseudoCodec = {ReadPseudo, WritePseudo, ReadPseudo, WritePseudo};

void AddSystemFunctions(Registry& registry) {
  registry.Add(kSystemFunctions);
  registry.Add(kSystemCasts);
}

}  // namespace throngdb::builtin
