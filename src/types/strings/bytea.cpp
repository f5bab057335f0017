// bytea, its encodings as text, and digests.

#include <openssl/evp.h>

#include <algorithm>
#include <bit>

#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/core/support.h"
#include "types/strings/digest.h"
#include "types/strings/scanning.h"

namespace throngdb::builtin {
namespace {

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool IsBetweenDigits(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

std::string DecodeHex(std::string_view text) {
  const auto digit = [&](size_t at) {
    if (at == text.size()) {
      throw Error(sqlstate::kInvalidParameterValue,
                  "invalid hexadecimal data: odd number of digits");
    }
    if (HexValue(text[at]) < 0) {
      throw Error(sqlstate::kInvalidParameterValue, "invalid hexadecimal digit: \"{}\"",
                  text.substr(at, CharacterBytes(text[at])));
    }
    return HexValue(text[at]);
  };
  std::string bytes;
  Pace pace;
  for (size_t i = 0; i < text.size(); ++i, pace.Step()) {
    if (IsBetweenDigits(text[i])) continue;
    const int high = digit(i);
    bytes += static_cast<char>(high << 4 | digit(++i));
  }
  return bytes;
}

std::string DecodeEscapes(std::string_view text) {
  const auto is_octal = [](char c) { return c >= '0' && c <= '7'; };
  std::string bytes;
  for (Pace pace;;) {
    const std::string_view plain = ConsumeWhile(text, [](char c) { return c != '\\'; });
    bytes += plain;
    pace.Step(plain.size() + 1);
    if (!Consume(text, "\\")) return bytes;
    if (Consume(text, "\\")) {
      bytes += '\\';
    } else if (text.size() >= 3 && text[0] <= '3' &&
               std::ranges::all_of(text.substr(0, 3), is_octal)) {
      bytes += static_cast<char>((text[0] & 7) << 6 | (text[1] & 7) << 3 | (text[2] & 7));
      text.remove_prefix(3);
    } else {
      throw Error(sqlstate::kInvalidTextRepresentation, "invalid input syntax for type bytea");
    }
  }
}

void AppendEscaped(std::string_view bytes, bool escape_controls, std::string& out) {
  Pace pace;
  for (const unsigned char byte : bytes) {
    pace.Step();
    if (byte == 0 || byte > 127 || (escape_controls && (byte < ' ' || byte == 127))) {
      out += '\\';
      for (const int shift : {6, 3, 0}) out += static_cast<char>('0' + (byte >> shift & 7));
    } else {
      out.append(byte == '\\' ? 2 : 1, static_cast<char>(byte));
    }
  }
}

// In lines of 76 characters.
void AppendBase64(std::string_view bytes, std::string& out) {
  constexpr size_t kBytesPerLine = 57;
  Pace pace;
  for (size_t at = 0; at < bytes.size(); at += kBytesPerLine, pace.Step(kBytesPerLine)) {
    const std::string_view part = bytes.substr(at, kBytesPerLine);
    unsigned char line[80];
    const int length = EVP_EncodeBlock(line, reinterpret_cast<const unsigned char*>(part.data()),
                                       static_cast<int>(part.size()));
    out.append(reinterpret_cast<const char*>(line), length);
    if (part.size() == kBytesPerLine) out += '\n';
  }
}

std::string DecodeBase64(std::string_view text) {
  std::string bytes;
  uint32_t group = 0;
  int symbols = 0;
  int padding = 0;
  Pace pace;
  for (size_t i = 0; i < text.size(); ++i, pace.Step()) {
    if (IsBetweenDigits(text[i])) continue;
    size_t digit = 0;
    if (text[i] == '=') {
      if (symbols < 2) {
        throw Error(sqlstate::kInvalidParameterValue,
                    "unexpected \"=\" while decoding base64 sequence");
      }
      ++padding;
    } else if (digit = kBase64.find(text[i]); digit == std::string_view::npos) {
      throw Error(sqlstate::kInvalidParameterValue,
                  "invalid symbol \"{}\" found while decoding base64 sequence",
                  text.substr(i, CharacterBytes(text[i])));
    }
    group = group << 6 | digit;
    if (++symbols < 4) continue;
    bytes += BytesOf(SwapBytes(group)).substr(1, 3 - padding);
    symbols = padding = 0;
  }
  if (symbols != 0) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid base64 end sequence")
        .Hint("Input data is missing padding, is truncated, or is otherwise corrupted.");
  }
  return bytes;
}

Value ByteaParse(std::string_view text, const Type& /*type*/, Context& context) {
  const bool is_hex = Consume(text, "\\x");
  return Value::Bytes(context.arena->Copy(is_hex ? DecodeHex(text) : DecodeEscapes(text)));
}

void ByteaPrint(Value value, const Type& /*type*/, Context& context, std::string& out) {
  if (context.settings.bytea_escape) return AppendEscaped(value.AsBytes(), true, out);
  out += "\\x";
  AppendHex(value.AsBytes(), out);
}

Value ByteaReceive(std::string_view bytes, const Type& /*type*/, Context& /*context*/) {
  return Value::Bytes(bytes);
}

void ByteaSend(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  out += value.AsBytes();
}

Error UnknownEncoding(std::string_view name) {
  return Error(sqlstate::kInvalidParameterValue, "unrecognized encoding: \"{}\"", name);
}

Value Encode(const Call& call) {
  std::string text;
  if (EqualsIgnoringCase(call.Bytes(1), "hex")) {
    AppendHex(call.Bytes(0), text);
  } else if (EqualsIgnoringCase(call.Bytes(1), "base64")) {
    AppendBase64(call.Bytes(0), text);
  } else if (EqualsIgnoringCase(call.Bytes(1), "escape")) {
    AppendEscaped(call.Bytes(0), false, text);
  } else {
    throw UnknownEncoding(call.Bytes(1));
  }
  return JoinBytes({text}, call.arena());
}

Value Decode(const Call& call) {
  if (EqualsIgnoringCase(call.Bytes(1), "hex")) return call.Copy(DecodeHex(call.Bytes(0)));
  if (EqualsIgnoringCase(call.Bytes(1), "base64")) return call.Copy(DecodeBase64(call.Bytes(0)));
  if (EqualsIgnoringCase(call.Bytes(1), "escape")) return call.Copy(DecodeEscapes(call.Bytes(0)));
  throw UnknownEncoding(call.Bytes(1));
}

Encoding EncodingNamed(std::string_view name, const char* role) {
  if (const std::optional<Encoding> encoding = FindEncoding(name)) return *encoding;
  if (EncodingNumber(name) >= 0) throw Unsupported(fmt::format("encoding {}", name));
  throw Error(sqlstate::kInvalidParameterValue, "invalid {} encoding name \"{}\"", role, name);
}

// At most a stride. It ends before the first byte of a character of UTF-8, if one is near.
std::string_view ConsumeCharacters(std::string_view& rest) {
  constexpr size_t kLongestCharacter = 4;
  const size_t size =
      std::max(ClipToBytes(rest.substr(0, Pace::kStrideBytes + 1), Pace::kStrideBytes).size(),
               std::min(rest.size(), Pace::kStrideBytes - kLongestCharacter));
  const std::string_view piece = rest.substr(0, size);
  rest.remove_prefix(size);
  return piece;
}

Value Recode(std::string_view bytes, Encoding from, Encoding to, Arena& arena) {
  std::string result;
  std::string text;
  for (Pace pace; !bytes.empty(); text.clear()) {
    ConvertToUtf8(ConsumeCharacters(bytes), from, text);
    ConvertFromUtf8(text, to, result);
    pace.Step(text.size());
  }
  return JoinBytes({result}, arena);
}

Value ConvertTo(const Call& call) {
  return Recode(call.Bytes(0), Encoding::kUtf8, EncodingNamed(call.Bytes(1), "destination"),
                call.arena());
}

Value ConvertFrom(const Call& call) {
  return Recode(call.Bytes(0), EncodingNamed(call.Bytes(1), "source"), Encoding::kUtf8,
                call.arena());
}

Value Convert(const Call& call) {
  const Encoding from = EncodingNamed(call.Bytes(1), "source");
  const Encoding to = EncodingNamed(call.Bytes(2), "destination");
  if (to != Encoding::kSqlAscii && from != Encoding::kSqlAscii && from != to)
    return Recode(call.Bytes(0), from, to, call.arena());
  // The bytes stay, but must be valid. In an encoding of single bytes, all but zero are.
  const Encoding checked =
      from == Encoding::kUtf8 || to == Encoding::kUtf8 ? Encoding::kUtf8 : Encoding::kLatin1;
  Recode(call.Bytes(0), checked, checked, call.arena());
  return call[0];
}

Value LengthInEncoding(const Call& call) {
  const bool is_utf8 = EncodingNamed(call.Bytes(1), "source") == Encoding::kUtf8;
  const Encoding checked = is_utf8 ? Encoding::kUtf8 : Encoding::kLatin1;
  const Value text = Recode(call.Bytes(0), checked, Encoding::kUtf8, call.arena());
  return Value::Int(LengthInCharacters(text.AsBytes()));
}

template <const EVP_MD* (*Algorithm)()>
Value Digest(const Call& call) {
  return call.Copy(DigestOf(Algorithm(), {call.Bytes(0)}));
}

Value Md5(const Call& call) {
  std::string text;
  AppendHex(DigestOf(EVP_md5(), {call.Bytes(0)}), text);
  return call.Copy(text);
}

int64_t ByteaCheckedIndex(const Call& call, int64_t per_byte) {
  const int64_t limit = std::ssize(call.Bytes(0)) * per_byte;
  if (call.Int(1) < 0 || call.Int(1) >= limit) {
    throw Error(sqlstate::kArraySubscriptError, "index {} out of valid range, 0..{}", call.Int(1),
                limit - 1);
  }
  return call.Int(1);
}

Value GetByte(const Call& call) {
  return Value::Int(call.Bytes(0)[ByteaCheckedIndex(call, 1)] & 0xFF);
}

Value ByteaGetBit(const Call& call) {
  const int64_t bit = ByteaCheckedIndex(call, 8);
  return Value::Int(call.Bytes(0)[bit / 8] >> (bit % 8) & 1);
}

Value SetByte(const Call& call) {
  std::string bytes(call.Bytes(0));
  bytes[ByteaCheckedIndex(call, 1)] = static_cast<char>(call.Int(2));
  return JoinBytes({bytes}, call.arena());
}

Value ByteaSetBit(const Call& call) {
  const int64_t bit = ByteaCheckedIndex(call, 8);
  if (call.Int(2) != 0 && call.Int(2) != 1) {
    throw Error(sqlstate::kInvalidParameterValue, "new bit must be 0 or 1");
  }
  std::string bytes(call.Bytes(0));
  bytes[bit / 8] = static_cast<char>((bytes[bit / 8] & ~(1 << bit % 8)) | call.Int(2) << bit % 8);
  return JoinBytes({bytes}, call.arena());
}

Value BitCount(const Call& call) {
  int64_t count = 0;
  ForEachPiece(call.Bytes(0), [&](std::string_view piece) {
    for (const unsigned char byte : piece) count += std::popcount(byte);
  });
  return Value::Int(count);
}

constexpr FunctionEntry kByteaFunctions[] = {
    {"encode(bytea, text) text", Encode},
    {"decode(text, text) bytea", Decode},
    {"convert_to(text, name) bytea stable", ConvertTo},
    {"convert_from(bytea, name) text stable", ConvertFrom},
    {"convert(bytea, name, name) bytea stable", Convert},
    {"length(bytea, name) int4 stable", LengthInEncoding},
    {"md5(text|bytea) text", Md5},
    {"sha224(bytea) bytea", Digest<EVP_sha224>},
    {"sha256(bytea) bytea", Digest<EVP_sha256>},
    {"sha384(bytea) bytea", Digest<EVP_sha384>},
    {"sha512(bytea) bytea", Digest<EVP_sha512>},
    {"get_byte(bytea, int4) int4", GetByte},
    {"set_byte(bytea, int4, int4) bytea", SetByte},
    {"get_bit(bytea, int8) int4", ByteaGetBit},
    {"set_bit(bytea, int8, int4) bytea", ByteaSetBit},
    {"bit_count(bytea) int8", BitCount},
};

}  // namespace

const Codec kByteaCodec = {ByteaParse, ByteaPrint, ByteaReceive, ByteaSend};

void AddBinaryStringFunctions(Registry& registry) { registry.Add(kByteaFunctions); }

}  // namespace throngdb::builtin
