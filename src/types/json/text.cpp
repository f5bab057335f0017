#include "types/json/text.h"

#include <algorithm>
#include <charconv>

#include "runtime/fibers/fiber.h"
#include "types/core/builtin.h"
#include "types/core/support.h"

namespace throngdb::builtin {
namespace {

constexpr std::string_view kJsonEscapeLetters = "\"\\bfnrt/";
constexpr std::string_view kJsonEscapedCharacters = "\"\\\b\f\n\r\t/";

Error InvalidJson(std::string detail) {
  return Error(sqlstate::kInvalidTextRepresentation, "invalid input syntax for type json")
      .Detail(std::move(detail));
}

Error InvalidJsonToken(std::string_view token) {
  return InvalidJson(fmt::format("Token \"{}\" is invalid.", token));
}

bool IsJsonSpace(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

bool IsJsonWordCharacter(char c) {
  return IsLetter(c) || IsDigit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

// Removes as much as looks like a number, and tells whether it is one.
bool ConsumeJsonNumber(std::string_view& text) {
  Consume(text, "-");
  bool valid = Consume(text, "0") || !ConsumeWhile(text, IsDigit).empty();
  if (Consume(text, ".")) valid &= !ConsumeWhile(text, IsDigit).empty();
  if (Consume(text, "e") || Consume(text, "E")) {
    if (!Consume(text, "-")) Consume(text, "+");
    valid &= !ConsumeWhile(text, IsDigit).empty();
  }
  return ConsumeWhile(text, IsJsonWordCharacter).empty() && valid;
}

char32_t ConsumeUtf16Unit(std::string_view& text) {
  uint32_t unit = 0;
  std::from_chars(text.begin(), text.begin() + 4, unit, 16);
  text.remove_prefix(4);
  return unit;
}

// Takes what follows \u.
char32_t ConsumeEscapedCodePoint(std::string_view& text) {
  const char32_t first = ConsumeUtf16Unit(text);
  if (first == 0) {
    throw Error(sqlstate::kUntranslatableCharacter, "unsupported Unicode escape sequence")
        .Detail("\\u0000 cannot be converted to text.");
  }
  if (first < 0xD800 || first > 0xDFFF) return first;
  const char32_t second = Consume(text, "\\u") ? ConsumeUtf16Unit(text) : 0;
  if (first >= 0xDC00 || second < 0xDC00 || second > 0xDFFF) {
    throw InvalidJson("Unicode low surrogate must follow a high surrogate.");
  }
  return JoinSurrogates(first, second);
}

Value ParseJson(std::string_view text, const Type& /*type*/, Context& /*context*/) {
  JsonReader reader(text);
  reader.Skip();
  reader.Finish();
  return Value::Bytes(text);
}

Value ReceiveJson(std::string_view bytes, const Type& type, Context& context) {
  return ParseJson(ReceiveText(bytes, type, context).AsBytes(), type, context);
}

}  // namespace

const Codec kJsonCodec = {ParseJson, PrintText, ReceiveJson, SendText};

std::string_view JsonKindName(JsonKind kind) {
  constexpr std::string_view kNames[] = {"null", "string", "number", "boolean", "array", "object"};
  return kNames[Raw(kind) - Raw(JsonKind::kNull)];
}

size_t JsonReader::StringBytes() {
  for (size_t at = 1; at < rest_.size(); ++at) {
    pace_.Step();
    const auto byte = static_cast<unsigned char>(rest_[at]);
    if (byte == '"') return at + 1;
    if (byte < ' ') {
      throw InvalidJson(fmt::format("Character with value 0x{:02x} must be escaped.", byte));
    }
    if (byte != '\\' || ++at == rest_.size()) continue;
    if (rest_[at] == 'u') {
      if (!std::ranges::all_of(rest_.substr(at + 1, 4), [](char c) { return HexValue(c) >= 0; })) {
        throw InvalidJson(R"("\u" must be followed by four hexadecimal digits.)");
      }
    } else if (kJsonEscapeLetters.find(rest_[at]) == std::string_view::npos) {
      throw InvalidJson(fmt::format(R"(Escape sequence "\{}" is invalid.)",
                                    rest_.substr(at, CharacterBytes(rest_[at]))));
    }
  }
  throw InvalidJsonToken(rest_);
}

std::string_view JsonReader::NextToken() {
  ConsumeWhile(rest_, IsJsonSpace);
  if (rest_.empty()) return rest_;
  std::string_view after = rest_;
  bool valid = true;
  if (rest_[0] == '"') {
    after.remove_prefix(StringBytes());
  } else if (rest_[0] == '-' || IsDigit(rest_[0])) {
    valid = ConsumeJsonNumber(after);
  } else if (const std::string_view word = ConsumeWhile(after, IsJsonWordCharacter);
             !word.empty()) {
    valid = word == "true" || word == "false" || word == "null";
  } else {
    valid = std::string_view("{}[],:").find(rest_[0]) != std::string_view::npos;
    after.remove_prefix(1);
  }
  const std::string_view token = rest_.substr(0, rest_.size() - after.size());
  if (!valid) throw InvalidJsonToken(token);
  rest_ = after;
  return token;
}

bool JsonReader::Accept(std::string_view punctuation) {
  ConsumeWhile(rest_, IsJsonSpace);
  return Consume(rest_, punctuation);
}

Error JsonReader::Expected(std::string_view what) {
  const std::string_view token = NextToken();
  return InvalidJson(token.empty() ? "The input string ended unexpectedly."
                                   : fmt::format("Expected {}, but found \"{}\".", what, token));
}

JsonKind JsonReader::Peek() {
  ConsumeWhile(rest_, IsJsonSpace);
  const char first = rest_.empty() ? ' ' : rest_[0];
  if (first == '"') return JsonKind::kString;
  if (first == '{') return JsonKind::kObject;
  if (first == '[') return JsonKind::kArray;
  if (first == '-' || IsDigit(first)) return JsonKind::kNumber;
  if (first == 't' || first == 'f') return JsonKind::kBoolean;
  if (first == 'n') return JsonKind::kNull;
  throw Expected("JSON value");
}

std::string_view JsonReader::Skip() {
  if (!IsContainer(Peek())) return NextToken();
  const char* start = rest_.data();
  ReadMembers([&](std::string_view /*quoted_key*/) { Skip(); });
  return {start, rest_.data()};
}

void JsonReader::ReadMembers(FunctionRef<void(std::string_view quoted_key)> read_member) {
  CheckStack();
  const bool is_object = NextToken() == "{";
  const std::string_view close = is_object ? "}" : "]";
  if (Accept(close)) return;
  std::string_view wanted = "string or \"}\"";
  do {
    std::string_view key;
    if (is_object) {
      ConsumeWhile(rest_, IsJsonSpace);
      if (!rest_.starts_with('"')) throw Expected(wanted);
      key = NextToken();
      if (!Accept(":")) throw Expected("\":\"");
      wanted = "string";
    }
    read_member(key);
    pace_.Step(sizeof(Value));
  } while (Accept(","));
  if (!Accept(close)) throw Expected(fmt::format(R"("," or "{}")", close));
}

void JsonReader::Finish() {
  ConsumeWhile(rest_, IsJsonSpace);
  if (!rest_.empty()) throw Expected("end of input");
}

std::string UnquoteJson(std::string_view quoted) {
  std::string_view rest = quoted.substr(1, quoted.size() - 2);
  std::string text;
  Pace pace;
  for (size_t at = 0; (at = rest.find('\\')) != std::string_view::npos; pace.Step(at + 2)) {
    text += rest.substr(0, at);
    const char letter = rest[at + 1];
    rest.remove_prefix(at + 2);
    if (letter == 'u') {
      AppendCodePoint(ConsumeEscapedCodePoint(rest), text);
    } else {
      text += kJsonEscapedCharacters[kJsonEscapeLetters.find(letter)];
    }
  }
  text += rest;
  return text;
}

void CheckJsonEscapes(std::string_view json) {
  Pace pace;
  for (size_t at = 0; (at = json.find('\\')) != std::string_view::npos; pace.Step(at + 2)) {
    const char letter = json[at + 1];
    json.remove_prefix(at + 2);
    if (letter == 'u') ConsumeEscapedCodePoint(json);
  }
}

void AppendJsonString(std::string_view text, std::string& out) {
  out += '"';
  Pace pace;
  for (const char c : text) {
    pace.Step();
    if (static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\') {
      out += c;
    } else if (const size_t at = kJsonEscapedCharacters.find(c); at != std::string_view::npos) {
      out.append("\\") += kJsonEscapeLetters[at];
    } else {
      AppendHex({&c, 1}, out += "\\u00");
    }
  }
  out += '"';
  CheckValueSize(out.size());
}

}  // namespace throngdb::builtin
