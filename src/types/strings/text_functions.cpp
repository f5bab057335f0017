// String functions. Where bytea has a function of the same name, it shares the code.

#include <algorithm>
#include <vector>

#include "types/array.h"
#include "types/builtin.h"
#include "types/collation.h"
#include "types/numbers/numbers.h"

namespace throngdb::builtin {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

// Measures a string in characters, or a bytea in bytes.
class Units {
 public:
  explicit Units(const Call& call) : bytes_(call.site.argument_types[0] == oid::kBytea) {}

  size_t Count(std::string_view text) const { return bytes_ ? text.size() : CountCharacters(text); }

  std::string_view First(std::string_view text, int64_t count) const {
    count = std::max<int64_t>(count, 0);
    return text.substr(0, bytes_ ? count : PrefixBytes(text, count));
  }

  std::string_view After(std::string_view text, int64_t count) const {
    return text.substr(First(text, count).size());
  }

  std::string_view Last(std::string_view text) const {
    return bytes_ ? text.substr(text.size() - 1)
                  : text.substr(ClipToBytes(text, text.size() - 1).size());
  }

 private:
  bool bytes_;
};

// Linear in the length of the text, unlike string_view::find.
size_t Search(std::string_view text, std::string_view needle) {
  if (needle.empty()) return 0;
  if (text.empty()) return kNotFound;
  const void* found = memmem(text.data(), text.size(), needle.data(), needle.size());
  return found == nullptr ? kNotFound : static_cast<const char*>(found) - text.data();
}

Value Join(std::initializer_list<std::string_view> parts, Arena& arena) {
  size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  char* const joined = arena.Allocate(size);
  char* end = joined;
  for (const std::string_view part : parts) end = std::copy(part.begin(), part.end(), end);
  return Value::Bytes({joined, size});
}

Value TextConcatenate(const Call& call) {
  return Join({call.Bytes(0), call.Bytes(1)}, call.arena());
}

Value ConcatenateAny(const Call& call) {
  return Join({CastToText(call[0], call.TypeOf(0), call.context),
               CastToText(call[1], call.TypeOf(1), call.context)},
              call.arena());
}

Value TextLength(const Call& call) { return Value::Int(Units(call).Count(call.Bytes(0))); }
Value TextOctetLength(const Call& call) { return Value::Int(call.Bytes(0).size()); }
Value BitLength(const Call& call) { return CheckedInteger(8 * call.Bytes(0).size(), oid::kInt4); }

template <LetterCase Target>
Value ToCase(const Call& call) {
  return call.Copy(ChangeCase(call.Bytes(0), Target, call.site.collation));
}

Error NegativeLength() {
  return Error(sqlstate::kSubstringError, "negative substring length not allowed");
}

Value Substring(const Call& call) {
  const Units units(call);
  const int64_t start = call.Int(1);
  const std::string_view rest = units.After(call.Bytes(0), start - 1);
  if (call.size() == 2) return Value::Bytes(rest);
  if (call.Int(2) < 0) throw NegativeLength();
  return Value::Bytes(units.First(rest, call.Int(2) + std::min<int64_t>(start - 1, 0)));
}

Value Overlay(const Call& call) {
  const Units units(call);
  const int64_t start = call.Int(2);
  if (start <= 0) throw NegativeLength();
  const int64_t count = call.size() == 4 ? call.Int(3) : units.Count(call.Bytes(1));
  CheckedInteger(start + count, oid::kInt4);
  return Join({units.First(call.Bytes(0), start - 1), call.Bytes(1),
               units.After(call.Bytes(0), start - 1 + count)},
              call.arena());
}

Value Left(const Call& call) {
  const int64_t count = call.Int(1) + (call.Int(1) < 0 ? CountCharacters(call.Bytes(0)) : 0);
  return Value::Bytes(Units(call).First(call.Bytes(0), count));
}

Value Right(const Call& call) {
  const int64_t skipped = (call.Int(1) < 0 ? 0 : CountCharacters(call.Bytes(0))) - call.Int(1);
  return Value::Bytes(Units(call).After(call.Bytes(0), skipped));
}

Value TextPosition(const Call& call) {
  const size_t at = Search(call.Bytes(0), call.Bytes(1));
  return Value::Int(at == kNotFound ? 0 : Units(call).Count(call.Bytes(0).substr(0, at)) + 1);
}

Value StartsWith(const Call& call) { return Value::Bool(call.Bytes(0).starts_with(call.Bytes(1))); }

template <bool FromStart, bool FromEnd>
Value TextTrim(const Call& call) {
  const Units units(call);
  const std::string_view set = call.size() == 2 ? call.Bytes(1) : " ";
  std::string_view text = call.Bytes(0);
  while (FromStart && !text.empty() && Search(set, units.First(text, 1)) != kNotFound) {
    text = units.After(text, 1);
  }
  while (FromEnd && !text.empty() && Search(set, units.Last(text)) != kNotFound) {
    text.remove_suffix(units.Last(text).size());
  }
  return Value::Bytes(text);
}

std::string_view Repeated(std::string_view text, size_t times, Arena& arena) {
  const size_t size = text.size() * times;
  CheckValueSize(size);
  char* repeated = arena.Allocate(size);
  // Each copy doubles what is there.
  std::copy_n(text.data(), std::min(text.size(), size), repeated);
  for (size_t done = text.size(); done < size; done *= 2) {
    std::memcpy(repeated + done, repeated, std::min(done, size - done));
  }
  return {repeated, size};
}

Value Repeat(const Call& call) {
  return Value::Bytes(Repeated(call.Bytes(0), std::max<int64_t>(call.Int(1), 0), call.arena()));
}

template <bool OnLeft>
Value Pad(const Call& call) {
  const Units units(call);
  const std::string_view text = units.First(call.Bytes(0), call.Int(1));
  const std::string_view fill = call.size() == 3 ? call.Bytes(2) : " ";
  const int64_t missing = call.Int(1) - static_cast<int64_t>(CountCharacters(text));
  if (missing <= 0 || fill.empty()) return Value::Bytes(text);
  CheckValueSize(4 * call.Int(1));
  const size_t fill_length = CountCharacters(fill);
  const std::string_view whole = Repeated(fill, missing / fill_length, call.arena());
  const std::string_view part = units.First(fill, missing % fill_length);
  return OnLeft ? Join({whole, part, text}, call.arena()) : Join({text, whole, part}, call.arena());
}

Value TextReplace(const Call& call) {
  std::string_view rest = call.Bytes(0);
  if (call.Bytes(1).empty()) return call[0];
  std::string result;
  for (size_t at = 0; (at = Search(rest, call.Bytes(1))) != kNotFound;) {
    CheckValueSize(result.size() + at + call.Bytes(2).size());
    result.append(rest.substr(0, at)).append(call.Bytes(2));
    rest.remove_prefix(at + call.Bytes(1).size());
  }
  return Join({result, rest}, call.arena());
}

Value Translate(const Call& call) {
  const Units units(call);
  std::string result;
  for (std::string_view rest = call.Bytes(0); !rest.empty(); rest = units.After(rest, 1)) {
    std::string_view character = units.First(rest, 1);
    if (const size_t at = Search(call.Bytes(1), character); at != kNotFound) {
      const size_t index = CountCharacters(call.Bytes(1).substr(0, at));
      character = units.First(units.After(call.Bytes(2), index), 1);
    }
    result += character;
  }
  return call.Copy(result);
}

Value Reverse(const Call& call) {
  std::string result;
  for (std::string_view rest = call.Bytes(0); !rest.empty();) {
    const std::string_view last = Units(call).Last(rest);
    result += last;
    rest.remove_suffix(last.size());
  }
  return call.Copy(result);
}

Value Ascii(const Call& call) {
  return Value::Int(call.Bytes(0).empty() ? 0 : FirstCodePoint(call.Bytes(0)));
}

Value Chr(const Call& call) {
  const int64_t code = call.Int(0);
  if (code < 0) throw Error(sqlstate::kInvalidParameterValue, "character number must be positive");
  if (code == 0) throw Error(sqlstate::kProgramLimitExceeded, "null character not permitted");
  if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
    throw Error(sqlstate::kProgramLimitExceeded, "requested character {} for encoding: {}",
                code > 0x10FFFF ? "too large" : "not valid", code);
  }
  std::string text;
  AppendCodePoint(code, text);
  return call.Copy(text);
}

// A null delimiter splits into characters, and an empty one not at all.
std::vector<Value> Split(std::string_view text, Value delimiter) {
  std::vector<Value> parts;
  if (text.empty()) return parts;
  if (delimiter.is_null()) {
    for (; !text.empty(); text.remove_prefix(CharacterBytes(text[0]))) {
      CheckArraySize(parts.size());
      parts.push_back(Value::Bytes(text.substr(0, CharacterBytes(text[0]))));
    }
    return parts;
  }
  const std::string_view separator = delimiter.AsBytes();
  for (size_t at = 0; !separator.empty() && (at = Search(text, separator)) != kNotFound;) {
    CheckArraySize(parts.size());
    parts.push_back(Value::Bytes(text.substr(0, at)));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(Value::Bytes(text));
  return parts;
}

Value SplitPart(const Call& call) {
  if (call.Int(2) == 0) {
    throw Error(sqlstate::kInvalidParameterValue, "field position must not be zero");
  }
  const std::vector<Value> parts = Split(call.Bytes(0), call[1]);
  const int64_t index = call.Int(2) + (call.Int(2) > 0 ? -1 : std::ssize(parts));
  return index >= 0 && index < std::ssize(parts) ? parts[index] : Value::Bytes("");
}

std::vector<Value> SplitWithNulls(const Call& call) {
  if (call[0].is_null()) return {};
  std::vector<Value> parts = Split(call.Bytes(0), call[1]);
  for (Value& part : parts) {
    if (call.size() == 3 && part.Identical(call[2])) part = Value::Null();
  }
  return parts;
}

Value StringToArray(const Call& call) {
  if (call[0].is_null()) return call[0];
  return MakeArray(BuiltinType(oid::kText), SplitWithNulls(call), call.arena());
}

RowSource* StringToTable(const Call& call) { return ListRows(SplitWithNulls(call), call.arena()); }

constexpr FunctionEntry kTextFunctions[] = {
    {"||(text, text) text", TextConcatenate},
    {"||(bytea, bytea) bytea", TextConcatenate},
    {"||(anynonarray, text) text stable", ConcatenateAny},
    {"||(text, anynonarray) text stable", ConcatenateAny},
    {"textcat(text, text) text", TextConcatenate},
    {"length(text|bytea) int4", TextLength},
    {"char_length(text) int4", TextLength},
    {"character_length(text) int4", TextLength},
    {"octet_length(text|bpchar|bytea) int4", TextOctetLength},
    {"bit_length(text|bytea) int4", BitLength},
    {"lower(text) text", ToCase<LetterCase::kLower>},
    {"upper(text) text", ToCase<LetterCase::kUpper>},
    {"initcap(text) text", ToCase<LetterCase::kTitle>},
    {"substr(text|bytea, int4) $1", Substring},
    {"substr(text|bytea, int4, int4) $1", Substring},
    {"substring(text|bytea|bit, int4) $1", Substring},
    {"substring(text|bytea|bit, int4, int4) $1", Substring},
    {"overlay(text, text, int4) text", Overlay},
    {"overlay(text, text, int4, int4) text", Overlay},
    {"overlay(bytea, bytea, int4) bytea", Overlay},
    {"overlay(bytea, bytea, int4, int4) bytea", Overlay},
    {"overlay(bit, bit, int4) bit", Overlay},
    {"overlay(bit, bit, int4, int4) bit", Overlay},
    {"left(text, int4) text", Left},
    {"right(text, int4) text", Right},
    {"strpos(text, text) int4", TextPosition},
    {"position(text, text) int4", TextPosition},
    {"position(bytea, bytea) int4", TextPosition},
    {"position(bit, bit) int4", TextPosition},
    {"starts_with(text, text) bool", StartsWith},
    {"^@(text, text) bool", StartsWith},
    {"btrim(text) text", TextTrim<true, true>},
    {"btrim(text, text) text", TextTrim<true, true>},
    {"btrim(bytea, bytea) bytea", TextTrim<true, true>},
    {"ltrim(text) text", TextTrim<true, false>},
    {"ltrim(text, text) text", TextTrim<true, false>},
    {"ltrim(bytea, bytea) bytea", TextTrim<true, false>},
    {"rtrim(text) text", TextTrim<false, true>},
    {"rtrim(text, text) text", TextTrim<false, true>},
    {"rtrim(bytea, bytea) bytea", TextTrim<false, true>},
    {"lpad(text, int4) text", Pad<true>},
    {"lpad(text, int4, text) text", Pad<true>},
    {"rpad(text, int4) text", Pad<false>},
    {"rpad(text, int4, text) text", Pad<false>},
    {"repeat(text, int4) text", Repeat},
    {"replace(text, text, text) text", TextReplace},
    {"translate(text, text, text) text", Translate},
    {"reverse(text) text", Reverse},
    {"ascii(text) int4", Ascii},
    {"chr(int4) text", Chr},
    {"split_part(text, text, int4) text", SplitPart},
    {"string_to_array(text, text) text[] nonstrict", StringToArray},
    {"string_to_array(text, text, text) text[] nonstrict", StringToArray},
    {"string_to_table(text, text) setof text nonstrict", StringToTable},
    {"string_to_table(text, text, text) setof text nonstrict", StringToTable},
};

}  // namespace

void AddTextFunctions(Registry& registry) { registry.Add(kTextFunctions); }

}  // namespace throngdb::builtin
