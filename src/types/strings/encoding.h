// The server holds all text as UTF-8. Clients may use another encoding.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace throngdb::inline types_layer {

// Numbered as in PostgreSQL.
enum class Encoding { kSqlAscii = 0, kUtf8 = 6, kLatin1 = 8, kWin1252 = 24 };

// Takes the usual spellings: "utf-8", "UNICODE", "iso-8859-1".
std::optional<Encoding> FindEncoding(std::string_view name);
std::string_view EncodingName(Encoding encoding);

// The same for all of PostgreSQL's encodings, by their numbers. -1 and "" stand for none.
int EncodingNumber(std::string_view name);
std::string_view NameOfEncodingNumber(int number);

// Throws 22021 for malformed UTF-8 or a zero byte.
void ValidateUtf8(std::string_view bytes);

// Whether text in this encoding differs from its UTF-8.
constexpr bool NeedsConversion(Encoding encoding) {
  return encoding == Encoding::kLatin1 || encoding == Encoding::kWin1252;
}

// Both append, and throw 22021 or 22P05 for what is invalid or has no equivalent.
void ConvertToUtf8(std::string_view bytes, Encoding from, std::string& out);
void ConvertFromUtf8(std::string_view text, Encoding to, std::string& out);

// The rest take valid UTF-8.
size_t CountCharacters(std::string_view text);

// The bytes in the first `characters` characters, or in all of the text if it is shorter.
size_t PrefixBytes(std::string_view text, size_t characters);

// The longest run of whole characters at the start that fits in `bytes`.
std::string_view ClipToBytes(std::string_view text, size_t bytes);

constexpr size_t CharacterBytes(char first) {
  const auto byte = static_cast<unsigned char>(first);
  return byte < 0xC0 ? 1 : byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
}

char32_t FirstCodePoint(std::string_view text);
void AppendCodePoint(char32_t code_point, std::string& out);

}  // namespace throngdb::inline types_layer
