#include "types/strings/encoding.h"

#include <unicode/utf8.h>

#include <algorithm>

#include "types/core/support.h"

namespace throngdb::inline types_layer {
namespace {

// WIN1252 is LATIN1 but for these, from 0x80 on. A zero marks a byte with no character.
constexpr char16_t kWin1252[32] = {0x20AC, 0,      0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                   0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0,      0x017D, 0,
                                   0,      0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                   0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0,      0x017E, 0x0178};

// By number.
// clang-format off
constexpr std::string_view kEncodingNames[] = {
    "SQL_ASCII", "EUC_JP", "EUC_CN", "EUC_KR", "EUC_TW", "EUC_JIS_2004", "UTF8", "MULE_INTERNAL",
    "LATIN1", "LATIN2", "LATIN3", "LATIN4", "LATIN5", "LATIN6", "LATIN7", "LATIN8", "LATIN9",
    "LATIN10", "WIN1256", "WIN1258", "WIN866", "WIN874", "KOI8R", "WIN1251", "WIN1252",
    "ISO_8859_5", "ISO_8859_6", "ISO_8859_7", "ISO_8859_8", "WIN1250", "WIN1253", "WIN1254",
    "WIN1255", "WIN1257", "KOI8U", "SJIS", "BIG5", "GBK", "UHC", "GB18030", "JOHAB",
    "SHIFT_JIS_2004"};
// clang-format on

// What counts in an encoding's name.
std::string EncodingKey(std::string_view name) {
  std::string key = builtin::Lowercase(name);
  std::erase_if(key, [](char c) { return !builtin::IsLetter(c) && !builtin::IsDigit(c); });
  return key;
}

bool IsContinuation(char byte) { return (byte & 0xC0) == 0x80; }

std::string DescribeBytes(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    text += fmt::format("{}0x{:02x}", text.empty() ? "" : " ", byte);
  }
  return text;
}

Error InvalidSequence(std::string_view bytes, Encoding encoding) {
  return Error(sqlstate::kCharacterNotInRepertoire, "invalid byte sequence for encoding \"{}\": {}",
               EncodingName(encoding), DescribeBytes(bytes));
}

Error Untranslatable(std::string_view bytes, Encoding from, Encoding to) {
  return Error(
      sqlstate::kUntranslatableCharacter,
      R"(character with byte sequence {} in encoding "{}" has no equivalent in encoding "{}")",
      DescribeBytes(bytes), EncodingName(from), EncodingName(to));
}

// Whether all eight bytes are from 1 to 127.
bool IsPlainAscii(uint64_t word) {
  return ((word | (word - 0x0101010101010101)) & 0x8080808080808080) == 0;
}

bool IsPlainAsciiByte(char byte) { return static_cast<int8_t>(byte) > 0; }

// Out of line, so that checking a short ASCII text saves no registers for it.
[[gnu::noinline]] void ValidateCharacters(std::string_view bytes) {
  while (!bytes.empty()) {
    if (bytes.size() >= 8 && IsPlainAscii(Load<uint64_t>(bytes.data()))) {
      bytes.remove_prefix(8);
      continue;
    }
    if (IsPlainAsciiByte(bytes[0])) {
      bytes.remove_prefix(1);
      continue;
    }
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    const auto available = static_cast<int32_t>(std::min<size_t>(bytes.size(), 4));
    int32_t length = 0;
    UChar32 code_point = 0;
    U8_NEXT(data, length, available, code_point);
    if (code_point <= 0) {
      const size_t claimed = data[0] >= 0xF8 ? 1 : CharacterBytes(bytes[0]);
      throw InvalidSequence(bytes.substr(0, claimed), Encoding::kUtf8);
    }
    bytes.remove_prefix(length);
  }
}

}  // namespace

std::optional<Encoding> FindEncoding(std::string_view name) {
  const std::string key = EncodingKey(name);
  if (key == "utf8" || key == "unicode") return Encoding::kUtf8;
  if (key == "sqlascii") return Encoding::kSqlAscii;
  if (key == "latin1" || key == "iso88591") return Encoding::kLatin1;
  if (key == "win1252" || key == "windows1252") return Encoding::kWin1252;
  return std::nullopt;
}

std::string_view EncodingName(Encoding encoding) { return kEncodingNames[Raw(encoding)]; }

int EncodingNumber(std::string_view name) {
  if (const std::optional<Encoding> encoding = FindEncoding(name)) return Raw(*encoding);
  const auto* found = std::ranges::find(kEncodingNames, EncodingKey(name), EncodingKey);
  return found == std::end(kEncodingNames) ? -1 : static_cast<int>(found - kEncodingNames);
}

std::string_view NameOfEncodingNumber(int number) {
  return number >= 0 && number < std::ssize(kEncodingNames) ? kEncodingNames[number] : "";
}

void ValidateUtf8(std::string_view bytes) {
  if (bytes.size() >= 8 || !std::ranges::all_of(bytes, IsPlainAsciiByte)) ValidateCharacters(bytes);
}

void ConvertToUtf8(std::string_view bytes, Encoding from, std::string& out) {
  if (!NeedsConversion(from)) {
    ValidateUtf8(bytes);
    out += bytes;
    return;
  }
  for (const char& byte : bytes) {
    char32_t code_point = static_cast<unsigned char>(byte);
    if (code_point == 0) throw InvalidSequence({&byte, 1}, from);
    if (from == Encoding::kWin1252 && code_point >= 0x80 && code_point < 0xA0) {
      code_point = kWin1252[code_point - 0x80];
      if (code_point == 0) throw Untranslatable({&byte, 1}, from, Encoding::kUtf8);
    }
    AppendCodePoint(code_point, out);
  }
}

void ConvertFromUtf8(std::string_view text, Encoding to, std::string& out) {
  if (!NeedsConversion(to)) {
    out += text;
    return;
  }
  while (!text.empty()) {
    const std::string_view character = text.substr(0, CharacterBytes(text[0]));
    text.remove_prefix(character.size());
    char32_t code = FirstCodePoint(character);
    if (to == Encoding::kWin1252 && code >= 0x80 && (code < 0xA0 || code > 0xFF)) {
      const char16_t* found = std::ranges::find(kWin1252, code);
      code = found == std::end(kWin1252) ? 0x100 : 0x80 + (found - kWin1252);
    }
    if (code > 0xFF) throw Untranslatable(character, Encoding::kUtf8, to);
    out += static_cast<char>(code);
  }
}

size_t CountCharacters(std::string_view text) {
  size_t count = 0;
  for (const char byte : text) count += IsContinuation(byte) ? 0 : 1;
  return count;
}

size_t PrefixBytes(std::string_view text, size_t characters) {
  if (characters >= text.size()) return text.size();
  size_t bytes = 0;
  for (; characters > 0 && bytes < text.size(); --characters) bytes += CharacterBytes(text[bytes]);
  return std::min(bytes, text.size());
}

std::string_view ClipToBytes(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && IsContinuation(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

char32_t FirstCodePoint(std::string_view text) {
  const auto* data = reinterpret_cast<const uint8_t*>(text.data());
  int32_t length = 0;
  UChar32 code_point = 0;
  U8_NEXT_UNSAFE(data, length, code_point);
  return code_point;
}

void AppendCodePoint(char32_t code_point, std::string& out) {
  char bytes[U8_MAX_LENGTH];
  int32_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, code_point);
  out.append(bytes, length);
}

}  // namespace throngdb::inline types_layer
