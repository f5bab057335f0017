#include "types/strings/like.h"

#include "types/collations/collation.h"
#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/core/support.h"
#include "types/strings/scanning.h"

namespace throngdb::builtin {
namespace {

// A pattern is runs of characters and _, with % between them. Each run takes its first place after
// the one before: a later place could only leave less text for the rest. The time is linear, unless
// a run between two % has an _ inside.
class WildcardMatcher {
 public:
  WildcardMatcher(std::string_view text, std::string_view pattern, bool bytewise)
      : text_(text), pattern_(pattern), bytewise_(bytewise) {}

  bool Matches() {
    if (!ConsumeRun()) return false;
    while (!pattern_.empty()) {
      for (; pattern_.starts_with('%') || pattern_.starts_with('_'); pace_.Step()) {
        if (pattern_[0] == '_' && !SkipCharacter()) return false;
        pattern_.remove_prefix(1);
      }
      if (pattern_.empty()) return true;
      if (!FindRun()) return false;
    }
    return text_.empty();
  }

 private:
  struct Run {
    std::string lead;  // What comes before the first _, without escapes.
    size_t characters = 0;
    bool ends_pattern = false;
  };

  bool StartsCharacter(char byte) const { return bytewise_ || (byte & 0xC0) != 0x80; }

  bool SkipCharacter() {
    if (text_.empty()) return false;
    text_.remove_prefix(bytewise_ ? 1 : CharacterBytes(text_[0]));
    return true;
  }

  // Matches the pattern up to its next % with the start of the text, and removes both.
  bool ConsumeRun() {
    for (; !pattern_.empty() && pattern_[0] != '%'; pattern_.remove_prefix(1), pace_.Step()) {
      if (text_.empty()) return false;
      if (pattern_[0] == '_') {
        SkipCharacter();
        continue;
      }
      if (pattern_[0] == '\\') pattern_.remove_prefix(1);
      if (pattern_.empty()) {
        throw Error(sqlstate::kInvalidEscapeSequence,
                    "LIKE pattern must not end with escape character");
      }
      if (pattern_[0] != text_[0]) return false;
      text_.remove_prefix(1);
    }
    return true;
  }

  Run DescribeRun() {
    Run run;
    bool in_lead = true;
    for (size_t at = 0; at < pattern_.size(); ++at, pace_.Step()) {
      if (pattern_[at] == '%') return run;
      in_lead = in_lead && pattern_[at] != '_';
      // A last escape is an error only if a match gets that far, so its run must be searched for.
      if (pattern_[at] == '\\' && ++at == pattern_.size()) return run;
      if (in_lead) run.lead += pattern_[at];
      if (StartsCharacter(pattern_[at])) ++run.characters;
    }
    run.ends_pattern = true;
    return run;
  }

  bool FindRun() {
    const Run run = DescribeRun();
    if (run.ends_pattern) {
      size_t start = text_.size();
      for (size_t missing = run.characters; missing > 0 && start > 0; pace_.Step()) {
        if (StartsCharacter(text_[--start])) --missing;
      }
      text_.remove_prefix(start);
      return ConsumeRun();
    }
    const std::string_view pattern = pattern_;
    while (true) {
      const size_t at = FindSubstring(text_, run.lead);
      if (at == std::string_view::npos) return false;
      pace_.Step(at);
      const std::string_view candidate = text_ = text_.substr(at);
      if (ConsumeRun()) return true;
      if (text_.empty()) return false;
      text_ = candidate;
      pattern_ = pattern;
      SkipCharacter();
    }
  }

  std::string_view text_;
  std::string_view pattern_;
  bool bytewise_;
  Pace pace_;
};

bool MatchesWildcards(std::string_view text, std::string_view pattern, bool bytewise) {
  return WildcardMatcher(text, pattern, bytewise).Matches();
}

template <bool Expected>
Value Like(const Call& call) {
  const bool bytewise = call.site.argument_types[0] == oid::kBytea;
  return Value::Bool(MatchesWildcards(call.Bytes(0), call.Bytes(1), bytewise) == Expected);
}

template <bool Expected>
Value Ilike(const Call& call) {
  RequireCollation(call.site.collation, "ILIKE");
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
  Pace pace;
  for (std::string_view rest = call.Bytes(0); !rest.empty(); pace.Step()) {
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
    {"~~(text|bpchar|name, text) bool index like", Like<true>},
    {"!~~(text|bpchar|name, text) bool", Like<false>},
    {"~~(bytea, bytea) bool", Like<true>},
    {"!~~(bytea, bytea) bool", Like<false>},
    {"~~*(text|bpchar|name, text) bool", Ilike<true>},
    {"!~~*(text|bpchar|name, text) bool", Ilike<false>},
    {"like_escape(text, text) text", LikeEscape},
    {"like_escape(bytea, bytea) bytea", LikeEscape},
};

}  // namespace

void AddLikeFunctions(Registry& registry) { registry.Add(kLikeFunctions); }

}  // namespace throngdb::builtin

namespace throngdb::inline types_layer {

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

}  // namespace throngdb::inline types_layer
