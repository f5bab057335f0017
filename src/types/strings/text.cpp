// text, varchar, bpchar, name and "char": their forms, lengths and casts.

#include <algorithm>

#include "types/core/builtin.h"
#include "types/core/support.h"

namespace throngdb::builtin {
namespace {

constexpr size_t kMaxNameBytes = 63;

Value ParseText(std::string_view text, const Type& /*type*/, Context& /*context*/) {
  return Value::Bytes(text);
}

Value ParseName(std::string_view text, const Type& /*type*/, Context& /*context*/) {
  return Value::Bytes(ClipToBytes(text, kMaxNameBytes));
}

Value ReceiveName(std::string_view bytes, const Type& type, Context& context) {
  const Value name = ReceiveText(bytes, type, context);
  if (name.AsBytes().size() > kMaxNameBytes) {
    throw Error(sqlstate::kNameTooLong, "identifier too long");
  }
  return name;
}

Value CharFromText(std::string_view text) {
  const auto is_octal = [](char c) { return c >= '0' && c <= '7'; };
  if (text.size() == 4 && text[0] == '\\' && std::ranges::all_of(text.substr(1), is_octal)) {
    return Value::Int(static_cast<int8_t>((text[1] & 7) << 6 | (text[2] & 7) << 3 | (text[3] & 7)));
  }
  return Value::Int(text.empty() ? 0 : static_cast<int8_t>(text[0]));
}

Value ParseChar(std::string_view text, const Type& /*type*/, Context& /*context*/) {
  return CharFromText(text);
}

void PrintChar(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  if (value.AsInt() < 0) out += fmt::format("\\{:o}", value.AsInt() & 0xFF);
  if (value.AsInt() > 0) out += static_cast<char>(value.AsInt());
}

int32_t TextEncodeLength(std::span<const int32_t> modifiers, const Type& type) {
  constexpr int32_t kMaxLength = 10 * 1024 * 1024;
  return CheckedLength(modifiers, type.oid == oid::kBpchar ? "char" : "varchar", kMaxLength) +
         kTypmodOffset;
}

void TextPrintLength(int32_t typmod, std::string& out) {
  if (typmod > kTypmodOffset) out += fmt::format("({})", typmod - kTypmodOffset);
}

// Spaces can always be cut off. Anything else, only by an explicit cast.
std::string_view Shorten(std::string_view text, size_t length, bool is_explicit, const char* type) {
  const size_t bytes = PrefixBytes(text, length);
  if (!is_explicit && text.find_first_not_of(' ', bytes) != std::string_view::npos) {
    throw Error(sqlstate::kStringDataRightTruncation, "value too long for type {}({})", type,
                length);
  }
  return text.substr(0, bytes);
}

Value FitVarchar(Value value, int32_t typmod, bool is_explicit, Arena& /*arena*/) {
  if (typmod < kTypmodOffset) return value;
  return Value::Bytes(
      Shorten(value.AsBytes(), typmod - kTypmodOffset, is_explicit, "character varying"));
}

Value FitBpchar(Value value, int32_t typmod, bool is_explicit, Arena& arena) {
  if (typmod < kTypmodOffset) return value;
  const size_t length = typmod - kTypmodOffset;
  const std::string_view text = value.AsBytes();
  const size_t characters = CountCharacters(text);
  if (characters >= length) return Value::Bytes(Shorten(text, length, is_explicit, "character"));
  char* padded = arena.Allocate(text.size() + length - characters);
  std::fill_n(std::copy(text.begin(), text.end(), padded), length - characters, ' ');
  return Value::Bytes({padded, text.size() + length - characters});
}

Value DropPadding(const Call& call) {
  return Value::Bytes(call.Bytes(0).substr(0, call.Bytes(0).find_last_not_of(' ') + 1));
}

Value BpcharLength(const Call& call) {
  return Value::Int(CountCharacters(DropPadding(call).AsBytes()));
}

Value TextToName(const Call& call) {
  return Value::Bytes(ClipToBytes(call.Bytes(0), kMaxNameBytes));
}

Value BpcharToName(const Call& call) {
  return Value::Bytes(ClipToBytes(DropPadding(call).AsBytes(), kMaxNameBytes));
}

Value TextToChar(const Call& call) { return CharFromText(call.Bytes(0)); }
Value CharToText(const Call& call) {
  return call.Copy(ToText(call[0], call.TypeOf(0), call.context));
}

Value IntegerToChar(const Call& call) {
  if (call.Int(0) != static_cast<int8_t>(call.Int(0))) {
    throw Error(sqlstate::kNumericValueOutOfRange, "\"char\" out of range");
  }
  return call[0];
}

constexpr FunctionEntry kBpcharFunctions[] = {
    {"length(bpchar) int4", BpcharLength},
    {"char_length(bpchar) int4", BpcharLength},
    {"character_length(bpchar) int4", BpcharLength},
};

constexpr CastEntry kTextCasts[] = {
    {"text -> varchar|bpchar implicit"},
    {"varchar -> text|bpchar implicit"},
    {"bpchar -> text|varchar implicit", DropPadding},
    {"name|pg_node_tree -> text implicit"},
    {"name -> varchar|bpchar assignment"},
    {"text|varchar -> name implicit", TextToName},
    {"bpchar -> name implicit", BpcharToName},
    {"char -> text implicit", CharToText},
    {"char -> varchar|bpchar assignment", CharToText},
    {"text|varchar|bpchar -> char assignment", TextToChar},
    {"char -> int4 explicit"},
    {"int4 -> char explicit", IntegerToChar},
};

}  // namespace

void PrintText(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  out += value.AsBytes();
}

Value ReceiveText(std::string_view bytes, const Type& /*type*/, Context& context) {
  if (!NeedsConversion(context.settings.client_encoding)) {
    ValidateUtf8(bytes);
    return Value::Bytes(bytes);
  }
  std::string text;
  ConvertToUtf8(bytes, context.settings.client_encoding, text);
  return Value::Bytes(context.arena->Copy(text));
}

void SendText(Value value, const Type& /*type*/, Context& context, std::string& out) {
  ConvertFromUtf8(value.AsBytes(), context.settings.client_encoding, out);
}

const Codec kTextCodec = {ParseText, PrintText, ReceiveText, SendText};
const Codec kNameCodec = {ParseName, PrintText, ReceiveName, SendText};
const Codec kCharCodec = {ParseChar, PrintChar, ReceiveWord, SendWord};
const TypmodRules kVarcharTypmod = {TextEncodeLength, TextPrintLength, FitVarchar};
const TypmodRules kBpcharTypmod = {TextEncodeLength, TextPrintLength, FitBpchar};

void AddTextCasts(Registry& registry) {
  registry.Add(kBpcharFunctions);
  registry.Add(kTextCasts);
}

}  // namespace throngdb::builtin
