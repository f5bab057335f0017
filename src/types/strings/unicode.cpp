// Unicode's normal forms and escapes.

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include "types/builtin.h"
#include "types/support.h"

namespace throngdb::builtin {
namespace {

std::string NormalForm(const Call& call) {
  const std::string form = Uppercase(call.Bytes(1));
  if (form != "NFC" && form != "NFD" && form != "NFKC" && form != "NFKD") {
    throw Error(sqlstate::kInvalidParameterValue, "invalid normalization form: {}", call.Bytes(1));
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getInstance(
      nullptr, form.size() == 3 ? "nfc" : "nfkc",
      form.ends_with('C') ? UNORM2_COMPOSE : UNORM2_DECOMPOSE, status);
  std::string text;
  icu::StringByteSink<std::string> sink(&text);
  if (normalizer != nullptr) normalizer->normalizeUTF8(0, call.Bytes(0), sink, nullptr, status);
  if (U_FAILURE(status) != 0) throw Error(sqlstate::kSystemError, "could not normalize text");
  return text;
}

Value NormalizeText(const Call& call) { return call.Copy(NormalForm(call)); }
Value IsNormalized(const Call& call) { return Value::Bool(NormalForm(call) == call.Bytes(0)); }

// Takes what follows a backslash: XXXX, uXXXX, +XXXXXX or UXXXXXXXX.
uint32_t ConsumeUnicodeEscape(std::string_view& rest) {
  const size_t digits = Consume(rest, "+") ? 6 : Consume(rest, "U") ? 8 : 4;
  if (digits == 4) Consume(rest, "u");
  uint32_t code = 0;
  for (size_t i = 0; i < digits; ++i, rest.remove_prefix(1)) {
    if (rest.empty() || HexValue(rest[0]) < 0) {
      throw Error(sqlstate::kSyntaxError, "invalid Unicode escape");
    }
    code = code * 16 + HexValue(rest[0]);
  }
  if (code == 0 || code > 0x10FFFF) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid Unicode code point: {:04X}", code);
  }
  return code;
}

Value Unistr(const Call& call) {
  std::string text;
  for (std::string_view rest = call.Bytes(0); !rest.empty();) {
    if (!Consume(rest, "\\") || rest.starts_with('\\')) {
      text += rest[0];
      rest.remove_prefix(1);
      continue;
    }
    uint32_t code = ConsumeUnicodeEscape(rest);
    if (code >= 0xD800 && code <= 0xDFFF) {
      const uint32_t low = Consume(rest, "\\") ? ConsumeUnicodeEscape(rest) : 0;
      if (code >= 0xDC00 || low < 0xDC00 || low > 0xDFFF) {
        throw Error(sqlstate::kSyntaxError, "invalid Unicode surrogate pair");
      }
      code = JoinSurrogates(code, low);
    }
    AppendCodePoint(code, text);
  }
  return call.Copy(text);
}

constexpr FunctionEntry kUnicodeFunctions[] = {
    {"normalize(text, text = NFC) text", NormalizeText},
    {"is_normalized(text, text = NFC) bool", IsNormalized},
    {"unistr(text) text", Unistr},
};

}  // namespace

void AddUnicodeFunctions(Registry& registry) { registry.Add(kUnicodeFunctions); }

}  // namespace throngdb::builtin
