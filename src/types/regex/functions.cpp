// The operators and functions of regular expressions, and SIMILAR TO.

#include <optional>
#include <vector>

#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"
#include "types/core/builtin.h"
#include "types/core/support.h"
#include "types/regex/regex.h"

namespace throngdb::builtin {
namespace {

struct RegexFlags {
  regex::Options options;
  bool global = false;
};

RegexFlags ParseRegexFlags(const Call& call, std::string_view letters) {
  RegexFlags flags{{.letters = LetterRulesOf(call.site.collation)}};
  for (size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] == 'g') {
      flags.global = true;
    } else if (letters[i] == 'e') {
      // So it is in PostgreSQL, where only an embedded (?e) chooses the extended flavor.
      flags.options.flavor = regex::Flavor::kBasic;
    } else if (!flags.options.Set(letters[i])) {
      throw Error(sqlstate::kInvalidParameterValue, "invalid regular expression option: \"{}\"",
                  letters.substr(i, CharacterBytes(letters[i])));
    }
  }
  return flags;
}

RegexFlags FlagsArgument(const Call& call, size_t index) {
  return ParseRegexFlags(call, index < call.size() ? call.Bytes(index) : "");
}

// For a function that has no use for the flag `g`.
regex::Options OptionsArgument(const Call& call, size_t index, std::string_view function) {
  const RegexFlags flags = FlagsArgument(call, index);
  if (flags.global) {
    throw Error(sqlstate::kInvalidParameterValue, "{}() does not support the \"global\" option",
                function);
  }
  return flags.options;
}

// An optional argument, which is `least` unless given.
int64_t BoundedArgument(const Call& call, size_t index, std::string_view name, int64_t least,
                        int64_t most = INT32_MAX) {
  if (index >= call.size()) return least;
  if (call.Int(index) < least || call.Int(index) > most) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid value for parameter \"{}\": {}", name,
                call.Int(index));
  }
  return call.Int(index);
}

// The successive matches, in a call's first argument, of an expression.
class MatchCursor {
 public:
  // `start` counts characters from 1.
  MatchCursor(const Call& call, std::string_view expression, regex::Options options,
              int64_t start = 1)
      : text_(call.Bytes(0)),
        matcher_(regex::Regex::Get(expression, options, call.context), text_, OffsetOf(start)) {}

  bool Next() { return matcher_.Next(); }

  bool Advance(int64_t matches) {
    while (matches > 0 && Next()) --matches;
    return matches == 0;
  }

  size_t groups() const { return matcher_.groups(); }
  size_t begin(size_t group = 0) { return matcher_.Group(group)->begin; }
  size_t end(size_t group = 0) { return matcher_.Group(group)->end; }

  // Group 0 is the whole match.
  Value operator[](size_t group) {
    const std::optional<regex::Extent> extent = matcher_.Group(group);
    if (!extent) return Value::Null();
    return Value::Bytes(text_.substr(extent->begin, extent->end - extent->begin));
  }

  // The whole match stands in for the first group if there is none.
  size_t Chosen(size_t group) const { return group == 1 && groups() == 0 ? 0 : group; }

  Value GroupArray(Arena& arena) {
    const std::span<Value> values = arena.NewArray<Value>(std::max<size_t>(groups(), 1));
    for (size_t i = 0; i < values.size(); ++i) values[i] = (*this)[Chosen(i + 1)];
    return MakeArray(BuiltinType(oid::kText), values, arena);
  }

 private:
  // Beyond the text if the character is more than one past its end.
  size_t OffsetOf(int64_t character) const {
    const auto skipped = static_cast<size_t>(character - 1);
    if (skipped == 0) return 0;
    const size_t offset = PrefixBytes(text_, skipped);
    return offset == text_.size() && skipped > CountCharacters(text_) ? offset + 1 : offset;
  }

  std::string_view text_;
  regex::Matcher matcher_;
};

bool HasMatch(const Call& call, regex::Options options) {
  return regex::Regex::Get(call.Bytes(1), options, call.context).OccursIn(call.Bytes(0));
}

template <bool IgnoreCase, bool Expected>
Value RegexOperator(const Call& call) {
  return Value::Bool(HasMatch(call, ParseRegexFlags(call, IgnoreCase ? "i" : "").options) ==
                     Expected);
}

Value RegexpLike(const Call& call) {
  return Value::Bool(HasMatch(call, OptionsArgument(call, 2, "regexp_like")));
}

Value RegexpMatch(const Call& call) {
  MatchCursor match(call, call.Bytes(1), OptionsArgument(call, 2, "regexp_match"));
  return match.Next() ? match.GroupArray(call.arena()) : Value::Null();
}

RowSource* RegexpMatches(const Call& call) {
  const RegexFlags flags = FlagsArgument(call, 2);
  MatchCursor match(call, call.Bytes(1), flags.options);
  std::vector<Value> rows;
  while ((flags.global || rows.empty()) && match.Next()) {
    CheckArraySize(rows.size());
    rows.push_back(match.GroupArray(call.arena()));
  }
  return ListRows(rows, call.arena());
}

Value RegexpCount(const Call& call) {
  const int64_t start = BoundedArgument(call, 2, "start", 1);
  MatchCursor match(call, call.Bytes(1), OptionsArgument(call, 3, "regexp_count"), start);
  int64_t count = 0;
  while (match.Next()) ++count;
  return Value::Int(count);
}

Value RegexpInstr(const Call& call) {
  const int64_t start = BoundedArgument(call, 2, "start", 1);
  const int64_t nth = BoundedArgument(call, 3, "n", 1);
  const bool at_end = BoundedArgument(call, 4, "endoption", 0, 1) == 1;
  const int64_t wanted = BoundedArgument(call, 6, "subexpr", 0);
  MatchCursor match(call, call.Bytes(1), OptionsArgument(call, 5, "regexp_instr"), start);
  const size_t group = match.Chosen(wanted);
  if (!match.Advance(nth) || match[group].is_null()) return Value::Int(0);
  const size_t offset = at_end ? match.end(group) : match.begin(group);
  return Value::Int(static_cast<int64_t>(CountCharacters(call.Bytes(0).substr(0, offset))) + 1);
}

Value RegexpSubstr(const Call& call) {
  const int64_t start = BoundedArgument(call, 2, "start", 1);
  const int64_t nth = BoundedArgument(call, 3, "n", 1);
  const int64_t wanted = BoundedArgument(call, 5, "subexpr", 0);
  MatchCursor match(call, call.Bytes(1), OptionsArgument(call, 4, "regexp_substr"), start);
  return match.Advance(nth) ? match[match.Chosen(wanted)] : Value::Null();
}

void AppendReplacement(std::string_view form, MatchCursor& match, std::string& out) {
  for (size_t i = 0; i < form.size(); ++i) {
    YieldPoint();
    const char escaped = form[i] == '\\' && i + 1 < form.size() ? form[i + 1] : '\0';
    if (escaped == '&' || (escaped >= '1' && escaped <= '9')) {
      out += match[escaped == '&' ? 0 : escaped - '0'].AsBytes();
      ++i;
    } else {
      out += form[i];
      if (escaped == '\\') ++i;
    }
    CheckValueSize(out.size());
  }
}

// After the replacement come either flags, or a start, which match to replace, and flags.
Value RegexpReplace(const Call& call) {
  const bool positioned = call.size() > 3 && call.site.argument_types[3] == oid::kInt4;
  const int64_t start = positioned ? BoundedArgument(call, 3, "start", 1) : 1;
  const RegexFlags flags = FlagsArgument(call, positioned ? 5 : 3);
  const int64_t nth = call.size() > 4 ? BoundedArgument(call, 4, "n", 0) : flags.global ? 0 : 1;
  MatchCursor match(call, call.Bytes(1), flags.options, start);
  std::string result;
  size_t copied = 0;
  for (bool found = match.Advance(std::max<int64_t>(nth, 1)); found;
       found = nth == 0 && match.Next()) {
    result += call.Bytes(0).substr(copied, match.begin() - copied);
    AppendReplacement(call.Bytes(2), match, result);
    copied = match.end();
  }
  return call.Copy(result += call.Bytes(0).substr(copied));
}

// An empty match does not split at either end, or straight after another match.
std::vector<Value> SplitAtMatches(const Call& call, std::string_view function) {
  MatchCursor match(call, call.Bytes(1), OptionsArgument(call, 2, function));
  const std::string_view text = call.Bytes(0);
  std::vector<Value> parts;
  size_t start = 0;
  while (match.Next()) {
    if (match.begin() == text.size() || match.end() == start) continue;
    CheckArraySize(parts.size());
    parts.push_back(Value::Bytes(text.substr(start, match.begin() - start)));
    start = match.end();
  }
  parts.push_back(Value::Bytes(text.substr(start)));
  return parts;
}

Value RegexpSplitToArray(const Call& call) {
  return MakeArray(BuiltinType(oid::kText), SplitAtMatches(call, "regexp_split_to_array"),
                   call.arena());
}

RowSource* RegexpSplitToTable(const Call& call) {
  return ListRows(SplitAtMatches(call, "regexp_split_to_table"), call.arena());
}

// Two escaped double quotes set off the part that `substring` returns.
std::string SimilarToRegex(std::string_view pattern, std::string_view escape) {
  if (CountCharacters(escape) > 1) {
    throw Error(sqlstate::kInvalidEscapeSequence, "invalid escape string")
        .Hint("Escape string must be empty or one character.");
  }
  std::string out = "^(?:";
  int separators = 0;
  int set_depth = 0;
  size_t set_start = 0;  // Where, in `out`, a closing bracket is still a member of the set.
  while (!pattern.empty()) {
    YieldPoint();
    const bool escaped = !escape.empty() && Consume(pattern, escape);
    if (pattern.empty()) break;
    const char c = pattern[0];
    pattern.remove_prefix(1);
    if (escaped && c == '"' && set_depth == 0) {
      if (++separators > 2) {
        throw Error(sqlstate::kInvalidUseOfEscapeCharacter,
                    "SQL regular expression may not contain more than two escape-double-quote "
                    "separators");
      }
      out += separators == 1 ? "){1,1}?(" : "){1,1}(?:";
    } else if (escaped || c == '\\' || (set_depth == 0 && (c == '.' || c == '^' || c == '$'))) {
      out.append("\\") += c;
    } else if (set_depth == 0 && (c == '%' || c == '_' || c == '(')) {
      out += c == '%' ? ".*" : c == '_' ? "." : "(?:";
    } else {
      if (c == '[' && ++set_depth == 1) set_start = out.size() + (pattern.starts_with('^') ? 2 : 1);
      if (c == ']' && set_depth > 0 && out.size() > set_start) --set_depth;
      out += c;
    }
  }
  return out += ")$";
}

Value SimilarToEscape(const Call& call) {
  return call.Copy(SimilarToRegex(call.Bytes(0), call.size() == 2 ? call.Bytes(1) : "\\"));
}

Value SubstringMatching(const Call& call) {
  const std::string_view expression =
      call.size() == 2 ? call.Bytes(1)
                       : call.arena().Copy(SimilarToRegex(call.Bytes(1), call.Bytes(2)));
  MatchCursor match(call, expression, ParseRegexFlags(call, "").options);
  return match.Next() ? match[match.Chosen(1)] : Value::Null();
}

constexpr FunctionEntry kRegexFunctions[] = {
    {"~(text|bpchar|name, text) bool", RegexOperator<false, true>},
    {"!~(text|bpchar|name, text) bool", RegexOperator<false, false>},
    {"~*(text|bpchar|name, text) bool", RegexOperator<true, true>},
    {"!~*(text|bpchar|name, text) bool", RegexOperator<true, false>},
    {"similar_to_escape(text) text", SimilarToEscape},
    {"similar_to_escape(text, text) text", SimilarToEscape},
    {"substring(text, text) text", SubstringMatching},
    {"substring(text, text, text) text", SubstringMatching},
    {"regexp_like(string text, pattern text) bool", RegexpLike},
    {"regexp_like(string text, pattern text, flags text) bool", RegexpLike},
    {"regexp_match(string text, pattern text) text[]", RegexpMatch},
    {"regexp_match(string text, pattern text, flags text) text[]", RegexpMatch},
    {"regexp_matches(string text, pattern text) setof text[]", RegexpMatches},
    {"regexp_matches(string text, pattern text, flags text) setof text[]", RegexpMatches},
    {"regexp_count(string text, pattern text) int4", RegexpCount},
    {"regexp_count(string text, pattern text, start int4) int4", RegexpCount},
    {"regexp_count(string text, pattern text, start int4, flags text) int4", RegexpCount},
    {"regexp_instr(string text, pattern text) int4", RegexpInstr},
    {"regexp_instr(string text, pattern text, start int4) int4", RegexpInstr},
    {"regexp_instr(string text, pattern text, start int4, N int4) int4", RegexpInstr},
    {"regexp_instr(string text, pattern text, start int4, N int4, endoption int4) int4",
     RegexpInstr},
    {"regexp_instr(string text, pattern text, start int4, N int4, endoption int4, flags text) int4",
     RegexpInstr},
    {"regexp_instr(string text, pattern text, start int4, N int4, endoption int4, flags text, "
     "subexpr int4) int4",
     RegexpInstr},
    {"regexp_substr(string text, pattern text) text", RegexpSubstr},
    {"regexp_substr(string text, pattern text, start int4) text", RegexpSubstr},
    {"regexp_substr(string text, pattern text, start int4, N int4) text", RegexpSubstr},
    {"regexp_substr(string text, pattern text, start int4, N int4, flags text) text", RegexpSubstr},
    {"regexp_substr(string text, pattern text, start int4, N int4, flags text, subexpr int4) text",
     RegexpSubstr},
    {"regexp_replace(string text, pattern text, replacement text) text", RegexpReplace},
    {"regexp_replace(string text, pattern text, replacement text, flags text) text", RegexpReplace},
    {"regexp_replace(string text, pattern text, replacement text, start int4) text", RegexpReplace},
    {"regexp_replace(string text, pattern text, replacement text, start int4, N int4) text",
     RegexpReplace},
    {"regexp_replace(string text, pattern text, replacement text, start int4, N int4, flags text) "
     "text",
     RegexpReplace},
    {"regexp_split_to_array(string text, pattern text) text[]", RegexpSplitToArray},
    {"regexp_split_to_array(string text, pattern text, flags text) text[]", RegexpSplitToArray},
    {"regexp_split_to_table(string text, pattern text) setof text", RegexpSplitToTable},
    {"regexp_split_to_table(string text, pattern text, flags text) setof text", RegexpSplitToTable},
};

}  // namespace

void AddRegexFunctions(Registry& registry) { registry.Add(kRegexFunctions); }

}  // namespace throngdb::builtin
