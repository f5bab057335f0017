// Unicode's normal forms and escapes.

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <map>
#include <string>

#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/core/support.h"
#include "types/strings/scanning.h"

namespace throngdb::builtin {
namespace {

// ICU sorts a run of combining marks by insertion, in quadratic time, and cannot be stopped. So it
// gets no more than this at once, and the next two functions take a longer run.
constexpr size_t kNormalizedAtOnceBytes = 1024;

std::string DecomposedInOrder(std::string_view text, const icu::Normalizer2& normalizer) {
  std::string ordered;
  std::map<uint8_t, std::string> marks;  // Since the last starter, by combining class.
  const auto flush = [&] {
    for (const auto& [combining_class, run] : marks) ordered += run;
    marks.clear();
  };
  for (Pace pace; !text.empty(); text.remove_prefix(CharacterBytes(text[0])), pace.Step()) {
    const auto code = static_cast<UChar32>(FirstCodePoint(text));
    icu::UnicodeString parts;
    if (normalizer.getDecomposition(code, parts) == 0) parts.setTo(code);
    for (int32_t at = 0; at < parts.length(); at = parts.moveIndex32(at, 1)) {
      const uint8_t combining_class = normalizer.getCombiningClass(parts.char32At(at));
      if (combining_class == 0) flush();
      AppendCodePoint(parts.char32At(at), combining_class == 0 ? ordered : marks[combining_class]);
    }
  }
  flush();
  return ordered;
}

// A character joins the last starter unless one of its own class or a higher one lies between.
void AppendComposed(std::string_view text, const icu::Normalizer2& normalizer, std::string& out) {
  UChar32 starter = U_SENTINEL;
  std::string between;
  int last_class = -1;
  const auto flush = [&] {
    if (starter != U_SENTINEL) AppendCodePoint(starter, out);
    out += std::exchange(between, {});
    last_class = -1;
  };
  for (Pace pace; !text.empty(); text.remove_prefix(CharacterBytes(text[0])), pace.Step()) {
    const auto code = static_cast<UChar32>(FirstCodePoint(text));
    const int combining_class = normalizer.getCombiningClass(code);
    const UChar32 joined = starter != U_SENTINEL && last_class < combining_class
                               ? normalizer.composePair(starter, code)
                               : U_SENTINEL;
    if (joined != U_SENTINEL) {
      starter = joined;
    } else if (combining_class == 0) {
      flush();
      starter = code;
    } else {
      AppendCodePoint(code, between);
      last_class = combining_class;
    }
  }
  flush();
}

// Up to the first place past half of ICU's share that nothing reorders or combines across.
std::string_view ConsumeSegment(std::string_view& rest, const icu::Normalizer2& normalizer) {
  size_t size = ClipToBytes(rest, kNormalizedAtOnceBytes / 2).size();
  for (Pace pace; size < rest.size(); size += CharacterBytes(rest[size]), pace.Step()) {
    if (normalizer.hasBoundaryBefore(static_cast<UChar32>(FirstCodePoint(rest.substr(size)))) != 0)
      break;
  }
  const std::string_view segment = rest.substr(0, size);
  rest.remove_prefix(size);
  return segment;
}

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
  Pace pace;
  for (std::string_view rest = call.Bytes(0); !rest.empty() && U_SUCCESS(status) != 0;) {
    const std::string_view segment = ConsumeSegment(rest, *normalizer);
    if (segment.size() <= kNormalizedAtOnceBytes) {
      normalizer->normalizeUTF8(0, segment, sink, nullptr, status);
    } else if (form.ends_with('C')) {
      AppendComposed(DecomposedInOrder(segment, *normalizer), *normalizer, text);
    } else {
      text += DecomposedInOrder(segment, *normalizer);
    }
    CheckValueSize(text.size());
    pace.Step(segment.size());
  }
  if (U_FAILURE(status) != 0) throw Error(sqlstate::kSystemError, "could not normalize text");
  return text;
}

Value NormalizeText(const Call& call) { return JoinBytes({NormalForm(call)}, call.arena()); }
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
  Pace pace;
  for (std::string_view rest = call.Bytes(0); !rest.empty(); pace.Step()) {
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

Value IsAssigned(const Call& call) {
  Pace pace;
  for (std::string_view rest = call.Bytes(0); !rest.empty(); pace.Step()) {
    if (u_isdefined(static_cast<UChar32>(FirstCodePoint(rest))) == 0) return Value::Bool(false);
    rest.remove_prefix(CharacterBytes(rest[0]));
  }
  return Value::Bool(true);
}

// All that the server knows of Unicode comes from ICU.
Value UnicodeVersion(const Call& call) {
  UVersionInfo version{};
  u_getUnicodeVersion(version);
  return call.Copy(fmt::format("{}.{}", version[0], version[1]));
}

constexpr FunctionEntry kUnicodeFunctions[] = {
    {"unicode_assigned(text) bool", IsAssigned},
    {"unicode_version() text", UnicodeVersion},
    {"icu_unicode_version() text", UnicodeVersion},
    {"normalize(text, text = NFC) text", NormalizeText},
    {"is_normalized(text, text = NFC) bool", IsNormalized},
    {"unistr(text) text", Unistr},
};

}  // namespace

void AddUnicodeFunctions(Registry& registry) { registry.Add(kUnicodeFunctions); }

}  // namespace throngdb::builtin
