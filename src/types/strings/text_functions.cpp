// String functions. Where bytea has a function of the same name, it shares the code.

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "types/arrays/array.h"
#include "types/collations/collation.h"
#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/numbers/numbers.h"
#include "types/strings/scanning.h"

namespace throngdb::builtin {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

// Measures a string in characters, or a bytea in bytes.
class Units {
 public:
  explicit Units(const Call& call) : bytes_(call.site.argument_types[0] == oid::kBytea) {}

  size_t Count(std::string_view text) const {
    return bytes_ ? text.size() : LengthInCharacters(text);
  }

  std::string_view First(std::string_view text, int64_t count) const {
    count = std::max<int64_t>(count, 0);
    return bytes_ ? text.substr(0, count) : FirstCharacters(text, count);
  }

  std::string_view After(std::string_view text, int64_t count) const {
    return text.substr(First(text, count).size());
  }

  // These two take no empty text.
  std::string_view Front(std::string_view text) const {
    return text.substr(0, bytes_ ? 1 : CharacterBytes(text[0]));
  }

  std::string_view Back(std::string_view text) const {
    return bytes_ ? text.substr(text.size() - 1)
                  : text.substr(ClipToBytes(text, text.size() - 1).size());
  }

 private:
  bool bytes_;
};

class CharacterSet {
 public:
  CharacterSet(std::string_view members, Units units) {
    for (Pace pace; !members.empty(); pace.Step()) {
      const std::string_view member = units.Front(members);
      if (member.size() == 1) {
        narrow_.set(static_cast<uint8_t>(member[0]));
      } else {
        wide_.insert(FirstCodePoint(member));
      }
      members.remove_prefix(member.size());
    }
  }

  bool Contains(std::string_view character) const {
    return character.size() == 1 ? narrow_[static_cast<uint8_t>(character[0])]
                                 : wide_.contains(FirstCodePoint(character));
  }

 private:
  std::bitset<256> narrow_;
  std::set<char32_t> wide_;
};

Value TextConcatenate(const Call& call) {
  return JoinBytes({call.Bytes(0), call.Bytes(1)}, call.arena());
}

Value ConcatenateAny(const Call& call) {
  return JoinBytes({CastToText(call[0], call.TypeOf(0), call.context),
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
  return JoinBytes({units.First(call.Bytes(0), start - 1), call.Bytes(1),
                    units.After(call.Bytes(0), start - 1 + count)},
                   call.arena());
}

Value Left(const Call& call) {
  const int64_t count = call.Int(1) + (call.Int(1) < 0 ? LengthInCharacters(call.Bytes(0)) : 0);
  return Value::Bytes(Units(call).First(call.Bytes(0), count));
}

Value Right(const Call& call) {
  const int64_t skipped = (call.Int(1) < 0 ? 0 : LengthInCharacters(call.Bytes(0))) - call.Int(1);
  return Value::Bytes(Units(call).After(call.Bytes(0), skipped));
}

Value TextPosition(const Call& call) {
  // Unlike an empty text, an empty bit string does not hold itself.
  if (call.Bytes(0).empty() && call.site.argument_types[0] == oid::kBit) return Value::Int(0);
  const size_t at = FindSubstring(call.Bytes(0), call.Bytes(1));
  return Value::Int(at == kNotFound ? 0 : Units(call).Count(call.Bytes(0).substr(0, at)) + 1);
}

Value StartsWith(const Call& call) { return Value::Bool(call.Bytes(0).starts_with(call.Bytes(1))); }

template <bool FromStart, bool FromEnd>
Value TextTrim(const Call& call) {
  const Units units(call);
  const CharacterSet set(call.size() == 2 ? call.Bytes(1) : " ", units);
  std::string_view text = call.Bytes(0);
  Pace pace;
  for (; FromStart && !text.empty() && set.Contains(units.Front(text)); pace.Step()) {
    text.remove_prefix(units.Front(text).size());
  }
  for (; FromEnd && !text.empty() && set.Contains(units.Back(text)); pace.Step()) {
    text.remove_suffix(units.Back(text).size());
  }
  return Value::Bytes(text);
}

std::string_view Repeated(std::string_view text, size_t times, Arena& arena) {
  const size_t size = text.size() * times;
  CheckValueSize(size);
  char* const repeated = arena.Allocate(size);
  char* end = repeated;
  // Each round doubles what is there.
  for (std::string_view source = text; end < repeated + size; source = {repeated, end}) {
    ForEachPiece(source.substr(0, repeated + size - end),
                 [&](std::string_view piece) { end = std::ranges::copy(piece, end).out; });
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
  const int64_t missing = call.Int(1) - static_cast<int64_t>(LengthInCharacters(text));
  if (missing <= 0 || fill.empty()) return Value::Bytes(text);
  CheckValueSize(4 * call.Int(1));
  const size_t fill_length = LengthInCharacters(fill);
  const std::string_view whole = Repeated(fill, missing / fill_length, call.arena());
  const std::string_view part = units.First(fill, missing % fill_length);
  return OnLeft ? JoinBytes({whole, part, text}, call.arena())
                : JoinBytes({text, whole, part}, call.arena());
}

Value TextReplace(const Call& call) {
  std::string_view rest = call.Bytes(0);
  if (call.Bytes(1).empty()) return call[0];
  std::string result;
  Pace pace;
  for (size_t at = 0; (at = FindSubstring(rest, call.Bytes(1))) != kNotFound;) {
    CheckValueSize(result.size() + at + call.Bytes(2).size());
    result.append(rest.substr(0, at)).append(call.Bytes(2));
    rest.remove_prefix(at + call.Bytes(1).size());
    pace.Step(at + call.Bytes(1).size() + call.Bytes(2).size());
  }
  return JoinBytes({result, rest}, call.arena());
}

// Pairs each character of one string with that at the same place in another, or with nothing.
class Translation {
 public:
  Translation(std::string_view from, std::string_view to) : to_(to) {
    size_t place = 0;
    for (Pace pace; !from.empty(); pace.Step()) {
      const char32_t code = FirstCodePoint(from);
      uint32_t& entry = code < ascii_.size() ? ascii_[code] : others_[code];
      if (entry == 0) entry = place + 1;
      from.remove_prefix(CharacterBytes(from[0]));
      if (place < to.size()) place += CharacterBytes(to[place]);
    }
  }

  std::string_view Of(std::string_view character) const {
    uint32_t entry = 0;
    if (character.size() == 1) {
      entry = ascii_[static_cast<uint8_t>(character[0])];
    } else if (const auto found = others_.find(FirstCodePoint(character)); found != others_.end()) {
      entry = found->second;
    }
    if (entry == 0) return character;
    const std::string_view rest = to_.substr(entry - 1);
    return rest.empty() ? rest : rest.substr(0, CharacterBytes(rest[0]));
  }

 private:
  std::string_view to_;
  // One more than an offset into `to_`, or 0 for a character that stays.
  std::array<uint32_t, 128> ascii_{};
  std::map<char32_t, uint32_t> others_;
};

Value Translate(const Call& call) {
  const Units units(call);
  const Translation translation(call.Bytes(1), call.Bytes(2));
  std::string result;
  Pace pace;
  for (std::string_view rest = call.Bytes(0); !rest.empty(); pace.Step()) {
    const std::string_view character = units.Front(rest);
    result += translation.Of(character);
    CheckValueSize(result.size());
    rest.remove_prefix(character.size());
  }
  return JoinBytes({result}, call.arena());
}

Value Reverse(const Call& call) {
  const Units units(call);
  char* const reversed = call.arena().Allocate(call.Bytes(0).size());
  Pace pace;
  for (std::string_view rest = call.Bytes(0); !rest.empty(); pace.Step()) {
    const std::string_view character = units.Front(rest);
    rest.remove_prefix(character.size());
    std::ranges::copy(character, reversed + rest.size());
  }
  return Value::Bytes({reversed, call.Bytes(0).size()});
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

// A null delimiter splits into characters, and an empty one not at all. An empty text has no parts.
class Splitter {
 public:
  Splitter(std::string_view text, Value delimiter)
      : rest_(text), delimiter_(delimiter), done_(text.empty()) {}

  std::optional<std::string_view> Next() {
    if (done_) return std::nullopt;
    if (delimiter_.is_null()) {
      const std::string_view character = Take(CharacterBytes(rest_[0]), 0);
      done_ = rest_.empty();
      return character;
    }
    const std::string_view separator = delimiter_.AsBytes();
    const size_t at = separator.empty() ? kNotFound : FindSubstring(rest_, separator);
    done_ = at == kNotFound;
    return done_ ? rest_ : Take(at, separator.size());
  }

 private:
  std::string_view Take(size_t bytes, size_t skipped) {
    const std::string_view part = rest_.substr(0, bytes);
    rest_.remove_prefix(bytes + skipped);
    pace_.Step(bytes + skipped);
    return part;
  }

  std::string_view rest_;
  Value delimiter_;
  bool done_;
  Pace pace_;
};

Value SplitPart(const Call& call) {
  int64_t number = call.Int(2);
  if (number == 0) throw Error(sqlstate::kInvalidParameterValue, "field position must not be zero");
  if (number < 0) {
    ++number;
    for (Splitter counter(call.Bytes(0), call[1]); counter.Next();) ++number;
  }
  Splitter splitter(call.Bytes(0), call[1]);
  for (; number > 0; --number) {
    const std::optional<std::string_view> part = splitter.Next();
    if (!part) break;
    if (number == 1) return Value::Bytes(*part);
  }
  return Value::Bytes("");
}

// The parts of a call's text, with null for those that equal its third argument.
class SplitRows final : public RowSource {
 public:
  explicit SplitRows(const Call& call)
      : splitter_(call[0].is_null() ? "" : call.Bytes(0), call[1]),
        null_text_(call.size() == 3 ? call[2] : Value::Null()) {}

  bool Next(Context& /*context*/, std::span<Value> row) override {
    const std::optional<std::string_view> part = splitter_.Next();
    if (part)
      row[0] = null_text_.Identical(Value::Bytes(*part)) ? Value::Null() : Value::Bytes(*part);
    return part.has_value();
  }

 private:
  Splitter splitter_;
  Value null_text_;
};

Value StringToArray(const Call& call) {
  if (call[0].is_null()) return call[0];
  std::vector<Value> parts;
  SplitRows rows(call);
  for (Value part; rows.Next(call.context, {&part, 1}); parts.push_back(part)) {
    CheckArraySize(parts.size() + 1);
  }
  return MakeArray(BuiltinType(oid::kText), parts, call.arena());
}

RowSource* StringToTable(const Call& call) { return call.arena().New<SplitRows>(call); }

constexpr FunctionEntry kTextFunctions[] = {
    {"||(text, text) text", TextConcatenate},
    {"||(bytea, bytea) bytea", TextConcatenate},
    {"||(anynonarray, text) text stable prints", ConcatenateAny},
    {"||(text, anynonarray) text stable prints", ConcatenateAny},
    {"textcat(text, text) text", TextConcatenate},
    {"length(text|bytea) int4", TextLength},
    {"char_length(text) int4", TextLength},
    {"character_length(text) int4", TextLength},
    {"octet_length(text|bpchar|bytea) int4", TextOctetLength},
    {"bit_length(text|bytea) int4", BitLength},
    {"lower(text) text", ToCase<LetterCase::kLower>},
    {"upper(text) text", ToCase<LetterCase::kUpper>},
    {"casefold(text) text", ToCase<LetterCase::kFolded>},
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
    {"reverse(text|bytea) $1", Reverse},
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
