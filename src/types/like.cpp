#include "types/like.h"

#include "runtime/fiber.h"
#include "types/builtin.h"
#include "types/collation.h"
#include "types/support.h"

namespace throngdb {
namespace builtin {
namespace {

// After a mismatch, only the last % needs another try: it can take in whatever an earlier one
// could.
bool MatchesWildcards(std::string_view text, std::string_view pattern, bool bytewise) {
  const auto width = [&](size_t at) { return bytewise ? 1 : CharacterBytes(text[at]); };
  size_t t = 0;
  size_t p = 0;
  size_t retry_text = 0;
  size_t retry_pattern = 0;  // Just after the last %, or 0.
  while (t < text.size()) {
    if (p < pattern.size()) {
      if (pattern[p] == '%') {
        if (++p == pattern.size()) return true;
        retry_pattern = p;
        retry_text = t;
        continue;
      }
      if (pattern[p] == '_') {
        t += width(t);
        ++p;
        continue;
      }
      if (pattern[p] == '\\' && ++p == pattern.size()) {
        throw Error(sqlstate::kInvalidEscapeSequence,
                    "LIKE pattern must not end with escape character");
      }
      if (pattern[p] == text[t]) {
        ++t;
        ++p;
        continue;
      }
    }
    if (retry_pattern == 0) return false;
    // Only a long partial match makes the whole more than linear.
    if (t - retry_text > 64) YieldPoint();
    retry_text += width(retry_text);
    p = retry_pattern;
    // A character's first byte occurs nowhere inside another.
    if (pattern[p] != '%' && pattern[p] != '_' && pattern[p] != '\\')
      retry_text = std::min(text.find(pattern[p], retry_text), text.size());
    t = retry_text;
  }
  return pattern.find_first_not_of('%', p) == std::string_view::npos;
}

template <bool Expected>
Value Like(const Call& call) {
  const bool bytewise = call.site.argument_types[0] == oid::kBytea;
  return Value::Bool(MatchesWildcards(call.Bytes(0), call.Bytes(1), bytewise) == Expected);
}

template <bool Expected>
Value Ilike(const Call& call) {
  const auto folded = [&](size_t index) {
    return ChangeCase(call.Bytes(index), LetterCase::kLower, call.site.collation);
  };
  return Value::Bool(MatchesLike(folded(0), folded(1)) == Expected);
}

// Rewrites a pattern so that its escape character is a backslash.
Value LikeEscape(const Call& call) {
  const std::string_view escape = call.Bytes(1);
  if ((call.site.result_type == oid::kBytea ? escape.size() : CountCharacters(escape)) > 1) {
    throw Error(sqlstate::kInvalidEscapeSequence, "invalid escape string")
        .Hint("Escape string must be empty or one character.");
  }
  std::string pattern;
  bool escaped = false;
  for (std::string_view rest = call.Bytes(0); !rest.empty();) {
    if (!escaped && !escape.empty() && Consume(rest, escape)) {
      pattern += '\\';
      escaped = true;
      continue;
    }
    if (rest[0] == '\\' && !escaped) pattern += '\\';
    pattern += rest[0];
    rest.remove_prefix(1);
    escaped = false;
  }
  return call.Copy(pattern);
}

constexpr FunctionEntry kLikeFunctions[] = {
    {"~~(text|bpchar|name, text) bool", Like<true>},
    {"!~~(text|bpchar|name, text) bool", Like<false>},
    {"~~(bytea, bytea) bool", Like<true>},
    {"!~~(bytea, bytea) bool", Like<false>},
    {"~~*(text|bpchar|name, text) bool", Ilike<true>},
    {"!~~*(text|bpchar|name, text) bool", Ilike<false>},
    {"~~(citext_base, citext_base|text) bool", Ilike<true>},
    {"!~~(citext_base, citext_base|text) bool", Ilike<false>},
    {"like_escape(text, text) text", LikeEscape},
    {"like_escape(bytea, bytea) bytea", LikeEscape},
};

}  // namespace

void AddLikeFunctions(Registry& registry) { registry.Add(kLikeFunctions); }

}  // namespace builtin

bool MatchesLike(std::string_view text, std::string_view pattern) {
  return builtin::MatchesWildcards(text, pattern, false);
}

std::string LikePrefix(std::string_view pattern) {
  std::string prefix;
  for (size_t i = 0; i < pattern.size() && pattern[i] != '%' && pattern[i] != '_'; ++i) {
    if (pattern[i] == '\\' && ++i == pattern.size()) break;
    prefix += pattern[i];
  }
  return prefix;
}

}  // namespace throngdb
